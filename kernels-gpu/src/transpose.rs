//! `output[x][y] = input[y][x]` for a row-major matrix, in four variants.
//!
//! A grid is at most 65,535 blocks high, so each kernel strides over y; that loop runs once unless
//! the matrix is taller.

use crate::index;
use cuda_std::prelude::*;
use cuda_std::shared_array;

/// One thread for each element. A warp reads along a row but writes down a column, where every
/// lane pays for a 32-byte sector to store 4 bytes.
///
/// # Safety
/// Both buffers hold `width * height` elements. The launch is 2D and covers `width` in x.
#[kernel]
pub unsafe fn transpose_naive(input: *const f32, output: *mut f32, width: usize, height: usize) {
    let x = index::position().x;
    let mut y = index::position().y;
    while x < width && y < height {
        *output.add(x * height + y) = *input.add(y * width + x);
        y += index::stride().y;
    }
}

/// Turns a 32 x 32 tile round in shared memory, so that global reads and writes both follow rows.
/// But a column of the tile lies in one of the 32 banks, and reading it takes 32 turns.
///
/// # Safety
/// Both buffers hold `width * height` elements. The launch is 2D, with a block of any shape for
/// each tile across.
#[kernel]
pub unsafe fn transpose_tiled(input: *const f32, output: *mut f32, width: usize, height: usize) {
    let matrices = Matrices { input, output, width, height };
    let tile = Tile { cells: shared_array![f32; 32 * 32], side: 32, pitch: 32 };
    tile.for_each_corner(height, |left, top| tile.turn(&matrices, left, top));
}

/// One unused float at the end of each row of the tile spreads a column over all 32 banks.
///
/// # Safety
/// As for [`transpose_tiled`].
#[kernel]
pub unsafe fn transpose_padded(input: *const f32, output: *mut f32, width: usize, height: usize) {
    let matrices = Matrices { input, output, width, height };
    let tile = Tile { cells: shared_array![f32; 32 * 33], side: 32, pitch: 33 };
    tile.for_each_corner(height, |left, top| tile.turn(&matrices, left, top));
}

/// A padded 64 x 64 tile and a fixed block. Inside the matrix the loops need no guards and unroll,
/// so each thread has all eight of its loads under way before it needs the first.
///
/// # Safety
/// Both buffers hold `width * height` elements. The launch is 2D, with a 64 x 8 block for each tile
/// across.
#[kernel]
pub unsafe fn transpose_tuned(input: *const f32, output: *mut f32, width: usize, height: usize) {
    const BLOCK_ROWS: usize = 8;
    let matrices = Matrices { input, output, width, height };
    let tile = Tile { cells: shared_array![f32; 64 * 65], side: 64, pitch: 65 };
    let (x, y) = (thread::thread_idx().x as usize, thread::thread_idx().y as usize);

    tile.for_each_corner(height, |left, top| {
        // The whole block takes the same side of this branch, so both may hold a barrier.
        if left + tile.side > width || top + tile.side > height {
            return tile.turn(&matrices, left, top);
        }
        let mut held = [0.0; 64 / BLOCK_ROWS];
        let from = input.add((top + y) * width + left + x);
        for (step, value) in held.iter_mut().enumerate() {
            *value = *from.add(step * BLOCK_ROWS * width);
        }
        for (step, value) in held.iter().enumerate() {
            *tile.cells.add((y + step * BLOCK_ROWS) * tile.pitch + x) = *value;
        }
        thread::sync_threads();
        let to = output.add((left + y) * height + top + x);
        for step in 0..held.len() {
            *to.add(step * BLOCK_ROWS * height) =
                *tile.cells.add(x * tile.pitch + y + step * BLOCK_ROWS);
        }
    });
}

struct Matrices {
    input: *const f32,
    output: *mut f32,
    width: usize,
    height: usize,
}

/// A square in shared memory, whose rows start `pitch` floats apart.
struct Tile {
    cells: *mut f32,
    side: usize,
    pitch: usize,
}

impl Tile {
    /// Visits the top left corner of each piece of the input that belongs to this block.
    #[inline(always)]
    fn for_each_corner(&self, height: usize, mut visit: impl FnMut(usize, usize)) {
        let left = thread::block_idx().x as usize * self.side;
        let mut top = thread::block_idx().y as usize * self.side;
        while top < height {
            visit(left, top);
            // The next round overwrites the tile.
            thread::sync_threads();
            top += thread::grid_dim().y as usize * self.side;
        }
    }

    /// Reads rows of the input into the tile, and writes its columns as rows of the output.
    #[inline(always)]
    unsafe fn turn(&self, matrices: &Matrices, left: usize, top: usize) {
        let &Matrices { input, output, width, height } = matrices;
        let (columns, rows) = (self.side.min(width - left), self.side.min(height - top));
        share_out(columns, rows, |x, y| {
            *self.cells.add(y * self.pitch + x) = *input.add((top + y) * width + left + x);
        });
        thread::sync_threads();
        share_out(rows, columns, |x, y| {
            *output.add((left + y) * height + top + x) = *self.cells.add(x * self.pitch + y);
        });
    }
}

/// Shares the cells of a `columns` x `rows` rectangle among the block's threads.
#[inline(always)]
fn share_out(columns: usize, rows: usize, mut visit: impl FnMut(usize, usize)) {
    let (first, step) = (index::wide(thread::thread_idx()), index::wide(thread::block_dim()));
    let mut y = first.y;
    while y < rows {
        let mut x = first.x;
        while x < columns {
            visit(x, y);
            x += step.x;
        }
        y += step.y;
    }
}
