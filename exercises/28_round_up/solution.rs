use cuda_std::prelude::*;

pub fn launch(n: u32) -> (u32, u32) {
    let block = 256;
    let grid = (n + block - 1) / block;
    (grid, block)
}

#[kernel]
pub unsafe fn round_up(a: &[f32], out: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        *out.add(i) = a[i] + 1.0;
    }
}
