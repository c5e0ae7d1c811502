use cuda_std::prelude::*;

pub fn launch(width: u32, height: u32) -> ((u32, u32), (u32, u32)) {
    let block = (32, 8);
    let grid = ((width + block.0 - 1) / block.0, (height + block.1 - 1) / block.1);
    (grid, block)
}

#[kernel]
pub unsafe fn grid_2d(a: &[f32], out: *mut f32, width: usize, height: usize) {
    let at = thread::index_2d();
    let (x, y) = (at.x as usize, at.y as usize);
    if x < width && y < height {
        *out.add(y * width + x) = a[y * width + (width - 1 - x)];
    }
}
