#![cfg_attr(
    target_os = "cuda",
    no_std,
    feature(register_attr, asm_experimental_arch),
    register_attr(nvvm_internal)
)]

use cuda_std::prelude::*;

/// Multiplies each of `n` values by `factor`, one thread for each value.
///
/// # Safety
/// `data` points to `n` values in device memory.
#[kernel]
pub unsafe fn scale(data: *mut f32, factor: f32, n: usize) {
    let i = thread::index_1d() as usize;
    if i < n {
        *data.add(i) *= factor;
    }
}
