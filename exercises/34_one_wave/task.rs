//! A grid sized to the GPU.
//!
//! With a grid-stride loop any grid is right, so the GPU can decide its size. A GPU has `sms`
//! multiprocessors, and each holds `threads_per_sm` threads at a time. The blocks that all of
//! them hold together are one wave. With fewer, part of the GPU stands idle. With more, some wait
//! for a second wave.
//!
//! The kernel is finished. Launch exactly one wave, on whatever GPU the case has. Keep the block
//! whole warps; 256 threads suit every GPU.

use cuda_std::prelude::*;

pub fn launch(sms: u32, threads_per_sm: u32) -> (u32, u32) {
    let block = 256;
    // TODO: one block keeps one SM partly busy.
    (1, block)
}

#[kernel]
pub unsafe fn one_wave(a: &[f32], out: *mut f32) {
    let threads = thread::grid_dim_x() as usize * thread::block_dim_x() as usize;
    for i in (thread::index_1d() as usize..a.len()).step_by(threads) {
        *out.add(i) = a[i] - 1.0;
    }
}
