//! A grid for a volume.
//!
//! With three axes a block soon grows too large: 16 on each side is 4,096 threads, and the limit
//! is still 1,024 in all. Along z a block may have at most 64.
//!
//! The kernel is finished. Give each cell of the volume a thread, in legal blocks of whole warps,
//! with no block to spare on any axis.

use cuda_std::prelude::*;

type Shape = (u32, u32, u32);

pub fn launch(width: u32, height: u32, depth: u32) -> (Shape, Shape) {
    // TODO: choose a legal block, and work out the grid from it.
    ((1, 1, 1), (16, 16, 16))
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
