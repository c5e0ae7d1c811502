//! What Warplab teaches with.
#![forbid(unsafe_code)]

pub mod pitfalls;
pub mod quiz;
