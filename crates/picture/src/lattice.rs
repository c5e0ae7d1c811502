//! Lays out a shape as cells, with its axes: a buffer's elements, a block's threads or a grid's blocks.

use crate::ink::{Ink, Painter};
use crate::markup::{Drawing, Font, LABEL_CHARACTER};
use crate::ruler::Ruler;
use serde::Serialize;
use std::collections::HashSet;
use warplab_grid::{Extent, Major, Shape, grouped};

const MOST_SLICES: usize = 16;
const SLICE_GAP: i32 = 6;
/// The room above the cells for the labels of x, and for a slice's z.
const LINE: i32 = 14;

pub struct Lattice {
    shape: Shape,
    /// The shape itself or, for one with a single axis, that axis folded into rows.
    folded: Shape,
    rulers: [Ruler; 3],
    /// Indices outside the shape that are drawn all the same.
    outside: HashSet<i64>,
    names_axes: bool,
}

/// Cells side by side, as the page's script needs to know them.
#[derive(Clone, Debug, Serialize)]
pub struct Strip {
    /// The first cell's index, and how much each next one adds.
    pub index: i64,
    pub step: i64,
    pub count: i32,
    pub left: i32,
    pub top: i32,
    /// The first cell's x, y and z.
    pub at: [i64; 3],
}

/// A lattice at one size of cell.
#[derive(Clone, Default, Serialize)]
pub struct Sheet {
    pub cell: i32,
    pub strips: Vec<Strip>,
    /// The axes, and in time whatever is painted.
    #[serde(skip)]
    pub drawing: Drawing,
}

impl Lattice {
    /// A shape with one axis is folded into rows of `fold`. Along an axis longer than `most`, the
    /// cells that are shown are those `wanted`, the first of them for certain.
    pub fn new(shape: Shape, fold: u64, wanted: &[i64], most: usize) -> Self {
        let len = shape.count();
        let outside: HashSet<i64> =
            wanted.iter().copied().filter(|&i| i < 0 || i as u64 >= len).collect();
        let folded = match shape.rank() {
            // Two rows at least, so that an overrun has an axis to run along.
            1 => Shape::new(1, Extent::new(fold, len.div_ceil(fold).max(2), 1), Major::Row),
            _ => shape,
        };
        let mut lengths = <[u64; 3]>::from(folded.size).map(|length| length as i64);
        if shape.rank() == 1 {
            let reach = outside.iter().map(|i| i.rem_euclid(fold as i64) + 1).max().unwrap_or(1);
            lengths = [(len.min(fold) as i64).max(reach), len.div_ceil(fold) as i64, 1];
        }
        let positions: Vec<_> = wanted.iter().map(|&index| folded.position(index)).collect();
        let slices = MOST_SLICES.max(most / 8);
        let rulers = [(0, most.max(fold as usize)), (1, most), (2, slices)].map(|(axis, most)| {
            Ruler::new(lengths[axis], positions.iter().map(|at| at[axis]), most)
        });
        Self { shape, folded, rulers, outside, names_axes: true }
    }

    /// For one that is drawn many times over.
    pub fn without_axis_names(self) -> Self {
        Self { names_axes: false, ..self }
    }

    /// Whether part of the shape is left out.
    pub fn is_cropped(&self) -> bool {
        let cells = self.rulers.iter().map(|ruler| ruler.count() as u64).product::<u64>();
        cells < self.shape.count()
    }

    /// The largest cell, of at most `largest` pixels, at which the cells take about `width` by `height`.
    pub fn cell_within(&self, width: i32, height: i32, largest: i32) -> i32 {
        let [columns, rows, slices] = [0, 1, 2].map(|axis| self.rulers[axis].count().max(1));
        let fits = |&cell: &i32| {
            let abreast = (width / (columns * cell)).min(slices);
            abreast > 0 && rows * cell * ((slices + abreast - 1) / abreast) <= height
        };
        (5..=largest).rev().find(fits).unwrap_or(5)
    }

    /// The slices of a 3D shape lie side by side, up to `width`.
    pub fn sheet(&self, cell: i32, width: i32) -> Sheet {
        let (axes, [left, top]) = self.axes(cell);
        let abreast = ((width + SLICE_GAP) / (axes.width + SLICE_GAP)).max(1);
        let mut sheet = Sheet { cell, ..Sheet::default() };
        for ((z, _), place) in self.rulers[2].places(1).zip(0..) {
            let x = place % abreast * (axes.width + SLICE_GAP);
            let y = place / abreast * (axes.height + SLICE_GAP);
            sheet.drawing.place(&axes, x, y);
            if self.shape.rank() == 3 {
                sheet.drawing.text(Font::Label, x + left, y + 9, format!("z = {}", number(z)));
            }
            self.add_slice(&mut sheet, z, [x + left, y + top]);
        }
        sheet
    }

