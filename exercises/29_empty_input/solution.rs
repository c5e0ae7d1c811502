use cuda_std::prelude::*;

pub fn launch(n: u32) -> Option<(u32, u32)> {
    if n == 0 {
        return None;
    }
    let block = 256;
    let grid = (n + block - 1) / block;
    Some((grid, block))
}

#[kernel]
pub unsafe fn empty_input(a: &[f32], out: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        *out.add(i) = a[i] / 2.0;
    }
}
