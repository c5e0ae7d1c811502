//! The parts of an output that no thread of the whole launch wrote.

use crate::scene::Array;
use std::ops::Range;
use warplab_grid::{Axis, counted, grouped};
use warplab_sim::trace::Coverage;

/// The elements shown on each side of the first that was left out.
const AROUND: i64 = 12;

/// How much it is, in words.
pub fn warning(array: &Array) -> Option<String> {
    let coverage = array.coverage?;
    let (shape, bytes) = (array.shape, array.shape.element_bytes);
    let elements = shape.used.count()?;
    let missing =
        elements.saturating_sub(coverage.written.count(0..shape.count() * bytes).div_ceil(bytes));
    if missing == 0 || !array.is_output {
        return None;
    }
    let mut text =
        format!("{} of {} never written", grouped(missing), counted(elements, "element"));
    if shape.rank() == 2 {
        let [along, across] = shape.axes_in_memory()[..] else { return None };
        let (length, lines) = (shape.size[along] * bytes, shape.size[across]);
        let is_empty = |line: &u64| coverage.written.count(line * length..(line + 1) * length) == 0;
        let empty = (0..lines).filter(is_empty).count() as u64;
        if empty > 0 {
            let noun = if along == Axis::X { "row" } else { "column" };
            text += &format!(": {} of {}", grouped(empty), counted(lines, noun));
            text += if empty * shape.used[along] < missing { ", and parts of others" } else { "" };
        }
    }
    Some(text + ".")
}

/// The elements round the place where the writing first stops, which a cropped array must keep.
pub fn edge(array: &Array) -> Range<i64> {
    let (len, bytes) = (array.shape.count(), array.shape.element_bytes);
    let is_missed = |coverage: &Coverage, index: u64| {
        coverage.written.count(index * bytes..(index + 1) * bytes) == 0
            && !array.shape.is_padding(index as i64)
    };
    let is_partial =
        |it: &&Coverage| array.is_output && it.written.count(0..len * bytes) < len * bytes;
    let partial = array.coverage.filter(is_partial);
    let first = partial.and_then(|coverage| (0..len).find(|&index| is_missed(coverage, index)));
    first.map_or(0..0, |at| (at as i64 - AROUND).max(0)..(at as i64 + AROUND).min(len as i64))
}