    fn add_slice(&self, sheet: &mut Sheet, z: i64, [left, top]: [i32; 2]) {
        let ([step, down, deep], cell) = (self.folded.strides(), sheet.cell);
        for (y, row) in self.rulers[1].places(cell) {
            let mut next = None;
            for (x, column) in self.rulers[0].places(cell) {
                let index = (x * step)
                    .wrapping_add(y.wrapping_mul(down))
                    .wrapping_add(z.wrapping_mul(deep));
                if !(index >= 0 && (index as u64) < self.shape.count()
                    || self.outside.contains(&index))
                {
                    continue;
                }
                match sheet.strips.last_mut().filter(|_| next == Some(x)) {
                    Some(strip) => strip.count += 1,
                    None => {
                        let (left, top) = (left + column, top + row);
                        sheet.strips.push(Strip {
                            index,
                            step,
                            count: 1,
                            left,
                            top,
                            at: [x, y, z],
                        });
                    }
                }
                next = Some(x + 1);
            }
        }
    }

    /// The labels round one slice, and where its first cell goes.
    fn axes(&self, cell: i32) -> (Drawing, [i32; 2]) {
        let [across, down, _] = &self.rulers;
        let is_folded = self.shape.rank() == 1;
        let fold = if is_folded { self.folded.size.x as i64 } else { 1 };
        let widest = |ruler: &Ruler, scale: i64| {
            let ends = ruler.stretches.iter().flat_map(|it| [it.start, it.end - 1]);
            ends.map(|at| number(at.saturating_mul(scale)).chars().count() as i32)
                .max()
                .unwrap_or(1)
                * LABEL_CHARACTER
        };
        let left = widest(down, fold).max(12) + 6;
        let top = if self.shape.rank() == 3 { 2 * LINE } else { LINE };
        let (right, bottom) = (left + across.pixels(cell), top + down.pixels(cell));
        let mut axes = Drawing::sized(right + 8, bottom + 6);
        let least = if cell >= 20 { 12 } else { 18 };
        let plus = if is_folded && down.count() > 1 { "+" } else { "" };
        for (x, place) in
            across.ticks(cell, widest(across, 1).max(least) + 8 + 6 * plus.len() as i32)
        {
            axes.text(
                Font::Centred,
                left + place + cell / 2,
                top - 4,
                format!("{plus}{}", number(x)),
            );
        }
        for (y, place) in down
            .ticks(cell, if is_folded { 12 } else { 20 })
            .into_iter()
            .filter(|_| !is_folded || down.count() > 1)
        {
            axes.text(
                Font::Ending,
                left - 5,
                top + place + cell / 2 + 3,
                number(y.saturating_mul(fold)),
            );
        }
        if self.names_axes {
            axes.text(Font::Label, right + 5, top + cell / 2 + 3, "x→");
            axes.width += 16;
        }
        if self.names_axes && !is_folded {
            axes.text(Font::Ending, left - 3, bottom + 12, "y↓");
            axes.height += 10;
        }
        let columns = across.gaps(cell).map(|x| format!("M{} {top}V{bottom}", left + x));
        let rows = down.gaps(cell).map(|y| format!("M{left} {}H{right}", top + y));
        let gaps: String = columns.chain(rows).collect();
        if !gaps.is_empty() {
            axes.markup(format_args!(
                r##"<path stroke="#8a94a6" stroke-width="2" stroke-dasharray="2 5" d="{gaps}"/>"##
            ));
        }
        (axes, [left, top])
    }
}

impl Sheet {
    /// Each cell's index, left and top.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i32, i32)> {
        self.strips.iter().flat_map(move |strip| {
            let cell = move |n: i32| {
                (strip.index + i64::from(n) * strip.step, strip.left + n * self.cell, strip.top)
            };
            (0..strip.count).map(cell)
        })
    }

    pub fn painted(&self, ink: &dyn Fn(i64) -> Ink) -> String {
        let mut painter = Painter::new(self.cell);
        self.cells().for_each(|(index, left, top)| painter.cell(ink(index), left, top));
        painter.finish()
    }

    pub fn place_of(&self, index: i64) -> Option<(i32, i32)> {
        self.cells().find(|cell| cell.0 == index).map(|(_, left, top)| (left, top))
    }
}

pub fn number(value: i64) -> String {
    format!("{}{}", if value < 0 { "−" } else { "" }, grouped(value.unsigned_abs()))
}
