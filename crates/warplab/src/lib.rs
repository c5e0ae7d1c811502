//! Tests CUDA kernels from Rust, with no GPU and no CUDA.
//!
//! A simulator runs the PTX that a GPU would run, and reports what a GPU hides: overruns, races,
//! reads of unwritten memory and broken barriers, each at its source line.
//!
//! ```
//! use warplab::Device;
//! # const PTX: &str = include_str!("../../../kernels-gpu/ptx/kernels.ptx");
//!
//! let device = Device::simulator();
//! let scale = device.load(PTX)?.kernel("scale_simple")?;
//! let mut data = device.upload("data", &[1.0f32, 2.0, 3.0])?;
//! scale.launch(1, 32, (&mut data, 2.0f32, 3usize))?.assert_clean();
//! assert_eq!(data.to_vec()?, [2.0, 4.0, 6.0]);
//! # Ok::<(), warplab::Error>(())
//! ```
//!
//! A [`Device`] loads a [`Module`] and holds [`Buffer`]s. A module's [`Kernel`] is launched with
//! [`Arguments`], and gives a [`Report`]. A request that cannot be carried out is an [`Error`];
//! what a kernel does wrong while it runs is a [`Finding`] of the report.
//!
//! Simulators share nothing, so tests that each open their own run in parallel. The library prints
//! nothing, and leaves the process's output where it is.
//!
//! # Speed
//!
//! Cargo builds a test's dependencies unoptimised. This, in the workspace's `Cargo.toml`, makes
//! the simulator many times faster:
//!
//! ```toml
//! [profile.dev.package.warplab-sim]
//! opt-level = 2
//! ```
//!
//! # On a GPU
//!
//! The `cust` feature adds `Device::gpu`, on which the same test runs. To run, it needs NVIDIA's
//! driver. To build, cust needs the CUDA toolkit, or on Linux this repository's
//! `find_cuda_helper` under `[patch.crates-io]`.
#![deny(missing_docs)]
#![cfg_attr(not(feature = "cust"), forbid(unsafe_code))]
#![cfg_attr(
    not(all(feature = "internal", feature = "cust")),
    allow(dead_code, reason = "`internal` and `cust` use the rest")
)]

mod argument;
#[allow(missing_docs, reason = "only `internal` exports it")]
mod backend;
mod buffer;
mod call;
mod device;
mod error;
#[cfg(feature = "internal")]
#[doc(hidden)]
pub mod internal;
mod kernel;
mod module;
#[allow(missing_docs, reason = "only `internal` exports it")]
mod program;
mod report;
#[allow(missing_docs, reason = "only `internal` exports it")]
mod sources;

pub use argument::{Argument, Arguments, ByValue, Slice};
pub use buffer::Buffer;
pub use device::Device;
pub use error::{Error, ErrorKind, Result};
pub use kernel::{Dimensions, Kernel};
pub use module::Module;
pub use report::{Counter, Finding, FindingKind, Report};
