//! What cannot be drawn is refused before the launch, with the reason.

use super::Picture;
use crate::support::{Finish, assert_mentions, warplab};
use std::fs;

#[test]
fn a_refusal_names_the_fix_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for (words, code, phrase) in [
        ("scale --html data.npy", "usage", "end the name with .html"),
        ("scale --html a --svg a", "usage", "Give each its own"),
        ("scale --html missing/a.html", "bad-input", "missing"),
        ("scale --svg a.svg --device gpu", "usage", "--device sim"),
        ("scale --window 3", "usage", "Add --html FILE or --svg FILE"),
        ("scale --svg a.svg --window 3-1", "usage", "rising range"),
        ("scale --n 2048 --svg a.svg --window 2", "bad-input", "runs from 0 to 1"),
        ("scale --n 1e5 --svg a.svg --window 0-64", "bad-input", "at most 64 blocks"),
        ("explain --size 2^36 --block 32 --grid 1 --svg a.svg", "bad-input", "a larger --grid"),
        ("learn check --all --html a.html", "usage", "--all"),
    ] {
        assert_mentions(&warplab(words).current_dir(folder.path()).fails_with(code), &[phrase]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0, "{words}");
    }
}

#[test]
fn with_no_launch_the_report_says_that_there_is_no_picture() {
    let folder = tempfile::tempdir().unwrap();
    let run = warplab("scale --n 0 --svg a.svg").current_dir(folder.path()).finish().exits(0);
    assert_mentions(&run.stdout, &["no picture was written"]);
    assert!(!folder.path().join("a.svg").exists());
}

mod compiler {
    use super::*;
    use crate::support::root;

    #[test]
    #[ignore = "needs the light compiler"]
    fn learn_draws_the_case_that_failed_or_one_that_passed() {
        let folder = tempfile::tempdir().unwrap();
        let check = |source: &str, code| {
            fs::write(folder.path().join("06_non_square_blocks.rs"), source).unwrap();
            let mut command = warplab("learn check non_square_blocks --device gpu --dir");
            command.arg(folder.path()).env("WARPLAB_COMPILER", "light");
            Picture::drawn_by(command, code)
        };
        let solution = root().join("exercises/06_non_square_blocks/solution.rs");
        let solution = fs::read_to_string(solution).unwrap();
        let failed = check(&solution.replace("block_dim_y", "block_dim_x"), 1);
        assert_mentions(&failed.words(), &["5 of 15 elements never written: 1 of 3 rows"]);
        assert_mentions(&failed.html, &["block_idx_y() * thread::block_dim_x()"]);
        assert_mentions(&check(&solution, 0).words(), &["5 × 3 elements, written."]);
    }
}
