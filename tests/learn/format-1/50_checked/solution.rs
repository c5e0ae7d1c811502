use cuda_std::prelude::*;

#[kernel]
pub unsafe fn checked(a: *const f32, out: *mut f32, n: usize) {
    let i = thread::thread_idx_x() as usize;
    if i < n {
        *out.add(i) = *a.add(i) + 10.0;
    }
}
