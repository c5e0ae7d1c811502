use core::sync::atomic::Ordering::Relaxed;
use cuda_std::atomic::mid::atomic_fetch_add_u32_device;
use cuda_std::prelude::*;
use cuda_std::warp::{warp_shuffle_down, warp_shuffle_up, warp_vote_ballot};

const ALL: u32 = u32::MAX;

/// Each lane shows what it holds after adding the lanes above it.
#[kernel]
pub unsafe fn fold(x: *mut u32, rounds: u32) {
    let at = x.add(thread::thread_idx_x() as usize);
    let mut sum = *at;
    for distance in [16, 8, 4, 2, 1].into_iter().take(rounds as usize) {
        sum += warp_shuffle_down(ALL, sum, distance, 32).0;
    }
    *at = sum;
}

fn is_odd(x: &[u32]) -> bool {
    x.get(thread::index_1d() as usize).is_some_and(|value| value % 2 == 1)
}

#[kernel]
pub unsafe fn count_racing(x: &[u32], count: *mut u32) {
    if is_odd(x) {
        *count += 1;
    }
}

#[kernel]
pub unsafe fn count_by_thread(x: &[u32], count: *mut u32) {
    if is_odd(x) {
        atomic_fetch_add_u32_device(count, Relaxed, 1);
    }
}

/// Each lane shows what it holds after adding the lanes below it.
#[kernel]
pub unsafe fn running(x: *mut u32, rounds: u32) {
    let at = x.add(thread::thread_idx_x() as usize);
    let mut total = *at;
    for distance in [1, 2, 4, 8, 16].into_iter().take(rounds as usize) {
        let (below, exists) = warp_shuffle_up(ALL, total, distance, 32);
        if exists {
            total += below;
        }
    }
    *at = total;
}

/// One warp packs its odd elements together, in order.
#[kernel]
pub unsafe fn keep_odd(x: &[u32], kept: *mut u32) {
    let (lane, keeps) = (thread::thread_idx_x(), is_odd(x));
    let votes = warp_vote_ballot(ALL, keeps);
    let place = (votes & ((1 << lane) - 1)).count_ones();
    if keeps {
        *kept.add(place as usize) = x[lane as usize];
    }
}
