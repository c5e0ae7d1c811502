//! cuda_std 0.2.2 with warp shuffles, votes, reductions, matches and compare-and-swap, under the
//! names that rust-cuda's git version gives them.
//!
//! ```toml
//! cuda_std = { package = "warplab-cuda-std", path = "cuda-std" }
//! ```
//!
//! This crate is for editors and `cargo check`. When Warplab compiles a kernel, it takes cuda_std
//! itself and puts its own copy of the additions inside, so an edit here changes no kernel.

// The additions become modules of cuda_std under both compilers. So they keep to Rust 1.63, build
// in editions 2018 and 2021, and name only `core`, `paste` and what cuda_std has at its root.
mod compare_and_swap;
#[path = "warp.rs"]
mod warp_additions;

pub use cuda_std::*;

/// Atomic operations.
pub mod atomic {
    pub use cuda_std::atomic::*;

    /// Atomic operations on raw pointers, with an ordering.
    pub mod mid {
        pub use crate::compare_and_swap::*;
        pub use cuda_std::atomic::mid::*;
    }
}

/// What most kernels use.
// Off the GPU, std has `println!` and `assert_eq!` already, and a second of each is ambiguous.
pub mod prelude {
    pub use cuda_std::prelude::{f16, kernel, thread, Rc};
}

/// What the 32 lanes of a warp do together.
pub mod warp {
    pub use crate::warp_additions::*;
    pub use cuda_std::warp::*;
}
