//! Write the launch of `negate`.

use cuda_std::prelude::*;

pub fn launch(n: usize, max_threads_per_block: u32) -> Option<(u32, u32)> {
    Some((1, 32))
}

#[kernel]
pub unsafe fn negate(a: &[f32], out: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        *out.add(i) = -a[i];
    }
}
