//! A scan by shuffles.
//!
//! `warp_shuffle_up(ALL_LANES, value, distance, 32)` gives the `value` of the lane `distance`
//! below this one, and whether there is such a lane. That is all that a scan needs, with none of
//! the barriers of `scan`.
//!
//! Replace each row, of at most 32 elements, with its running totals. Give each row a warp: a
//! block that is 32 wide has one in each of its rows. A block may hold several. Launch none to
//! spare.

use cuda_std::prelude::*;
use cuda_std::warp::warp_shuffle_up;

const ALL_LANES: u32 = u32::MAX;

pub fn launch(height: u32) -> ((u32, u32), (u32, u32)) {
    // TODO: a warp for each row.
    ((1, 1), (32, 1))
}

#[kernel]
pub unsafe fn warp_scan(a: &[f32], out: *mut f32, width: usize, height: usize) {
    let at = thread::index_2d();
    let (x, y) = (at.x as usize, at.y as usize);
    let is_inside = x < width && y < height;

    let mut total = if is_inside { a[y * width + x] } else { 0.0 };
    // TODO: add the totals of the lanes below, in rounds.
    if is_inside {
        *out.add(y * width + x) = total;
    }
}
