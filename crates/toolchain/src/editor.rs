//! The crate that shows an editor what the compilers add to cuda_std.

macro_rules! files {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../cuda-std/", $name)))),*]
    };
}

/// The name and the text of each file of `warplab-cuda-std`, to copy beside a user's kernels.
pub const EDITORS_CUDA_STD: &[(&str, &str)] =
    files!["Cargo.toml", "src/lib.rs", "src/compare_and_swap.rs", "src/warp.rs"];
