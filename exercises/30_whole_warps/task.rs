//! Whole warps.
//!
//! An SM runs a block as warps of 32 threads, and a part of a warp takes the place of a whole
//! one. A block of 33 threads costs as much as one of 64. So blocks are sized in whole warps, and
//! a guard stops the threads that are left over.
//!
//! This kernel gives each row of a matrix a block, and each column a thread. A row has at most
//! 1,024 elements. Choose the smallest block of whole warps that covers a row, and give the
//! kernel the guard that it then needs.

use cuda_std::prelude::*;

pub fn launch(width: u32, height: u32) -> (u32, u32) {
    // TODO: round the block up to whole warps.
    (height, width)
}

#[kernel]
pub unsafe fn whole_warps(a: &[f32], out: *mut f32, width: usize) {
    let (x, y) = (thread::thread_idx_x() as usize, thread::block_idx_x() as usize);
    // TODO: some threads will then have no column.
    *out.add(y * width + x) = a[y * width + x] - a[y * width];
}
