//! A ballot.
//!
//! `warp_vote_ballot(ALL_LANES, condition)` asks all 32 lanes at once. Each gets the same `u32`,
//! in which bit `k` is the answer of lane `k`. Every lane must make the call, unless it has
//! returned: its bit is then 0.
//!
//! Make a bitmap of the elements that are above `limit`: element `i` has bit `i % 32` of word
//! `i / 32`, and the bits past the end are 0. Launch a thread for each element, in whole warps
//! and with no block to spare.

use cuda_std::prelude::*;
use cuda_std::warp::warp_vote_ballot;

const ALL_LANES: u32 = u32::MAX;

pub fn launch(n: u32) -> (u32, u32) {
    // TODO: a thread for each element, in whole warps.
    (1, 1)
}

#[kernel]
pub unsafe fn ballot(a: &[i32], words: *mut u32, limit: i32) {
    let i = thread::index_1d() as usize;
    // TODO: let the warp vote, and one of its lanes write the word.
}
