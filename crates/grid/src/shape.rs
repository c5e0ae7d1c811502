//! How the elements of a buffer are arranged. PTX knows only bytes.

use crate::{Axis, Dim3, Extent, Major};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub element_bytes: u64,
    /// Padding included.
    pub size: Extent,
    /// The corner that is not padding.
    pub used: Extent,
    pub major: Major,
}

impl Shape {
    pub fn new(element_bytes: u64, size: Extent, major: Major) -> Self {
        Self { element_bytes, size, used: size, major }
    }

    /// From a shape as NumPy gives it, in C order. Axes beyond three count as more of z.
    pub fn of_array(element_bytes: u64, shape: &[u64]) -> Self {
        let mut lengths = shape.iter().rev().copied();
        let (x, y) = (lengths.next().unwrap_or(1), lengths.next().unwrap_or(1));
        Self::new(element_bytes, Extent::new(x, y, lengths.product()), Major::Row)
    }

    /// A grid's blocks, or a block's threads.
    pub fn of_launch(dim: Dim3) -> Self {
        Self::new(1, dim.into(), Major::Row)
    }

    /// How many elements it has, padding included.
    pub fn count(&self) -> u64 {
        self.size.count().unwrap_or(u64::MAX)
    }

    pub fn rank(&self) -> usize {
        Axis::ALL.iter().rposition(|&axis| self.size[axis] > 1).unwrap_or(0) + 1
    }

    /// Its axes, from the one that varies fastest in memory to the slowest.
    pub fn axes_in_memory(&self) -> Vec<Axis> {
        let mut axes = Axis::ALL[..self.rank()].to_vec();
        if self.major == Major::Column {
            axes.reverse();
        }
        axes
    }

    /// How far apart in memory two neighbours along each axis are.
    pub fn strides(&self) -> [i64; 3] {
        let (mut strides, mut next) = ([0; 3], 1_i64);
        for axis in self.axes_in_memory() {
            strides[axis as usize] = next;
            next = next.saturating_mul(self.size[axis].max(1) as i64);
        }
        strides
    }

    /// The x, y and z of an element. One outside the buffer lies beyond the slowest axis.
    pub fn position(&self, mut index: i64) -> [i64; 3] {
        let (strides, mut position) = (self.strides(), [0; 3]);
        for axis in self.axes_in_memory().into_iter().rev() {
            position[axis as usize] = index.div_euclid(strides[axis as usize]);
            index = index.rem_euclid(strides[axis as usize]);
        }
        position
    }

    pub fn is_padding(&self, index: i64) -> bool {
        let outside = |(at, used): (i64, u64)| at >= used as i64;
        self.used != self.size
            && self.position(index).into_iter().zip(<[u64; 3]>::from(self.used)).any(outside)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_has_one_position_even_outside_the_buffer() {
        let rows = Shape::of_array(4, &[2, 3, 5]);
        assert_eq!(
            [0, 22, 31, -1].map(|i| rows.position(i)),
            [[0; 3], [2, 1, 1], [1, 0, 2], [4, 2, -1]]
        );
        let columns = Shape::new(4, Extent::new(5, 3, 1), Major::Column);
        assert_eq!([1, 3, 16].map(|i| columns.position(i)), [[0, 1, 0], [1, 0, 0], [5, 1, 0]]);
    }
}
