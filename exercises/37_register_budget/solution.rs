use cuda_std::prelude::*;

pub fn launch(
    n: u32,
    registers: u32,
    registers_per_sm: u32,
    max_threads_per_block: u32,
) -> (u32, u32) {
    let most_threads = (registers_per_sm / registers).min(max_threads_per_block);
    let block = most_threads / 32 * 32;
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
