//! A warp's access as runs of evenly spaced lanes. Most accesses are one run, so the checks do their
//! work once per warp, not once per thread.

use crate::alu::lanes::{Mask, Row, ones};
use crate::analysis::loads::Load;
use crate::observe::Access;
use std::ops::Range;

/// Shadow state is kept per line of this many bytes: one bit of a `u128` for each.
pub(super) const LINE_BYTES: u64 = 128;

/// Neighbouring lanes that touch one line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Run {
    /// Counted in the buffer, or in the block's whole shared memory.
    pub line: u64,
    pub first_lane: u32,
    pub shape: Shape,
    /// `shape.bytes()`
    pub bytes: u128,
}

/// Where in its line each lane of a run is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Shape {
    pub count: u8,
    pub offset: u8,
    /// 0 if all lanes touch the same bytes; otherwise at least `width`.
    pub stride: u8,
    pub width: u8,
}

impl Shape {
    /// The bytes of the line that the run's `index`-th lane touches.
    pub fn span(self, index: u32) -> Range<u32> {
        let start = u32::from(self.offset) + index * u32::from(self.stride);
        start..start + u32::from(self.width)
    }

    #[inline]
    pub fn bytes(self) -> u128 {
        let count = u32::from(self.count);
        if self.stride <= self.width {
            return bits(self.offset.into()..self.span(count - 1).end);
        }
        (0..count).fold(0, |bytes, index| bytes | bits(self.span(index)))
    }

    /// The lanes of the run, counted from its first, that touch any of `span`.
    pub fn touching(self, span: Range<u32>) -> Range<u32> {
        let (first, count) = (self.span(0), u32::from(self.count));
        if span.end <= first.start {
            return 0..0;
        }
        match u32::from(self.stride) {
            0 if span.start < first.end => 0..count,
            0 => 0..0,
            stride => {
                let from = (span.start + 1).saturating_sub(first.end).div_ceil(stride);
                from..(span.end - first.start).div_ceil(stride).min(count)
            }
        }
    }
}

/// Ones at `range`, which is not empty.
#[inline]
pub(super) fn bits(range: Range<u32>) -> u128 {
    (u128::MAX >> (128 - (range.end - range.start))) << range.start
}

/// Where the lanes of an access are: each at its address less `origin`.
pub(super) struct Lanes<'a> {
    pub lanes: Mask,
    pub addresses: &'a Row,
    pub origin: u64,
    pub width: u8,
    pub consecutive: bool,
}

impl<'a> From<&Access<'a>> for Lanes<'a> {
    #[inline]
    fn from(&Access { at, addresses, region, width, consecutive, .. }: &Access<'a>) -> Self {
        let origin = region.base.wrapping_sub(region.start);
        Self { lanes: at.lanes, addresses, origin, width: width as u8, consecutive }
    }
}

#[inline(always)]
pub(super) fn split(access: Lanes, load: Load, runs: &mut Vec<Run>) {
    runs.clear();
    let (width, mut left) = (access.width, access.lanes);
    while left != 0 {
        let first_lane = left.trailing_zeros();
        let position = access.addresses[first_lane as usize].wrapping_sub(access.origin);
        let offset = (position % LINE_BYTES) as u8;
        let room = LINE_BYTES - u64::from(offset);
        let neighbours = (left >> first_lane).trailing_ones();
        let (count, stride) = if access.consecutive {
            (neighbours.min(room as u32 >> width.trailing_zeros()), width)
        } else {
            evenly_spaced(&access.addresses[first_lane as usize..][..neighbours as usize], room)
        };
        let shape = Shape { count: count as u8, offset, stride, width };
        runs.push(Run { line: position / LINE_BYTES, first_lane, shape, bytes: shape.bytes() });
        left &= !((u32::MAX >> (32 - count)) << first_lane);
    }
    if load.unused != 0 {
        leave_out(runs, load.unused, load.elements);
    }
}

/// Replaces each run of a vector's lanes by one for each of its `elements` that is not `unused`.
#[cold]
fn leave_out(runs: &mut Vec<Run>, unused: u8, elements: u8) {
    for run in std::mem::take(runs) {
        let width = run.shape.width / elements;
        runs.extend((0..elements).filter(|element| unused >> element & 1 == 0).map(|element| {
            let shape = Shape { offset: run.shape.offset + element * width, width, ..run.shape };
            Run { shape, bytes: shape.bytes(), ..run }
        }));
    }
}

/// How many of `addresses` rise evenly within `room` bytes of the first, and their stride.
fn evenly_spaced(addresses: &[u64], room: u64) -> (u32, u8) {
    let first = addresses[0];
    let Some(stride) = addresses.get(1).map(|next| next.wrapping_sub(first)).filter(|&s| s < room)
    else {
        return (1, 0);
    };
    let expected = (0..).map(|index| index * stride).take_while(|&distance| distance < room);
    let even = addresses.iter().zip(expected).take_while(|&(at, distance)| *at == first + distance);
    (even.count() as u32, stride as u8)
}

impl Run {
    /// The warp's lanes, among this run's, that touch any of `bytes`.
    pub fn lanes_touching(&self, bytes: u128) -> u32 {
        let all = u32::MAX >> (32 - self.shape.count);
        let touching = ones(all).filter(|&index| bits(self.shape.span(index)) & bytes != 0);
        touching.fold(0, |lanes, index| lanes | 1 << (self.first_lane + index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn touching_agrees_with_comparing_each_lane() {
        for (count, offset, stride, width) in
            [(32, 0, 4, 4), (5, 8, 24, 8), (7, 12, 0, 4), (1, 127, 0, 1), (8, 0, 16, 16)]
        {
            let shape = Shape { count, offset, stride, width };
            for size in [1, 2, 4, 8, 16] {
                for span in (0..128).step_by(size).map(|start| start..start + size as u32) {
                    let overlaps = |&index: &u32| bits(shape.span(index)) & bits(span.clone()) != 0;
                    let expected: Vec<u32> = (0..count.into()).filter(overlaps).collect();
                    assert_eq!(shape.touching(span.clone()).collect::<Vec<_>>(), expected);
                    assert_eq!(shape.bytes() & bits(span) != 0, !expected.is_empty());
                }
            }
        }
    }
}
