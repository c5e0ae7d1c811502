//! Dynamic shared memory.
//!
//! `shared_array!` fixes its size when the kernel is compiled: too small for one input, and
//! wasteful for another. Dynamic shared memory gets its size from the launch, as a third number,
//! in bytes for each block. In the kernel, `dynamic_shared_mem::<f32>()` points at it.
//!
//! This kernel rotates each row in place, and so must first copy the whole row. Make it work for
//! any width, with no more shared memory than a row needs. Keep the block whole warps.

use cuda_std::prelude::*;
use cuda_std::shared::dynamic_shared_mem;

pub fn launch(width: u32, height: u32) -> (u32, u32, u32) {
    // TODO: ask for room for one row.
    let shared_bytes = 0;
    (height, 256, shared_bytes)
}

#[kernel]
pub unsafe fn dynamic_shared(data: *mut f32, width: usize, shift: usize) {
    // TODO: a row can be longer than this.
    let copy = cuda_std::shared_array![f32; 64];
    let row = data.add(thread::block_idx_x() as usize * width);
    let columns = (thread::thread_idx_x() as usize..width).step_by(thread::block_dim_x() as usize);

    for x in columns.clone() {
        *copy.add(x) = *row.add(x);
    }
    thread::sync_threads();
    for x in columns {
        *row.add(x) = *copy.add((x + shift) % width);
    }
}
