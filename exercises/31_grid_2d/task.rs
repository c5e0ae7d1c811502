//! A grid for a matrix.
//!
//! A grid and a block can each be a pair, `(x, y)`. x comes first and runs along a row, so it
//! goes with the width. That is the other way round from "rows by columns". The limit of 1,024
//! threads is on the whole block, x times y.
//!
//! The kernel is finished. Give each element a thread, in blocks of whole warps, with no block to
//! spare on either axis.

use cuda_std::prelude::*;

pub fn launch(width: u32, height: u32) -> ((u32, u32), (u32, u32)) {
    // TODO: choose a block, and work out the grid from it.
    ((1, 1), (1, 1))
}

#[kernel]
pub unsafe fn grid_2d(a: &[f32], out: *mut f32, width: usize, height: usize) {
    let at = thread::index_2d();
    let (x, y) = (at.x as usize, at.y as usize);
    if x < width && y < height {
        *out.add(y * width + x) = a[y * width + (width - 1 - x)];
    }
}
