//! `libcuda.so.1`: hands each driver call to the `warplab exec` that started the program.
//!
//! All state is the server's. This side only reads and writes the program's own memory and calls
//! its host functions. It relies on what the driver API asks of every caller: a pointer that is
//! not null is valid for its use.
#![cfg(target_os = "linux")]
#![allow(non_snake_case, reason = "the names are those of cuda.h")]

mod array;
mod capture;
mod connection;
mod context;
mod copy;
mod device;
mod entry;
mod graph;
mod host_memory;
mod image;
mod launch;
mod link;
mod lookup;
mod memory;
mod module;
mod pointer;
mod pool;
#[path = "../../src/protocol/mod.rs"]
mod protocol;
mod rectangle;
mod stream;
mod unsupported;
