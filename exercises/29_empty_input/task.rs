//! An empty input.
//!
//! A loop over no elements does nothing. A launch of no blocks is an error, and the driver
//! refuses it. So a program that has worked for months fails on the day that a file is empty or a
//! filter matches nothing.
//!
//! Return `None` when there is nothing to do, and the host will skip the launch. Otherwise cover
//! `n` as before: whole warps, and no block to spare.

use cuda_std::prelude::*;

pub fn launch(n: u32) -> Option<(u32, u32)> {
    // TODO: `n` can be 0.
    let block = 256;
    let grid = (n + block - 1) / block;
    Some((grid, block))
}

#[kernel]
pub unsafe fn empty_input(a: &[f32], out: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        *out.add(i) = a[i] / 2.0;
    }
}
