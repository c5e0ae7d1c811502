//! A block chosen for occupancy.
//!
//! While one warp waits for memory, an SM runs another, so it should hold as many as it can. It
//! takes whole blocks, until one of four things runs out: threads, slots for blocks, registers or
//! shared memory. No block size is best for every kernel on every GPU.
//!
//! Each block of this finished kernel copies a table into shared memory. Of the multiples of 32
//! up to 1,024, choose a block that puts the most threads on an SM. Each thread needs
//! `registers`. A GPU also rounds as it hands these out, which changes nothing in these cases.

use cuda_std::prelude::*;
use cuda_std::shared::dynamic_shared_mem;

pub fn launch(
    n: u32,
    entries: u32,
    registers: u32,
    threads_per_sm: u32,
    blocks_per_sm: u32,
    registers_per_sm: u32,
    shared_per_sm: u32,
) -> (u32, u32, u32) {
    let shared_bytes = entries * 4;
    // TODO: work out how many blocks of each size an SM holds, and take the best size.
    let block = 256;
    let grid = (n + block - 1) / block;
    (grid, block, shared_bytes)
}

#[kernel]
pub unsafe fn occupancy(keys: &[u32], table: &[f32], out: *mut f32) {
    let copy = dynamic_shared_mem::<f32>();
    let threads = thread::block_dim_x() as usize;
    for entry in (thread::thread_idx_x() as usize..table.len()).step_by(threads) {
        *copy.add(entry) = table[entry];
    }
    thread::sync_threads();
    let i = thread::index_1d() as usize;
    if i < keys.len() {
        *out.add(i) = *copy.add(keys[i] as usize % table.len());
    }
}
