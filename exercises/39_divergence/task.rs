//! Divergence.
//!
//! A warp has one instruction for all its 32 lanes. When they disagree at a branch, it runs one
//! side with some lanes switched off, and then the other. That is divergence, and here it doubles
//! the time.
//!
//! `a` has two rows, and each gets its own treatment. The results are right, but neighbouring
//! threads take different rows. Deal out the elements so that a warp stays in one row. Keep the
//! block whole warps. The budget leaves room for the warps at the end of a row.

use cuda_std::prelude::*;

pub fn launch(width: u32) -> ((u32, u32), u32) {
    let block = 256;
    // TODO: the grid has a second axis, if you want one.
    (((2 * width + block - 1) / block, 1), block)
}

#[kernel]
pub unsafe fn divergence(a: &[u32], out: *mut u32, width: usize, rounds: u32) {
    let i = (thread::block_idx_x() * thread::block_dim_x() + thread::thread_idx_x()) as usize;
    // TODO: every other lane takes the other row.
    let (x, y) = (i / 2, i % 2);
    if x < width {
        let mut value = a[y * width + x];
        if y == 0 {
            for _ in 0..rounds {
                value = (value * value + 1) % 1009;
            }
        } else {
            for round in 0..rounds {
                value = value / 2 + round;
            }
        }
        *out.add(y * width + x) = value;
    }
}
