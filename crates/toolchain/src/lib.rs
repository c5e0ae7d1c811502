//! Installs the Rust-to-PTX compilers and builds kernels with them.
//!
//! A [`KernelCrate`] is a snapshot of the user's sources. A compiler, `full` or `light`, builds a
//! staged copy of it, and `ptx` turns either one's output into the PTX that we keep.

#![forbid(unsafe_code)]

mod amend;
mod build;
mod choice;
mod compiler;
mod diagnostics;
mod digest;
mod disk;
mod editor;
mod error;
mod full;
mod install;
mod light;
mod limits;
mod lock;
mod options;
mod process;
mod ptx;
mod ptxas;
mod record;
mod request;
mod resolve;
mod source;
mod stage;
mod toolchain;

pub use build::{Built, Purpose};
pub use choice::Compiled;
pub use compiler::Compiler;
pub use editor::EDITORS_CUDA_STD;
pub use error::{Error, Result};
pub use install::{Progress, Route};
pub use options::{Options, Target};
pub use record::{Record, Resources};
pub use source::KernelCrate;
pub use toolchain::Toolchain;
