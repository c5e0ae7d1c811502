use cuda_std::prelude::*;
use cuda_std::warp::warp_shuffle_down;

const ALL_LANES: u32 = u32::MAX;

pub fn launch(n: u32) -> (u32, u32) {
    let block = 256;
    let grid = (n + block - 1) / block;
    (grid, block)
}

#[kernel]
pub unsafe fn shuffle_sum(a: &[f32], sums: *mut f32) {
    let i = thread::index_1d() as usize;
    let mut sum = if i < a.len() { a[i] } else { 0.0 };
    for distance in [16, 8, 4, 2, 1] {
        sum += warp_shuffle_down(ALL_LANES, sum, distance, 32).0;
    }
    if i % 32 == 0 && i < a.len() {
        *sums.add(i / 32) = sum;
    }
}
