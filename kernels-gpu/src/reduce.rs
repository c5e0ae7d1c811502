//! The sum of an array, in three variants.
//!
//! Blocks cannot wait for each other, so each writes its own sum to `sums`, and the host launches
//! again on those until one is left. With no atomics, the result is the same on every run.

use crate::index;
use crate::quad::Quad;
use crate::warp::{warp_sum, WARP_SIZE};
use cuda_std::prelude::*;
use cuda_std::shared::dynamic_shared_mem;
use cuda_std::shared_array;

/// Copies this thread's element to shared memory, and waits until the whole block has.
#[inline(always)]
unsafe fn stage(values: *const f32, n: usize) -> *mut f32 {
    let partial = dynamic_shared_mem::<f32>();
    let i = index::position().x;
    *partial.add(thread::thread_idx().x as usize) = if i < n { *values.add(i) } else { 0.0 };
    thread::sync_threads();
    partial
}

/// Adds neighbours 1, 2, 4, ... apart. The working threads are scattered, so every warp stays
/// busy while most of its lanes idle.
///
/// # Safety
/// `values` holds `n` elements and `sums` one for each block. The launch is 1D and covers `n`,
/// with 4 bytes of dynamic shared memory a thread.
#[kernel]
pub unsafe fn reduce_divergent(values: *const f32, sums: *mut f32, n: usize) {
    let partial = stage(values, n);
    let t = thread::thread_idx().x;
    let threads = thread::block_dim().x;

    let mut distance = 1;
    while distance < threads {
        let is_multiple_of_twice_distance = t & (2 * distance - 1) == 0;
        if is_multiple_of_twice_distance && t + distance < threads {
            *partial.add(t as usize) += *partial.add((t + distance) as usize);
        }
        thread::sync_threads();
        distance *= 2;
    }
    if t == 0 {
        *sums.add(thread::block_idx().x as usize) = *partial;
    }
}

/// Folds the upper half onto the lower. The working threads stay together, so whole warps retire.
///
/// # Safety
/// As for [`reduce_divergent`].
#[kernel]
pub unsafe fn reduce_sequential(values: *const f32, sums: *mut f32, n: usize) {
    let partial = stage(values, n);
    let t = thread::thread_idx().x;

    let mut remaining = thread::block_dim().x;
    while remaining > 1 {
        let half = (remaining + 1) / 2;
        if t + half < remaining {
            *partial.add(t as usize) += *partial.add((t + half) as usize);
        }
        thread::sync_threads();
        remaining = half;
    }
    if t == 0 {
        *sums.add(thread::block_idx().x as usize) = *partial;
    }
}

/// Does nearly all the adding in registers: each thread sums its share in a grid-stride loop, 16
/// bytes a load, and shuffles combine the lanes. One barrier is left, to combine the warps.
///
/// Any grid is right; one that just fills the GPU is best.
///
/// # Safety
/// `values` holds `n` elements and is aligned to 16 bytes; `sums` holds one for each block. The
/// launch is 1D, and a block is a whole number of warps.
#[kernel]
pub unsafe fn reduce_shuffle(values: *const f32, sums: *mut f32, n: usize) {
    let warp_sums = shared_array![f32; WARP_SIZE];
    let t = thread::thread_idx().x as usize;
    let (warp, lane) = (t / WARP_SIZE, t % WARP_SIZE);
    let warps = thread::block_dim().x as usize / WARP_SIZE;

    let sum = warp_sum(thread_share(values, n));
    if lane == 0 {
        *warp_sums.add(warp) = sum;
    }
    thread::sync_threads();

    if warp == 0 {
        let sum = warp_sum(if lane < warps { *warp_sums.add(lane) } else { 0.0 });
        if lane == 0 {
            *sums.add(thread::block_idx().x as usize) = sum;
        }
    }
}

/// The sum of the quads that a grid-stride loop gives this thread.
#[inline(always)]
unsafe fn thread_share(values: *const f32, n: usize) -> f32 {
    let quad = |i: usize| *values.add(i).cast::<Quad>();
    let step = index::stride().x * Quad::LEN;
    let mut i = index::position().x * Quad::LEN;
    let mut sum = 0.0;

    // Two loads are under way before the first is needed.
    while i + step + Quad::LEN <= n {
        sum += (quad(i) + quad(i + step)).sum();
        i += 2 * step;
    }
    if i + Quad::LEN <= n {
        sum += quad(i).sum();
        i += step;
    }
    // Only the thread whose quad straddles the end is still below n.
    for i in i..n {
        sum += *values.add(i);
    }
    sum
}
