use cuda_std::prelude::*;

pub fn launch(n: usize, max_threads_per_block: u32) -> Option<(u32, u32)> {
    let block = max_threads_per_block.min(256);
    let grid = (n + block as usize - 1) / block as usize;
    (n > 0).then(|| (grid as u32, block))
}

#[kernel]
pub unsafe fn negate(a: &[f32], out: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        *out.add(i) = -a[i];
    }
}
