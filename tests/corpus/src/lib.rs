//! Faulty kernels. `NAME_fixed` is the corrected twin of `NAME`; `cases.toml` launches both.
// Half of these kernels are unsound on purpose, and `cases.toml` gives the launch of the rest.
#![allow(clippy::missing_safety_doc, improper_ctypes_definitions)]

pub mod barriers;
pub mod bounds;
pub mod flags;
pub mod global_races;
pub mod shared_races;
pub mod stops;
pub mod uninitialized;

mod lock;

use cuda_std::thread;

/// The thread's place in a 1D grid.
#[inline(always)]
fn in_grid() -> usize {
    thread::index_1d() as usize
}

/// The thread's place in a 1D block.
#[inline(always)]
fn in_block() -> usize {
    thread::thread_idx_x() as usize
}

#[inline(always)]
fn block() -> usize {
    thread::block_idx_x() as usize
}

#[inline(always)]
fn block_size() -> usize {
    thread::block_dim_x() as usize
}
