use cuda_std::prelude::*;

type Shape = (u32, u32, u32);

pub fn launch(width: u32, height: u32, depth: u32) -> (Shape, Shape) {
    let block = (32, 4, 2);
    let blocks = |size: u32, side: u32| (size + side - 1) / side;
    let grid = (blocks(width, block.0), blocks(height, block.1), blocks(depth, block.2));
    (grid, block)
}

#[kernel]
pub unsafe fn grid_3d(a: &[f32], out: *mut f32, width: usize, height: usize, depth: usize) {
    let at = thread::index_3d();
    let (x, y, z) = (at.x as usize, at.y as usize, at.z as usize);
    if x < width && y < height && z < depth {
        let i = (z * height + y) * width + x;
        *out.add(i) = a[i] + z as f32;
    }
}
