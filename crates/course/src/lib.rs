//! What Warplab teaches with.
//!
//! The quiz and the pitfalls are data, and build for any target, wasm32 included. The exercises
//! need a compiler, the simulator and files, so they are a feature.
#![forbid(unsafe_code)]

#[cfg(feature = "exercises")]
pub mod class;
#[cfg(feature = "exercises")]
pub mod exercises;
pub mod pitfalls;
pub mod quiz;
#[cfg(feature = "exercises")]
mod tokens;
