use cuda_std::prelude::*;

pub fn launch(width: u32, height: u32) -> (u32, u32) {
    let warps = (width + 31) / 32;
    (height, warps * 32)
}

#[kernel]
pub unsafe fn whole_warps(a: &[f32], out: *mut f32, width: usize) {
    let (x, y) = (thread::thread_idx_x() as usize, thread::block_idx_x() as usize);
    if x < width {
        *out.add(y * width + x) = a[y * width + x] - a[y * width];
    }
}
