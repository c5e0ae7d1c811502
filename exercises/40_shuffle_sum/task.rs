//! A sum by shuffles.
//!
//! The lanes of a warp can read each other's variables, with no shared memory and no barrier.
//! `warp_shuffle_down(ALL_LANES, value, distance, 32).0` is the `value` of the lane `distance`
//! above this one. All 32 lanes must make the call, even those that have no element.
//!
//! Write the sum of each run of 32 elements to `sums`. Launch a thread for each element, in whole
//! warps and with no block to spare.

use cuda_std::prelude::*;
use cuda_std::warp::warp_shuffle_down;

const ALL_LANES: u32 = u32::MAX;

pub fn launch(n: u32) -> (u32, u32) {
    // TODO: a thread for each element, in whole warps.
    (1, 1)
}

#[kernel]
pub unsafe fn shuffle_sum(a: &[f32], sums: *mut f32) {
    let i = thread::index_1d() as usize;
    let mut sum = if i < a.len() { a[i] } else { 0.0 };
    // TODO: fold the warp in half, again and again, until lane 0 holds the sum.
    if i % 32 == 0 && i < a.len() {
        *sums.add(i / 32) = sum;
    }
}
