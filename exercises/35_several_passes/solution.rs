use cuda_std::prelude::*;
use cuda_std::shared_array;

const WIDEST_ROW: usize = 1024;

pub fn launch(width: u32, height: u32) -> (u32, u32) {
    (height, width)
}

#[kernel]
pub unsafe fn several_passes(a: &[u32], out: *mut u32, width: usize, passes: u32) {
    let row = shared_array![u32; WIDEST_ROW];
    let (x, y) = (thread::thread_idx_x() as usize, thread::block_idx_x() as usize);

    let mut value = a[y * width + x];
    for _ in 0..passes {
        *row.add(x) = value;
        thread::sync_threads();
        if x > 0 {
            value += *row.add(x - 1);
        }
        thread::sync_threads();
    }
    *out.add(y * width + x) = value;
}
