//! Arrays in memory.

use super::ElementType;
use rayon::prelude::*;

/// Which end of a shape varies fastest in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Row-major: the last axis.
    C,
    /// Column-major: the first axis.
    Fortran,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub values: Vec<f32>,
    /// As NumPy gives it: (rows, columns) for a matrix, whatever the order.
    pub shape: Vec<u64>,
    pub order: Order,
}

/// An array of any element type, little-endian and in C order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Buffer {
    pub element: ElementType,
    pub bytes: Vec<u8>,
    pub shape: Vec<u64>,
}

/// An array to be written.
pub(super) struct View<'a> {
    pub element: ElementType,
    pub bytes: &'a [u8],
    pub shape: &'a [u64],
    pub order: Order,
}

impl Array {
    /// The same array laid out in `order`. A real change holds two copies for a moment.
    pub fn into_order(self, order: Order) -> Self {
        if order == self.order || !order_matters(&self.shape) {
            return Self { order, ..self };
        }
        let mut values = vec![0.0; self.values.len()];
        let (from, to) =
            (bytemuck::cast_slice(&self.values), bytemuck::cast_slice_mut(&mut values));
        Reordered::new(from, size_of::<f32>(), &self.shape, self.order).copy_all(to);
        Self { values, shape: self.shape, order }
    }
}

/// A shape as Python writes it: `(3,)` or `(2, 3)`.
pub fn tuple(shape: &[u64]) -> String {
    let axes: Vec<_> = shape.iter().map(u64::to_string).collect();
    format!("({}{})", axes.join(", "), if axes.len() == 1 { "," } else { "" })
}

pub(super) fn order_matters(shape: &[u64]) -> bool {
    !shape.contains(&0) && shape.iter().filter(|&&length| length > 1).count() > 1
}

/// Fills `to` from index `first` on with the transpose of `from`, which has this shape in C order.
pub fn transposed(from: &[f32], shape: &[u64], first: usize, to: &mut [f32]) {
    Reordered::new(bytemuck::cast_slice(from), size_of::<f32>(), shape, Order::C)
        .copy(first, bytemuck::cast_slice_mut(to));
}

const TILE: usize = 64;

/// The elements of an array, in the order that it does not have.
pub(super) struct Reordered<'a> {
    from: &'a [u8],
    size: usize,
    /// The length and the stride in bytes of each axis, the new fastest first.
    axes: Vec<(usize, usize)>,
}

impl<'a> Reordered<'a> {
    /// `from` has at least one element of `size` bytes, and lies in `order`.
    pub fn new(from: &'a [u8], size: usize, shape: &[u64], order: Order) -> Self {
        let mut slowest_first: Vec<_> = shape.iter().map(|&length| length as usize).collect();
        if order == Order::Fortran {
            slowest_first.reverse();
        }
        let mut stride = size * slowest_first.iter().product::<usize>();
        let with_stride = |length| {
            stride /= length;
            (length, stride)
        };
        Self { from, size, axes: slowest_first.into_iter().map(with_stride).collect() }
    }

    pub fn copy_all(&self, to: &mut [u8]) {
        const CHUNK: usize = 1 << 19;
        let chunks = to.par_chunks_mut(CHUNK * self.size).enumerate();
        chunks.for_each(|(chunk, to)| self.copy(chunk * CHUNK, to));
    }

    /// Fills `to` with the elements from index `first` on.
    pub fn copy(&self, first: usize, to: &mut [u8]) {
        let (length, stride) = self.axes[0];
        let end = first + to.len() / self.size;
        // Neighbouring lines come from the same cache lines, so they advance together, in tiles.
        let tile = if end - first > length { TILE } else { length };
        for left in (0..length).step_by(tile) {
            for line in (first - first % length..end).step_by(length) {
                let stretch = first.max(line + left)..end.min(line + length.min(left + tile));
                if stretch.is_empty() {
                    continue;
                }
                let from = &self.from[self.place_of(stretch.start)..];
                let to =
                    &mut to[(stretch.start - first) * self.size..][..stretch.len() * self.size];
                // A copy of a constant size is one instruction, and of any other a call.
                match self.size {
                    4 => gather(from, stride, to, 4),
                    8 => gather(from, stride, to, 8),
                    size => gather(from, stride, to, size),
                }
            }
        }
    }

    fn place_of(&self, mut index: usize) -> usize {
        let mut place = 0;
        for &(length, stride) in &self.axes {
            place += index % length * stride;
            index /= length;
        }
        place
    }
}

#[inline(always)]
fn gather(from: &[u8], stride: usize, to: &mut [u8], size: usize) {
    for (index, element) in to.chunks_exact_mut(size).enumerate() {
        element.copy_from_slice(&from[index * stride..][..size]);
    }
}
