use cuda_std::prelude::*;

pub fn launch(width: u32, height: u32, max_grid_y: u32) -> ((u32, u32), (u32, u32)) {
    let block = (32, 8);
    let across = (width + block.0 - 1) / block.0;
    let down = (height + block.1 - 1) / block.1;
    ((across, down.min(max_grid_y)), block)
}

#[kernel]
pub unsafe fn tall_matrix(a: &[f32], out: *mut f32, width: usize, height: usize) {
    let at = thread::index_2d();
    let (x, mut y) = (at.x as usize, at.y as usize);
    while x < width && y < height {
        *out.add(y * width + x) = a[y * width + x] + y as f32;
        y += (thread::grid_dim_y() * thread::block_dim_y()) as usize;
    }
}
