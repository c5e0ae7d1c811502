//! Kernels that are wrong or slow on purpose, each beside its fix. `warplab pitfall` runs them.
//!
//! Every kernel reads `input` and writes `output`. The launches, and the words on why, are in
//! `crates/course/src/pitfalls`.
// Half of these are unsound by design.
#![allow(clippy::missing_safety_doc)]

extern crate alloc;

pub mod barriers;
pub mod guards;
pub mod indexing;
pub mod memory;
pub mod occupancy;
pub mod warps;
