//! Exercises in which the learner writes the launch too, from the stored sample of format 2.

use super::Home;
use crate::support::{Finish, assert_mentions, root};

const ANSWER: &str = "warplab-course/90_negate.rs";

fn with_sample() -> Home {
    let home = Home::new();
    for file in ["exercise.toml", "task.rs", "solution.rs"] {
        let text =
            std::fs::read_to_string(root().join("tests/learn/format-2/90_negate").join(file));
        home.write(&format!("extra/90_negate/{file}"), &text.unwrap());
    }
    home.learn("init --exercises extra").json(0);
    home
}

#[test]
fn an_editor_is_told_of_new_exercises_in_a_folder_of_the_first_release() {
    let (home, manifest) = (with_sample(), "warplab-course/Cargo.toml");
    home.learn("init").json(0);
    assert_mentions(&home.read(manifest), &["90_negate.rs"]);
    // What 0.1.0 wrote, but for the length of the list.
    let first = "# For your editor: with this, rust-analyzer knows cuda_std. warplab does not read it.\n\
        example = [\n    { name = \"guard\", path = \"02_guard.rs\", crate-type = [\"lib\"] },\n]\n\n\
        [package]\nname = \"warplab-course\"\nversion = \"0.0.0\"\nedition = \"2021\"\n\
        rust-version = \"1.63\"\n\n[dependencies]\ncuda_std = \"=0.2.2\"\n\n[lints.rust]\n\
        improper_ctypes_definitions = \"allow\"\nunexpected_cfgs = \"allow\"\n\n[workspace]\n";
    let edited = first.replace("2021", "2018");
    home.write(manifest, &edited);
    home.learn("init").json(0);
    assert_eq!(home.read(manifest), edited);

    home.write(manifest, first);
    std::fs::remove_dir_all(home.path("warplab-course/.cuda-std")).unwrap();
    home.learn("init --exercises extra").json(0);
    assert_mentions(&home.read(manifest), &["02_guard.rs", "90_negate.rs", "path = \".cuda-std\""]);
    assert!(home.path("warplab-course/.cuda-std/src/warp.rs").exists());
}

mod compiler {
    use super::*;

    fn the_sample_is_proved_by(compiler: &str) {
        let home = with_sample();
        let run = home.learn("verify --exercises extra").env("WARPLAB_COMPILER", compiler).finish();
        assert_mentions(&run.exits(0).stdout, &["6 of 6 hold"]);
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn the_light_compiler_proves_the_sample() {
        the_sample_is_proved_by("light");
    }

    #[test]
    #[ignore = "needs the full compiler"]
    fn the_full_compiler_proves_the_sample() {
        the_sample_is_proved_by("full");
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn a_verdict_speaks_of_the_learners_launch() {
        let home = with_sample();
        let solution = home.read("extra/90_negate/solution.rs");
        let grid = "(n + block as usize - 1) / block as usize";
        for (new, code, words) in [
            ("n.div_ceil(block as usize)", 0, &["passed 5 cases", "Drew 1 block"][..]),
            (
                "(n / block as usize).max(1)",
                1,
                &["too-few-threads", "needs 5 blocks", "Drew 4 blocks"],
            ),
            ("n / block as usize", 1, &["illegal-launch", "no launch to draw"]),
            ("{ println!(\"n is {n}\"); 7 / n }", 1, &["n is 0", "divide by zero", "negate.rs:5"]),
            ("n.nothing()", 1, &["compile-error", "negate.rs:5"]),
        ] {
            home.write(ANSWER, &solution.replace(grid, new));
            let mut check = home.learn("check negate --exercises extra --html page.html");
            let said = check.env("WARPLAB_COMPILER", "light").finish().exits(code).stdout;
            assert_mentions(&said, words);
            assert!(!said.contains("launch_kernel"), "{said}");
        }
    }
}
