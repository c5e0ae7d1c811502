use cuda_std::prelude::*;

pub fn launch(width: u32) -> ((u32, u32), u32) {
    let block = 256;
    (((width + block - 1) / block, 2), block)
}

#[kernel]
pub unsafe fn divergence(a: &[u32], out: *mut u32, width: usize, rounds: u32) {
    let x = (thread::block_idx_x() * thread::block_dim_x() + thread::thread_idx_x()) as usize;
    let y = thread::block_idx_y() as usize;
    if x < width {
        let mut value = a[y * width + x];
        if y == 0 {
            for _ in 0..rounds {
                value = (value * value + 1) % 1009;
            }
        } else {
            for round in 0..rounds {
                value = value / 2 + round;
            }
        }
        *out.add(y * width + x) = value;
    }
}
