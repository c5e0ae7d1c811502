use cuda_std::{prelude::*, shared_array};

/// Each block of 64 threads replaces its values with their running totals.
#[kernel]
pub unsafe fn block_scan(x: *mut u32, sums: *mut u32, n: usize) {
    let s = shared_array![u32; 64];
    let (i, t) = (thread::index_1d() as usize, thread::thread_idx_x() as usize);
    *s.add(t) = if i < n { *x.add(i) } else { 0 };
    let mut d = 1;
    while d < 64 {
        thread::sync_threads();
        let v = if t > d { *s.add(t - d) } else { 0 };
        thread::sync_threads();
        *s.add(t) += v;
        d *= 2;
    }
    if i < n {
        *x.add(i) = *s.add(t);
    }
    if t == 63 {
        *sums.add(thread::block_idx_x() as usize) = *s.add(t);
    }
}
