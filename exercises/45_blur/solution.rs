use cuda_std::prelude::*;

pub fn launch(width: u32, height: u32) -> ((u32, u32), (u32, u32)) {
    let block = (32, 8);
    let grid = ((width + block.0 - 1) / block.0, (height + block.1 - 1) / block.1);
    (grid, block)
}

#[kernel]
pub unsafe fn blur(image: &[u8], out: *mut u8, width: usize, height: usize) {
    let at = thread::index_2d();
    let (x, y) = (at.x as usize, at.y as usize);
    if x >= width || y >= height {
        return;
    }
    let (mut sum, mut count) = (0, 0);
    for row in y.saturating_sub(1)..height.min(y + 2) {
        for column in x.saturating_sub(1)..width.min(x + 2) {
            sum += u32::from(image[row * width + column]);
            count += 1;
        }
    }
    *out.add(y * width + x) = (sum / count) as u8;
}
