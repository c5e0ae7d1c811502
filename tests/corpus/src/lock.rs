//! A spin lock.

use core::sync::atomic::Ordering::{Acquire, Release};
use cuda_std::atomic::mid::{atomic_compare_and_swap_u32_device, atomic_store_32_device};

#[inline(always)]
pub unsafe fn acquire(held: *mut u32) {
    while atomic_compare_and_swap_u32_device(held, 0, 1, Acquire) != 0 {}
}

#[inline(always)]
pub unsafe fn release(held: *mut u32) {
    atomic_store_32_device(held, Release, 0);
}
