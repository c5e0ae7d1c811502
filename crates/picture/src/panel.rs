//! The parts that both kinds of picture are arranged from.

use crate::ink::{self, Mark};
use crate::lattice::Sheet;
use crate::markup::Drawing;

/// What the cells of a panel try to fit in.
pub const PANEL_WIDTH: i32 = 400;

pub struct Panel {
    pub title: String,
    pub caption: String,
    pub warning: Option<String>,
    pub marks: Vec<Mark>,
    pub sheet: Sheet,
}

pub struct Panels {
    pub grid: Panel,
    pub threads: Panel,
    pub arrays: Vec<Panel>,
}

impl Panels {
    pub fn legend(&self) -> Vec<(Drawing, &'static str)> {
        let all = || [&self.grid, &self.threads].into_iter().chain(&self.arrays);
        let svg: String = all().map(|panel| panel.sheet.drawing.body.as_str()).collect();
        let marks: Vec<Mark> = all().flat_map(|panel| panel.marks.iter().copied()).collect();
        ink::legend(&svg, &marks)
    }
}
