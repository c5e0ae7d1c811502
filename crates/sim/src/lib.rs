//! Runs PTX on a CPU, warp by warp, while checkers and counters watch.
//!
//! A [`Simulator`] owns the memory. `code` decodes a kernel once, `launch` shares its blocks among
//! the host's cores, and `exec` interprets one block, telling those who [`observe`] what it does.
#![forbid(unsafe_code)]

pub mod alu;
mod analysis;
pub mod check;
mod code;
mod config;
pub mod counters;
mod error;
mod exec;
pub mod finding;
mod launch;
pub mod memory;
mod module;
pub mod observe;
mod simulator;
pub mod trace;
mod work;

pub use code::indexing;
pub use config::{ASSUMED_REGISTERS, Config, DEVICE_NAME};
pub use error::Error;
pub use launch::ProgressHook;
pub use memory::NeverWritten;
pub use module::{Kernel, Module};
pub use simulator::{Options, Outcome, Simulator};
