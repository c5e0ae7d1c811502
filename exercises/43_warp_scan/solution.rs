use cuda_std::prelude::*;
use cuda_std::warp::warp_shuffle_up;

const ALL_LANES: u32 = u32::MAX;

pub fn launch(height: u32) -> ((u32, u32), (u32, u32)) {
    let block = (32, 8);
    let grid = (1, (height + block.1 - 1) / block.1);
    (grid, block)
}

#[kernel]
pub unsafe fn warp_scan(a: &[f32], out: *mut f32, width: usize, height: usize) {
    let at = thread::index_2d();
    let (x, y) = (at.x as usize, at.y as usize);
    let is_inside = x < width && y < height;

    let mut total = if is_inside { a[y * width + x] } else { 0.0 };
    for distance in [1, 2, 4, 8, 16] {
        let (below, exists) = warp_shuffle_up(ALL_LANES, total, distance, 32);
        if exists {
            total += below;
        }
    }
    if is_inside {
        *out.add(y * width + x) = total;
    }
}
