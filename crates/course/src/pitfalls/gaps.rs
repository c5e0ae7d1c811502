//! The parts of an output that no thread wrote.

use serde::Serialize;
use warplab_grid::{Extent, GridSlip, Launch};

#[derive(Debug, PartialEq, Serialize)]
pub struct Gaps {
    pub count: u64,
    /// What `runs` count: whole rows or columns where the gaps are just those.
    pub unit: Unit,
    /// Each with its first and its last.
    pub runs: Vec<[u64; 2]>,
    /// The well-known mistake that gives this grid, if there is one.
    pub slip: Option<GridSlip>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Element,
    Row,
    Column,
}

impl Gaps {
    /// `unwritten` goes through a row-major output of `size`.
    pub fn find(
        unwritten: impl Iterator<Item = bool>,
        size: Extent,
        launch: Launch,
    ) -> Option<Self> {
        let elements: Vec<u64> =
            (0..).zip(unwritten).filter(|&(_, gap)| gap).map(|(i, _)| i).collect();
        if elements.is_empty() {
            return None;
        }
        let count = elements.len() as u64;
        let lines = |line_of: fn(u64, u64) -> u64| {
            let mut lines: Vec<u64> = elements.iter().map(|&i| line_of(i, size.x)).collect();
            lines.sort_unstable();
            lines.dedup();
            lines
        };
        let (rows, columns) = (lines(|i, width| i / width), lines(|i, width| i % width));
        let (unit, places) = match size.y {
            2.. if rows.len() as u64 * size.x == count => (Unit::Row, rows),
            2.. if columns.len() as u64 * size.y == count => (Unit::Column, columns),
            _ => (Unit::Element, elements),
        };
        let runs =
            places.chunk_by(|a, b| a + 1 == *b).map(|run| [run[0], run[run.len() - 1]]).collect();

        Some(Self { count, unit, runs, slip: GridSlip::of(size, launch) })
    }
}
