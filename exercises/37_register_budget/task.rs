//! A budget of registers.
//!
//! Each thread keeps its variables in registers, and a whole block must fit in those of one SM.
//! So a hungry kernel cannot have the 1,024 threads that a block may otherwise have, and its
//! launch fails with "too many resources requested". `warplab occupancy` tells you what a kernel
//! needs; here each case supposes a figure.
//!
//! The kernel is finished. Cover `n` with the largest block of whole warps that fits, if each
//! thread needs `registers`. A GPU also rounds as it hands registers out, which changes nothing
//! in these cases.

use cuda_std::prelude::*;

pub fn launch(
    n: u32,
    registers: u32,
    registers_per_sm: u32,
    max_threads_per_block: u32,
) -> (u32, u32) {
    // TODO: so many threads may need more registers than there are.
    let block = max_threads_per_block;
    let grid = (n + block - 1) / block;
    (grid, block)
}

#[kernel]
pub unsafe fn register_budget(a: &[f32], out: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        *out.add(i) = a[i] * (a[i] + 2.0);
    }
}
