//! End-to-end tests of the `warplab` binary, as one program so that they link once.
//!
//! A test that needs more than Rust is ignored, and its module is named for the need: `gpu`,
//! `compiler` or `browser`.

mod checks;
mod choose;
mod completions;
mod conformance;
mod debug;
mod docs;
mod exec;
mod help;
mod launch;
mod learn;
mod outputs;
mod pictures;
mod pitfall;
mod playground;
mod quiz;
mod run;
mod support;
mod toolchain;
