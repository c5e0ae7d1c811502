//! The simulator as a CUDA driver, for programs that were written for a GPU.
//!
//! The driver has two halves. `libcuda/` is a small library that the program loads, and it hands
//! each call over a private socket to a [`Server`], which keeps one simulator for each process. So
//! the simulator is compiled once, and its findings outlive a program that crashes.
#![forbid(unsafe_code)]
#![cfg_attr(not(target_os = "linux"), allow(unused, reason = "only Linux has the server"))]

mod fatbin;
mod fault;
mod image;
mod launched;
mod ledger;
#[cfg(target_os = "linux")]
mod library;
mod protocol;
#[cfg(target_os = "linux")]
mod server;
mod session;
mod settings;
mod stream_race;

pub use fatbin::ptx_in_fatbin;
pub use fault::InjectedFault;
pub use image::{KernelFacts, Locate, Provenance, PtxImage};
pub use launched::{Argument, Launched};
pub use ledger::{Found, Ledger, Objects, Progress, Refused};
#[cfg(target_os = "linux")]
pub use library::Library;
pub use protocol::SOCKET_VARIABLE;
#[cfg(target_os = "linux")]
pub use server::Server;
pub use settings::Settings;
pub use stream_race::{Action, Operation, Party, StreamRace};
pub use warplab_sim::{ASSUMED_REGISTERS, DEVICE_NAME};
