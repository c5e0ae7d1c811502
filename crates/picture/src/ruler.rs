//! One axis of a drawing. A long one shows only the stretches that matter, with gaps between them.

use std::collections::BTreeSet;
use std::ops::Range;

/// The pixels that stand for a stretch that is left out.
pub const GAP: i32 = 14;
/// So few positions are drawn rather than left out.
const BRIDGED: i64 = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Ruler {
    /// Rising, and apart from each other.
    pub stretches: Vec<Range<i64>>,
}

impl Ruler {
    /// All of `0..length` if that is not much over `most`, and otherwise its ends. Then as many of
    /// `wanted`, in order, as there is room for.
    pub fn new(length: i64, wanted: impl Iterator<Item = i64>, most: usize) -> Self {
        let whole = length <= (most + most / 8) as i64;
        let mut shown: BTreeSet<i64> =
            if whole { (0..length).collect() } else { [0, length - 1].into() };
        let room = most.max(shown.len() + most / 2);
        // A position on its own costs a gap too.
        let mut used = shown.len();
        for position in wanted {
            if used >= room {
                break;
            }
            if shown.insert(position) {
                let alone = !shown.contains(&(position - 1)) && !shown.contains(&(position + 1));
                used += if alone { 3 } else { 1 };
            }
        }
        let mut stretches: Vec<Range<i64>> = Vec::new();
        for position in shown {
            match stretches.last_mut() {
                Some(last) if position - last.end <= BRIDGED => last.end = position + 1,
                _ => stretches.push(position..position + 1),
            }
        }
        Self { stretches }
    }

    pub fn count(&self) -> i32 {
        self.stretches.iter().map(|stretch| (stretch.end - stretch.start) as i32).sum()
    }

    /// Each position that is shown, and its distance in pixels from the first.
    pub fn places(&self, cell: i32) -> impl Iterator<Item = (i64, i32)> {
        let positions = self.stretches.iter().zip(0..);
        let positions =
            positions.flat_map(|(stretch, gaps)| stretch.clone().map(move |at| (at, gaps)));
        positions.zip(0..).map(move |((at, gaps), cells)| (at, cells * cell + gaps * GAP))
    }

    pub fn pixels(&self, cell: i32) -> i32 {
        self.places(cell).last().map_or(0, |(_, place)| place + cell)
    }

    /// The middle of each gap.
    pub fn gaps(&self, cell: i32) -> impl Iterator<Item = i32> {
        self.places(cell)
            .skip(1)
            .filter(|&(at, _)| self.starts_at(at))
            .map(|(_, place)| place - GAP / 2)
    }

    /// The positions to label, at least `apart` pixels from each other: the starts of the
    /// stretches, then their ends, then round numbers.
    pub fn ticks(&self, cell: i32, apart: i32) -> Vec<(i64, i32)> {
        let step = i64::from((apart as u32).div_ceil(cell as u32).next_power_of_two());
        let ends_at = |at: i64| self.stretches.iter().any(|stretch| stretch.end - 1 == at);
        let kinds: [&dyn Fn(i64) -> bool; 3] =
            [&|at| self.starts_at(at), &ends_at, &|at| at % step == 0];
        let mut ticks: Vec<(i64, i32)> = Vec::new();
        for is_of_kind in kinds {
            for (at, place) in self.places(cell).filter(|&(at, _)| is_of_kind(at)) {
                if ticks.iter().all(|&(_, other)| (other - place).abs() >= apart) {
                    ticks.push((at, place));
                }
            }
        }
        ticks
    }

    fn starts_at(&self, at: i64) -> bool {
        self.stretches.iter().any(|stretch| stretch.start == at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_axis_keeps_its_ends_and_what_is_wanted() {
        let ruler = Ruler::new(1000, [500, 501, 503, 1004].into_iter(), 64);
        assert_eq!(ruler.stretches, [0..1, 500..504, 999..1000, 1004..1005]);
        assert_eq!(ruler.places(10).nth(1), Some((500, 10 + GAP)));
        assert!(Ruler::new(1 << 40, (0..).step_by(1000), 64).count() <= 64);
    }
}
