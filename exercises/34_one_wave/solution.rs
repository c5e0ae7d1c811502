use cuda_std::prelude::*;

pub fn launch(sms: u32, threads_per_sm: u32) -> (u32, u32) {
    let block = 256;
    let blocks_per_sm = threads_per_sm / block;
    (sms * blocks_per_sm, block)
}

#[kernel]
pub unsafe fn one_wave(a: &[f32], out: *mut f32) {
    let threads = thread::grid_dim_x() as usize * thread::block_dim_x() as usize;
    for i in (thread::index_1d() as usize..a.len()).step_by(threads) {
        *out.add(i) = a[i] - 1.0;
    }
}
