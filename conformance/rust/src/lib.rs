//! Ordinary Rust on edge values. Every kernel writes rows of 64-bit words, a column for each thread.
//!
//! # Safety
//! A launch has 8 blocks of 64 threads, and a buffer of 64 rows.
#![allow(clippy::missing_safety_doc)]

extern crate alloc;

pub mod language;
pub mod numbers;
pub mod runtime;

use cuda_std::thread;

const THREADS: usize = 512;

/// Read as integers or as floats, these hold zero, the limits, subnormals, infinities and shift amounts.
#[rustfmt::skip]
static EDGES: [u32; 16] = [
    0, 1, 31, 32, 65, 0x007F_FFFF, 0x0080_0000, 0x3F80_0000,
    0x4049_0FDB, 0x7F7F_FFFF, 0x7F80_0000, 0x7FFF_FFFF, 0x8000_0000, 0xBFC0_0000, 0xFF80_0000, u32::MAX,
];

fn local_id() -> u32 {
    let (index, size) = (thread::thread_idx(), thread::block_dim());
    index.x + size.x * (index.y + size.y * index.z)
}

fn global_id() -> u32 {
    let (index, size) = (thread::block_idx(), thread::grid_dim());
    (index.x + size.x * (index.y + size.y * index.z)) * 64 + local_id()
}

/// The first 256 threads see every pair of edges, and the others see noise.
fn operands() -> (u32, u32) {
    let id = global_id();
    if id < 256 {
        return (EDGES[id as usize % 16], EDGES[id as usize / 16]);
    }
    (id.wrapping_mul(0x9E37_79B1), id.wrapping_mul(0x85EB_CA6B).rotate_left(id))
}

/// Fills this thread's column.
unsafe fn write<const N: usize>(buffer: *mut u64, rows: [u64; N]) {
    for (row, value) in rows.into_iter().enumerate() {
        *buffer.add(row * THREADS + global_id() as usize) = value;
    }
}
