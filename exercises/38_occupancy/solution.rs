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
    let resident_threads = |block: &u32| {
        let by_threads = threads_per_sm / block;
        let by_registers = registers_per_sm / (registers * block);
        let by_shared = shared_per_sm / shared_bytes;
        block * blocks_per_sm.min(by_threads).min(by_registers).min(by_shared)
    };
    let block = (32..=1024).step_by(32).max_by_key(resident_threads).unwrap();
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
