//! A file or a folder for each command: its options, a `run` that returns a report, and that
//! report's text.

pub mod add;
pub mod bench;
pub mod build;
pub mod completions;
pub mod debug;
pub mod devices;
pub mod doctor;
pub mod exec;
pub mod explain;
pub mod launch;
pub mod learn;
pub mod matrix_add;
pub mod new;
pub mod occupancy;
pub mod overhead;
pub mod pitfall;
pub mod quiz;
pub mod reduce;
pub mod run;
pub mod scale;
pub mod toolchain;
pub mod transpose;
pub mod tune;
mod variants;
pub mod volume;
