use cuda_std::prelude::*;
use cuda_std::shared::dynamic_shared_mem;

pub fn launch(width: u32, height: u32) -> (u32, u32, u32) {
    let shared_bytes = width * core::mem::size_of::<f32>() as u32;
    (height, 256, shared_bytes)
}

#[kernel]
pub unsafe fn dynamic_shared(data: *mut f32, width: usize, shift: usize) {
    let copy = dynamic_shared_mem::<f32>();
    let row = data.add(thread::block_idx_x() as usize * width);
    let columns = (thread::thread_idx_x() as usize..width).step_by(thread::block_dim_x() as usize);

    for x in columns.clone() {
        *copy.add(x) = *row.add(x);
    }
    thread::sync_threads();
    for x in columns {
        *row.add(x) = *copy.add((x + shift) % width);
    }
}
