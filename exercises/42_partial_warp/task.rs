//! A partial warp.
//!
//! A shuffle's mask has a bit for each lane that takes part. In a block of 20 threads, lanes 20
//! to 31 do not exist. Nobody waits for them, but what a shuffle reads from them is undefined.
//! `warp_shuffle_idx(mask, value, lane, 32).0` reads from the `lane` that you name.
//!
//! Find the greatest element of each row, which has from 1 to 32. Launch a block of exactly
//! `width` threads for each row, and read from no lane that is not there.

use cuda_std::prelude::*;
use cuda_std::warp::warp_shuffle_idx;

pub fn launch(width: u32, height: u32) -> (u32, u32) {
    // TODO: a thread for each element of a row, and no more.
    (height, 32)
}

#[kernel]
pub unsafe fn partial_warp(a: &[i32], greatest: *mut i32, width: u32) {
    let (lane, y) = (thread::thread_idx_x(), thread::block_idx_x());
    // TODO: this is written for a whole warp.
    let mask = u32::MAX;
    let mut most = a[(y * width + lane) as usize];
    for distance in [16, 8, 4, 2, 1] {
        let other = (lane + distance) % 32;
        most = most.max(warp_shuffle_idx(mask, most, other, 32).0);
    }
    if lane == 0 {
        *greatest.add(y as usize) = most;
    }
}
