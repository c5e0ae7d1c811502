//! An array in which each element shows how often it was written.

use serde::Serialize;
use std::fmt::Write;
use warplab_grid::Shape;

/// More cells than this across would be thinner than a pixel on a phone.
const MOST_ACROSS: u64 = 320;
const MOST_CELLS: u64 = 1 << 16;
/// A vector is cut into rows of a warp, or of several if it is long.
const ROW: u64 = 32;

#[derive(Debug, Serialize)]
pub struct Map {
    /// In cells.
    pub width: u64,
    pub height: u64,
    /// For each kind of cell, an SVG path whose strokes cover those cells.
    pub paths: [(&'static str, String); 3],
}

/// `counts` is in the order of memory. `None` if the array is too large to show each element.
pub fn draw(shape: Shape, counts: &[u32]) -> Option<Map> {
    let (size, n) = (shape.size, shape.count());
    let row = (2 * n).isqrt().next_power_of_two().clamp(ROW, 8 * ROW).min(n);
    // The slices of a volume lie side by side, a cell apart, in rows.
    let slices_across = (2 * ROW / (size.x + 1)).max(size.z.isqrt());
    let cell_of =
        |index: usize| match (shape.rank(), shape.position(index as i64).map(|at| at as u64)) {
            (1, [x, ..]) => (x % row, x / row),
            (_, [x, y, z]) => {
                (z % slices_across * (size.x + 1) + x, z / slices_across * (size.y + 1) + y)
            }
        };
    if n > MOST_CELLS {
        return None;
    }
    let mut cells: Vec<_> = (0..counts.len()).map(|i| (cell_of(i), counts[i].min(2))).collect();
    cells.sort_unstable_by_key(|&((x, y), _)| (y, x));
    let width = cells.iter().map(|cell| cell.0.0).max()? + 1;
    let height = cells.last()?.0.1 + 1;
    if width.max(height) > MOST_ACROSS {
        return None;
    }

    let mut paths = [String::new(), String::new(), String::new()];
    for run in cells.chunk_by(|&((x, y), count), &next| next == ((x + 1, y), count)) {
        let ((x, y), count) = run[0];
        let _ = write!(paths[count as usize], "M{x} {y}.5h{}", run.len());
    }
    let [missed, once, twice] = paths;
    Some(Map { width, height, paths: [("once", once), ("missed", missed), ("twice", twice)] })
}
