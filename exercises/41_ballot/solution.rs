use cuda_std::prelude::*;
use cuda_std::warp::warp_vote_ballot;

const ALL_LANES: u32 = u32::MAX;

pub fn launch(n: u32) -> (u32, u32) {
    let block = 256;
    let grid = (n + block - 1) / block;
    (grid, block)
}

#[kernel]
pub unsafe fn ballot(a: &[i32], words: *mut u32, limit: i32) {
    let i = thread::index_1d() as usize;
    let word = warp_vote_ballot(ALL_LANES, i < a.len() && a[i] > limit);
    if i % 32 == 0 && i < a.len() {
        *words.add(i / 32) = word;
    }
}
