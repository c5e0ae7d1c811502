//! What both compilers' cuda_std offers, with results that a test can work out.

use core::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use cuda_std::atomic::mid::*;
use cuda_std::prelude::*;
use cuda_std::{shared, shared_array, warp, GpuFloat};

#[kernel]
pub unsafe fn dynamic_beside_static(a: &[u32], out: *mut u32) {
    let (fixed, dynamic) =
        (shared_array![[u32; 2]; 2] as *mut u32, shared::dynamic_shared_mem::<u32>());
    let t = thread::thread_idx_x() as usize;
    *fixed.add(t) = a[t];
    *dynamic.add(t) = 10 * a[t];
    thread::sync_threads();
    *out.add(t) = *fixed.add(3 - t) + *dynamic.add(t);
}

#[kernel]
pub unsafe fn maths(x: f32, out: *mut f32) {
    let values = [x.sqrt(), x.floor(), x.exp(), x.ln(), x.sin(), x.cos(), x.tanh(), (-x).powf(3.0)];
    for (i, value) in values.into_iter().enumerate() {
        *out.add(i) = value;
    }
}

#[kernel]
pub unsafe fn atomics(out: *mut u32) {
    let lane = warp::lane_id();
    atomic_fetch_add_u32_device(out, Relaxed, lane);
    atomic_fetch_max_u32_block(out.add(1), Acquire, lane);
    atomic_fetch_or_u32_device(out.add(2), SeqCst, 1 << (lane % 4));
    let voters = thread::sync_threads_count((lane < 5) as u32);
    let (neighbour, _) = warp::warp_shuffle_down(u32::MAX, lane, 7, 32);
    if thread::first() {
        atomic_store_32_device(out.add(3), SeqCst, voters);
        atomic_fetch_exch_u32_device(out.add(4), Relaxed, neighbour);
    }
}

#[kernel]
pub unsafe fn indices(out: *mut u32) {
    let at = thread::index_3d();
    *out.add(thread::index() as usize) = at.x + 10 * at.y + 100 * at.z;
}

#[kernel]
pub unsafe fn overrun_in_an_unrolled_loop(good: *mut u32, short: *mut u32, n: usize) {
    for i in 0..n {
        good.add(i).write_volatile(1);
        short.add(i).write_volatile(2);
        good.add(i).write_volatile(3);
    }
}

#[kernel]
pub unsafe fn prints(a: &[u32], at: usize) {
    println!("element {} is {}", at, a[at]);
}

#[kernel]
pub unsafe fn spaces(out: *mut u32) {
    use cuda_std::ptr::{is_in_address_space, AddressSpace};
    *out = is_in_address_space(out, AddressSpace::Global) as u32;
    *out.add(1) = is_in_address_space(out, AddressSpace::Shared) as u32;
}

#[kernel]
pub unsafe fn steps_back(a: *const u32, is_first: u32, out: *mut u32) {
    let is_first = is_first != 0;
    *out = *a.add(4).wrapping_sub(is_first as usize);
    *out.add(1) = *a.add(8).wrapping_sub(!is_first as usize);
}
