//! Arrays in memory.

use super::ElementType;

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
        let mut fastest_first = self.shape.clone();
        if self.order == Order::C {
            fastest_first.reverse();
        }
        let mut values = vec![0.0; self.values.len()];
        let (from, to) =
            (bytemuck::cast_slice(&self.values), bytemuck::cast_slice_mut(&mut values));
        reverse_axes(from, to, size_of::<f32>(), fastest_first);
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

/// Copies `from`, whose axes have the lengths `fastest_first`, so that its fastest axis is slowest.
pub(super) fn reverse_axes(from: &[u8], to: &mut [u8], size: usize, fastest_first: Vec<u64>) {
    let mut stride = from.len();
    let mut axes = Vec::new();
    for length in fastest_first.into_iter().rev() {
        stride /= length as usize;
        axes.push((length as usize, stride, 0));
    }
    let mut source = 0;
    for element in to.chunks_exact_mut(size) {
        element.copy_from_slice(&from[source..source + size]);
        for (length, stride, position) in &mut axes {
            *position += 1;
            source += *stride;
            if position < length {
                break;
            }
            *position = 0;
            source -= *stride * *length;
        }
    }
}
