//! What only the light compiler takes: today's Rust, and all of `core` and `alloc`.

use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering};
use cuda_std::address_space;
use cuda_std::prelude::*;

#[address_space(constant)]
static WEIGHTS: [u32; 4] = [1, 10, 100, 1000];

#[address_space(shared)]
static mut TILE: [MaybeUninit<u32>; 4] = [MaybeUninit::uninit(); 4];

#[address_space(global)]
static TURNS: AtomicU32 = AtomicU32::new(5);

#[kernel]
pub unsafe fn address_spaces(out: *mut u32) {
    let t = thread::thread_idx_x() as usize;
    let tile = (&raw mut TILE).cast::<u32>();
    *tile.add(t) = WEIGHTS[t];
    TURNS.fetch_add(1, Ordering::Relaxed);
    thread::sync_threads();
    *out.add(t) = *tile.add(3 - t) + TURNS.load(Ordering::Relaxed);
}

#[kernel]
pub unsafe fn edition_2024(values: &[u32], out: *mut u32) {
    if let Some(&value) = values.get(thread::index_1d() as usize)
        && value.is_multiple_of(2)
    {
        AtomicU32::from_ptr(out).fetch_add(value.div_ceil(4), Ordering::Relaxed);
    }
}

/// The last block to arrive adds up what all have written.
#[kernel]
pub unsafe fn release_and_acquire(parts: *mut u32, arrived: *mut u32, sum: *mut u32) {
    let (block, blocks) = (thread::block_idx_x(), thread::grid_dim_x());
    *parts.add(block as usize) = block + 1;
    if AtomicU32::from_ptr(arrived).fetch_add(1, Ordering::AcqRel) == blocks - 1 {
        *sum = (0..blocks as usize).map(|part| *parts.add(part)).sum();
    }
}

#[kernel]
pub unsafe fn allocates(n: u32, out: *mut u32) {
    let mut squares: Vec<u32> = (0..n).map(|i| i * i % 7).collect();
    squares.dedup();
    *out = core::hint::black_box(&squares).iter().sum();
}

#[kernel]
pub unsafe fn remainder(x: f32, y: f32, out: *mut f32) {
    *out = x % y;
}

#[kernel]
pub unsafe fn wide_division(x: u64, y: u64, out: *mut u64) {
    *out = (u128::from(x) * u128::from(x) / u128::from(y)) as u64;
}

#[address_space(shared)]
static mut PADDED: [(u32, u8); 2] = [(0, 0); 2];

fn doubled(values: &[u32]) -> impl Iterator<Item = u32> {
    values.iter().map(|value| 2 * value)
}

/// Valid Rust that is easy to trip a compiler's helpers with, such as a parameter named as its kernel.
#[kernel]
pub unsafe fn corners(values: &[u32], corners: *mut u32) {
    use cuda_std::*;
    assert_eq!(mem::dynamic_smem_size(), 8);
    PADDED[1].0 = doubled(values).sum();
    core::sync::atomic::compiler_fence(Ordering::SeqCst);
    *corners = PADDED[1].0;
}
