//! Your first launch.
//!
//! So far the grader has chosen the grid and the block. From here on you do, in `launch`: plain
//! Rust, as you would write it on the host before `kernel<<<grid, block>>>`. The grader calls it
//! with many sizes, and launches your kernel as it says.
//!
//! The kernel is finished. Return a grid and a block that give each of the `n` elements a thread,
//! with no block that has nothing to do. A block has at most 1,024 threads, and should have a
//! multiple of 32. `n` is from 1 to two billion.

use cuda_std::prelude::*;

pub fn launch(n: u32) -> (u32, u32) {
    let block = 256;
    // TODO: one block is enough only for a small `n`.
    let grid = 1;
    (grid, block)
}

#[kernel]
pub unsafe fn round_up(a: &[f32], out: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        *out.add(i) = a[i] + 1.0;
    }
}
