//! A matrix too tall for y.
//!
//! A grid may have two billion blocks along x, but only 65,535 along y. In blocks 8 high that is
//! 524,280 rows, and a table of a million rows cannot have a thread for each.
//!
//! Cap the grid at `max_grid_y`, and let each thread go on down its column, a whole grid's height
//! at a time. Below the cap, give each element a thread as before, in whole warps. Some cases
//! have a GPU with a far lower limit, so that a small matrix meets it.

use cuda_std::prelude::*;

pub fn launch(width: u32, height: u32, max_grid_y: u32) -> ((u32, u32), (u32, u32)) {
    let block = (32, 8);
    let across = (width + block.0 - 1) / block.0;
    let down = (height + block.1 - 1) / block.1;
    // TODO: `down` can be over the limit.
    ((across, down), block)
}

#[kernel]
pub unsafe fn tall_matrix(a: &[f32], out: *mut f32, width: usize, height: usize) {
    let at = thread::index_2d();
    let (x, y) = (at.x as usize, at.y as usize);
    // TODO: a thread may then have several rows.
    if x < width && y < height {
        *out.add(y * width + x) = a[y * width + x] + y as f32;
    }
}
