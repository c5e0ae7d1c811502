//! A large buffer whole, in its real proportions, with many elements to a cell.

use crate::ink::{Ink, Painter};
use crate::markup::{Drawing, Font};
use crate::scene::{Array, Scene};
use warplab_grid::Axis;
use warplab_sim::trace::Coverage;

const MOST_COLUMNS: u64 = 64;
const MOST_ROWS: u64 = 32;
const CELL: i32 = 6;

pub fn draw(scene: &Scene, array: &Array, coverage: &Coverage) -> Drawing {
    let shape = array.shape;
    let per_cell = shape.used.x.div_ceil(MOST_COLUMNS).max(shape.used.y.div_ceil(MOST_ROWS)).max(1);
    let [columns, rows] = [shape.used.x, shape.used.y].map(|length| length.div_ceil(per_cell));
    let place =
        |[x, y, _]: [i64; 3]| (y as u64 / per_cell * columns + x as u64 / per_cell) as usize;

    // The worst news of any element in a cell is the cell's.
    let mut inks = vec![Ink::Blank; (columns * rows) as usize];
    let (along, bytes) = (shape.axes_in_memory()[0], shape.element_bytes);
    let (length, is_output) = (shape.used[along], array.is_output);
    let piece = if along == Axis::Z { length } else { per_cell };
    for line in (0..shape.count()).step_by(shape.size[along] as usize) {
        for start in (0..length).step_by(piece as usize) {
            let span = (line + start) * bytes..(line + length.min(start + piece)) * bytes;
            let ink = &mut inks[place(shape.position((line + start) as i64))];
            if is_output && coverage.written.count(span.clone()) < span.end - span.start {
                *ink = Ink::Unwritten;
            } else if *ink == Ink::Blank
                && coverage.written.count(span.clone()) + coverage.read.count(span) > 0
            {
                *ink = Ink::Others;
            }
        }
    }
    for visit in array.visits.iter().filter(|visit| !visit.access.stray) {
        for index in array.elements(visit).filter(|&index| !shape.is_padding(index)) {
            let ink = inks.get_mut(place(shape.position(index)));
            if let Some(ink) = ink.filter(|ink| **ink == Ink::Others) {
                *ink = scene.ink(visit.block, 0);
            }
        }
    }

    let mut painter = Painter::new(CELL);
    for (&ink, cell) in inks.iter().zip(0..) {
        painter.cell(ink, (cell % columns) as i32 * CELL, 20 + (cell / columns) as i32 * CELL);
    }
    let mut drawing = Drawing::sized((columns as i32 * CELL).max(200), 20 + rows as i32 * CELL);
    let label =
        if shape.rank() == 3 { "All of it, looking along z" } else { "All of it, to scale" };
    drawing.text(Font::Label, 0, 14, label);
    drawing.markup(painter.finish());
    drawing
}
