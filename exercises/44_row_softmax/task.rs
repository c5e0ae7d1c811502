//! A softmax for each row.
//!
//! A softmax turns a row of scores into shares that add up to 1: `exp(a[x] - m) / sum`, where `m`
//! is the row's greatest score and `sum` adds up all the numerators. Taking off `m` changes no
//! share, but without it `exp` overflows above 88.
//!
//! Give each row a warp, whose lanes stride along it. Every lane needs the maximum and the sum,
//! and `warp_shuffle_xor` brings them to all: with 16, 8, 4, 2 and 1, lanes swap values in pairs.
//! Keep the block whole warps, with no block to spare.

use cuda_std::prelude::*;
use cuda_std::warp::warp_shuffle_xor;
use cuda_std::GpuFloat;

const ALL_LANES: u32 = u32::MAX;

pub fn launch(height: u32) -> (u32, u32) {
    // TODO: a warp for each row. A block may hold several.
    (1, 32)
}

/// Combines the values of all 32 lanes, and gives each of them the result.
unsafe fn across_warp(mut value: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    // TODO: swap values with a partner, and combine them, five times.
    value
}

#[kernel]
pub unsafe fn row_softmax(a: &[f32], out: *mut f32, width: usize, height: usize) {
    let i = thread::index_1d() as usize;
    let (lane, y) = (i % 32, i / 32);
    if y >= height {
        return;
    }
    let row = &a[y * width..][..width];
    let columns = (lane..width).step_by(32);

    // TODO: find the row's maximum and then its sum: over this lane's columns, then across the warp.
    let (most, sum) = (0.0, 1.0);
    for x in columns {
        *out.add(y * width + x) = GpuFloat::exp(row[x] - most) / sum;
    }
}
