//! Every function that the compilers add to cuda_std, on every type that it takes.

use core::sync::atomic::Ordering::{self, *};
use cuda_std::atomic::mid::*;
use cuda_std::prelude::*;
use cuda_std::warp::{WarpReductionOp::*, *};
use cuda_std::{bf16, shared_array};

/// A block's x is the operand, its y the logarithm of the width, and its z the type. Each lane
/// has 16 bytes of `values`, and for each mode 16 bytes and a flag of the results.
#[kernel]
pub unsafe fn shuffles(values: *const [u64; 2], received: *mut [u64; 2], in_range: *mut u8) {
    let (block, blocks, lane) = (thread::block_idx(), thread::grid_dim(), lane_id());
    let at = 4 * (((block.z * blocks.y + block.y) * blocks.x + block.x) * 32 + lane) as usize;
    let (operand, width) = (block.x, 1 << block.y);
    macro_rules! as_one_of {
        ($($number:literal: $type:ty),*) => {
            match block.z {
                $($number => {
                    let value = *values.add(lane as usize).cast::<$type>();
                    let keep = |mode: usize, (value, flag): ($type, bool)| {
                        *received.add(at + mode).cast() = value;
                        *in_range.add(at + mode) = flag.into();
                    };
                    keep(0, warp_shuffle_idx(u32::MAX, value, operand, width));
                    keep(1, warp_shuffle_up(u32::MAX, value, operand, width));
                    keep(2, warp_shuffle_down(u32::MAX, value, operand, width));
                    keep(3, warp_shuffle_xor(u32::MAX, value, operand, width));
                })*
                _ => {}
            }
        };
    }
    as_one_of!(
        0: u8, 1: i8, 2: u16, 3: i16, 4: f16, 5: bf16, 6: u32, 7: i32, 8: f32,
        9: u64, 10: i64, 11: f64, 12: u128, 13: i128
    );
}

#[kernel]
pub unsafe fn shuffle_at_width(out: *mut u32, width: u32) {
    *out.add(lane_id() as usize) = warp_shuffle_idx(u32::MAX, lane_id(), 0, width).0;
}

/// Each lane of `mask` writes 29 words.
#[kernel]
pub unsafe fn collectives(mask: u32, values: *const u64, out: *mut u32) {
    let (lane, active) = (lane_id(), activemask());
    if mask >> lane & 1 == 0 {
        return;
    }
    let value = *values.add(lane as usize);
    let (low, mut out) = (value as u32, out.add(29 * lane as usize));
    let mut keep = |word: u32| {
        *out = word;
        out = out.add(1);
    };
    keep(active >> lane & 1);
    keep(warp_shuffle_idx(mask, low, mask.trailing_zeros(), 32).0);
    keep(warp_vote_ballot(mask, low % 2 == 1));
    keep(warp_vote_all(mask, low % 2 == 1).into());
    keep(warp_vote_any(mask, low % 2 == 1).into());
    for op in [Add, Min, Max, And, Or, Xor] {
        keep(warp_reduce(mask, low, op));
        keep(warp_reduce(mask, low as i32, op) as u32);
    }
    macro_rules! match_each {
        ($($value:expr),*) => {$(
            keep(warp_match_any(mask, $value));
            keep(warp_match_all(mask, $value).unwrap_or(0));
        )*};
    }
    match_each!(low, low as i32, f32::from_bits(low), value, value as i64, f64::from_bits(value));
}

/// A thread's x is the ordering. For each type and scope it takes four words: the cell, the value
/// to expect, the new one, and room for what it found.
#[kernel]
pub unsafe fn swaps(words: *mut u64) {
    let t = thread::thread_idx_x() as usize;
    let ordering: Ordering = [Relaxed, Acquire, Release, AcqRel, SeqCst][t];
    let mut at = words.add(t * 18 * 4);
    macro_rules! each {
        ($($swap:ident)*) => {$(
            *at.add(3).cast() = $swap(at.cast(), *at.add(1).cast(), *at.add(2).cast(), ordering);
            at = at.add(4);
        )*};
    }
    each!(
        atomic_compare_and_swap_u32_block atomic_compare_and_swap_u32_device
        atomic_compare_and_swap_u32_system atomic_compare_and_swap_i32_block
        atomic_compare_and_swap_i32_device atomic_compare_and_swap_i32_system
        atomic_compare_and_swap_f32_block atomic_compare_and_swap_f32_device
        atomic_compare_and_swap_f32_system atomic_compare_and_swap_u64_block
        atomic_compare_and_swap_u64_device atomic_compare_and_swap_u64_system
        atomic_compare_and_swap_i64_block atomic_compare_and_swap_i64_device
        atomic_compare_and_swap_i64_system atomic_compare_and_swap_f64_block
        atomic_compare_and_swap_f64_device atomic_compare_and_swap_f64_system
    );
    let _ = at;
}

/// Sums the threads' indices: by a loop of swaps in shared memory, and then under a lock.
#[kernel]
pub unsafe fn contended(held: *mut u32, total: *mut u32) {
    let (sum, is_first) = (shared_array![u32; 1], thread::thread_idx_x() == 0);
    if is_first {
        *sum = 0;
    }
    thread::sync_threads();
    let mut guess = 0;
    loop {
        match atomic_compare_and_swap_u32_block(sum, guess, guess + thread::index_1d(), Relaxed) {
            found if found == guess => break,
            found => guess = found,
        }
    }
    thread::sync_threads();
    if is_first {
        while atomic_compare_and_swap_u32_device(held, 0, 1, Acquire) != 0 {}
        *total += *sum;
        atomic_compare_and_swap_u32_device(held, 1, 0, Release);
    }
}
