use cuda_std::prelude::*;
use cuda_std::warp::warp_shuffle_xor;
use cuda_std::GpuFloat;

const ALL_LANES: u32 = u32::MAX;

pub fn launch(height: u32) -> (u32, u32) {
    let rows_per_block = 8;
    ((height + rows_per_block - 1) / rows_per_block, rows_per_block * 32)
}

/// Combines the values of all 32 lanes, and gives each of them the result.
unsafe fn across_warp(mut value: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    for partner in [16, 8, 4, 2, 1] {
        value = combine(value, warp_shuffle_xor(ALL_LANES, value, partner, 32).0);
    }
    value
}

#[kernel]
pub unsafe fn row_softmax(a: &[f32], out: *mut f32, width: usize, height: usize) {
    let i = thread::index_1d() as usize;
    let (lane, y) = (i % 32, i / 32);
    if y >= height {
        return;
    }
    let row = &a[y * width..][..width];
    let columns = (lane..width).step_by(32);

    let most = columns.clone().map(|x| row[x]).fold(f32::MIN, f32::max);
    let most = across_warp(most, f32::max);
    let sum = columns.clone().map(|x| GpuFloat::exp(row[x] - most)).sum();
    let sum = across_warp(sum, |one, other| one + other);
    for x in columns {
        *out.add(y * width + x) = GpuFloat::exp(row[x] - most) / sum;
    }
}
