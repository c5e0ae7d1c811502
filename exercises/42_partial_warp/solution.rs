use cuda_std::prelude::*;
use cuda_std::warp::warp_shuffle_idx;

pub fn launch(width: u32, height: u32) -> (u32, u32) {
    (height, width)
}

#[kernel]
pub unsafe fn partial_warp(a: &[i32], greatest: *mut i32, width: u32) {
    let (lane, y) = (thread::thread_idx_x(), thread::block_idx_x());
    let mask = u32::MAX >> (32 - width);
    let mut most = a[(y * width + lane) as usize];
    for distance in [16, 8, 4, 2, 1] {
        let other = (lane + distance).min(width - 1);
        most = most.max(warp_shuffle_idx(mask, most, other, 32).0);
    }
    if lane == 0 {
        *greatest.add(y as usize) = most;
    }
}
