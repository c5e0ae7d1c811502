//! The playground beside the command line. Its own tests are in `crates/playground`.

mod compiler;

use crate::support::{Finish, warplab};
use warplab_grid::grouped;

#[test]
fn a_launch_has_the_counters_that_the_command_line_gives_it() {
    for (link, words) in [
        ("kernel&kernel=scale_tuned", "scale --n 300 --block 64"),
        ("kernel&kernel=transpose_tiled", "transpose --size 48x32 --variant tiled"),
        (
            "kernel&kernel=matrix_add&layout=column",
            "matrix-add --size 37x11 --block 8x4 --layout column",
        ),
        ("pitfall&pitfall=partial-warp", "pitfall partial-warp"),
    ] {
        let instructions =
            warplab(words).json(0)["counters"]["warp_instructions"].as_u64().unwrap();
        let line = format!("Warp instructions: {},", grouped(instructions));
        let shown = warplab_playground::describe(&format!("view={link}")).unwrap();
        assert!(shown.iter().any(|it| it.starts_with(&line)), "no {line:?} in {shown:#?}");
    }
}
