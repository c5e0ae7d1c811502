//! Adding up the lanes of a warp, with no memory and no barrier.

use cuda_std::warp::warp_shuffle_down;

pub const WARP_SIZE: usize = 32;
const ALL_LANES: u32 = u32::MAX;

/// The sum of `value` over the warp. Only lane 0 gets the whole of it.
///
/// # Safety
/// All 32 lanes of the warp must make this call.
#[inline(always)]
pub unsafe fn warp_sum(mut value: f32) -> f32 {
    let mut distance = WARP_SIZE as u32 / 2;
    while distance > 0 {
        value += warp_shuffle_down(ALL_LANES, value, distance, WARP_SIZE as u32).0;
        distance /= 2;
    }
    value
}
