//! Warplab's kernels, a file per topic. Start with `scale.rs`.
//!
//! A kernel is `unsafe` because every thread holds the same raw pointer: only the index
//! arithmetic keeps the threads apart. Each `# Safety` section says what the launch must promise.

pub mod add;
pub mod matrix;
pub mod reduce;
pub mod scale;
pub mod transpose;
pub mod visit;
pub mod volume;

mod index;
mod quad;
mod warp;
