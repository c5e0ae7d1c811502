//! Several passes in one launch.
//!
//! A launch costs microseconds, which can be more than its work. So where you can, loop over the
//! passes inside the kernel. If a pass reads what other threads wrote in the one before, they
//! must wait for each other, and only threads of one block can. That decides the launch.
//!
//! In one pass, each element of a row gains the value that its left neighbour had before the
//! pass. The first has none, and stays. Make `passes` such passes over each row, which has at
//! most 1,024 elements.

use cuda_std::prelude::*;
use cuda_std::shared_array;

const WIDEST_ROW: usize = 1024;

pub fn launch(width: u32, height: u32) -> (u32, u32) {
    // TODO: which threads must wait for each other?
    (1, 1)
}

#[kernel]
pub unsafe fn several_passes(a: &[u32], out: *mut u32, width: usize, passes: u32) {
    let row = shared_array![u32; WIDEST_ROW];
    let (x, y) = (thread::thread_idx_x() as usize, thread::block_idx_x() as usize);

    let mut value = a[y * width + x];
    // TODO: this is one pass.
    *row.add(x) = value;
    thread::sync_threads();
    if x > 0 {
        value += *row.add(x - 1);
    }
    *out.add(y * width + x) = value;
}
