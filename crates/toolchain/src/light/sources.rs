//! What the light compiler builds for itself when it is set up, by paths from `crates`.

use std::sync::LazyLock;

use crate::compiler::Compiler;
use crate::{digest, lock};

macro_rules! sources {
    ($($name:literal),* $(,)?) => {
        pub(crate) const SOURCE_NAMES: &[&str] = &[$($name),*];
        pub(crate) const SOURCES: &[&str] = &[$(include_str!(concat!("../../../", $name)),)* lock::PINNED, Compiler::Light.description()];
    };
}
sources!(
    "toolchain/assets/light/gpu-rustc.rs",
    "toolchain/assets/light/macros.rs",
    "toolchain/assets/light/runtime.ll",
    "toolchain/assets/print.rs",
    "toolchain/src/amend/mod.rs",
    "toolchain/src/amend/header.rs",
    "cuda-std/src/warp.rs",
    "cuda-std/src/compare_and_swap.rs",
);

/// Names the folder of all that is built from them, so that releases can share a cache.
pub(super) static VERSION: LazyLock<String> =
    LazyLock::new(|| digest::of_parts(SOURCES.iter().map(|text| text.as_bytes()))[..12].into());
