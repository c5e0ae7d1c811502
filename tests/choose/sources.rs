//! Every command that takes a kernel takes it from the same places.

use crate::support::{Finish, warplab};

/// With no compiler in the cache, the crate's committed PTX must serve.
#[test]
fn a_crate_is_taken_by_its_folder_or_its_manifest() {
    let cache = tempfile::tempdir().unwrap();
    let launch = "--grid 1 --block 32 --arg f32:32=iota --arg f32=2 --arg u64=32";
    for path in ["kernels-gpu", "kernels-gpu/Cargo.toml"] {
        for (command, rest) in [("run", launch), ("tune", launch), ("occupancy", "")] {
            let words = format!("{command} {path} scale_simple {rest}");
            let report = warplab(&words).env("WARPLAB_CACHE", cache.path()).json(0);
            assert_eq!(report["kernel"], "scale_simple", "{words}");
        }
    }
}

#[test]
fn a_file_with_no_kernel_named_gets_one_answer() {
    let [tune, occupancy] =
        ["tune k.ptx", "occupancy k.ptx"].map(|words| warplab(words).fails_with("usage"));
    assert_eq!(tune, occupancy);
}
