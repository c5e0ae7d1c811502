//! Threads and lanes, in numbers and in words.

use std::fmt::Write;
use warplab_grid::Dim3;
use warplab_sim::alu::lanes::{LANES, Mask, lanes_of};

const TABLE_WIDTH: usize = 110;
pub const INACTIVE: &str = "-";

/// A position's place in index order, x fastest.
pub fn number(position: Dim3, shape: Dim3) -> u32 {
    position.x + shape.x * (position.y + shape.y * position.z)
}

pub fn position(number: u32, shape: Dim3) -> Dim3 {
    Dim3::new(number % shape.x, number / shape.x % shape.y, number / shape.x / shape.y)
}

/// `5`, `5,1` or `5,1,2`, as it is typed.
pub fn typed(Dim3 { x, y, z }: Dim3) -> String {
    match (y, z) {
        (0, 0) => x.to_string(),
        (_, 0) => format!("{x},{y}"),
        _ => format!("{x},{y},{z}"),
    }
}

/// `lane 3` or `lanes 0-15, 31`.
pub fn described(mask: Mask) -> String {
    let lanes: Vec<_> = lanes_of(mask).collect();
    let runs = lanes.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let noun = if lanes.len() == 1 { "lane" } else { "lanes" };
    format!("{noun} {}", runs.collect::<Vec<_>>().join(", "))
}

/// A column for each lane and a row for each name, folded to fit a terminal. A fold with no active
/// lane is left out.
pub fn table(rows: &[(&str, Vec<String>)]) -> String {
    let header = ("lane", (0..LANES).map(|lane| lane.to_string()).collect());
    let rows = || std::iter::once(&header).chain(rows);
    let margin = rows().map(|row| row.0.chars().count()).max().unwrap_or(0);
    let width = rows().flat_map(|row| &row.1).map(|cell| cell.chars().count()).max().unwrap_or(0);
    let fits = |&count: &usize| margin + count * (width + 1) <= TABLE_WIDTH;
    let count = [32, 16, 8, 4, 2].into_iter().find(fits).unwrap_or(1);
    let mut text = String::new();
    let is_active = |&first: &usize| {
        rows().skip(1).flat_map(|row| &row.1[first..][..count]).any(|cell| cell != INACTIVE)
    };
    for first in (0..LANES).step_by(count).filter(is_active) {
        for (name, cells) in rows() {
            let _ = write!(text, "  {name:margin$}");
            cells[first..][..count].iter().for_each(|cell| _ = write!(text, " {cell:>width$}"));
            text += "\n";
        }
    }
    text
}
