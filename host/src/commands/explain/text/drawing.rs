//! A picture of a launch in plain characters: as numbers if they fit, else a mark for each thread.

use crate::render::text::{GOOD, NOTICE, Page, paint};
use warplab_grid::{Axis, Extent, Mapping, Placement, WARP_SIZE, grouped};

const MOST_COLUMNS: u64 = 100;
const MOST_ROWS: u64 = 48;
/// A longer row of blocks is drawn as its first and last, and those that matter between.
const MOST_BLOCKS: u64 = 12;
const WARP: u64 = WARP_SIZE as u64;

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Busy,
    Idle,
    /// An element beyond the grid.
    Unreached,
}

struct Canvas<'a> {
    mapping: &'a Mapping,
    chosen: Option<Extent>,
    /// The width of the largest offset, if offsets are drawn.
    digits: Option<usize>,
    /// The data and the grid together.
    span: Extent,
    block: Extent,
    lines: Vec<String>,
    drawn: Vec<Cell>,
}

/// Draws nothing if the launch is too large to see.
pub fn render(page: &mut Page, mapping: &Mapping, chosen: Option<&Placement>) {
    let (size, launch) = (mapping.size(), mapping.launch());
    let mut canvas = Canvas {
        mapping,
        chosen: chosen.map(|chosen| chosen.element),
        digits: None,
        span: Extent::from_fn(|axis| size[axis].max(launch.threads()[axis])),
        block: launch.block.into(),
        lines: Vec::new(),
        drawn: Vec::new(),
    };
    if mapping.axes().len() == 1 {
        canvas.draw_line()
    } else {
        canvas.draw_slices()
    }
    // Marks that are all alike would say nothing.
    if canvas.lines.is_empty()
        || canvas.digits.is_none() && canvas.drawn == [Cell::Busy] && mapping.elements() > 1024
    {
        return;
    }
    page.blank();
    page.heading(canvas.caption());
    for line in &canvas.lines {
        page.line(format!("  {line}").trim_end());
    }
    let legend = canvas.legend();
    if !legend.is_empty() {
        page.line(format_args!("  {legend}"));
    }
}

impl Canvas<'_> {
    /// A row for each block, and for each further pass of a grid-stride loop.
    fn draw_line(&mut self) {
        let (block, grid) = (self.block.x, u64::from(self.mapping.launch().grid.x));
        self.digits = self.digits_within(MOST_COLUMNS - 20, block);
        let rows = self.rows_to_draw();
        let label = |row: u64| match self.span.x > grid * block {
            true => format!("pass {}, block {}", grouped(row / grid), grouped(row % grid)),
            false => format!("block {}", grouped(row)),
        };
        let labels: Vec<_> = rows.iter().map(|&row| label(row)).collect();
        let width = labels.iter().map(String::len).max().unwrap_or(0);
        if let Some(digits) = self.digits {
            let threads: String = (0..block).map(|thread| format!("{thread:>digits$} ")).collect();
            self.lines.push(format!("{:width$}   {threads}", "thread"));
        }
        let per_line = if self.digits.is_some() { block } else { 2 * WARP };
        for (place, (&row, label)) in rows.iter().zip(&labels).enumerate() {
            if place > 0 && rows[place - 1] + 1 < row {
                self.lines.push("...".into());
            }
            for first in (0..block).step_by(per_line as usize) {
                let mut line = format!("{:width$} | ", if first == 0 { label } else { "" });
                for thread in first..block.min(first + per_line) {
                    line += if thread > first && thread % WARP == 0 && self.digits.is_none() {
                        " "
                    } else {
                        ""
                    };
                    line += &self.cell(Extent::new((row * block).saturating_add(thread), 0, 0));
                }
                self.lines.push(line);
            }
        }
    }

    fn rows_to_draw(&self) -> Vec<u64> {
        let (block, count) = (self.block.x, self.span.x.div_ceil(self.block.x));
        let lines_each = if self.digits.is_some() { 1 } else { block.div_ceil(2 * WARP) };
        if count.saturating_mul(lines_each) <= MOST_BLOCKS + 4 {
            return (0..count).collect();
        }
        let last_busy = self.mapping.size().x.saturating_sub(1) / block;
        let mut rows = vec![last_busy, self.chosen.map_or(last_busy, |chosen| chosen.x / block)];
        if lines_each == 1 {
            rows.extend([0, count - 1]);
        }
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    /// The plane of x and y with the blocks boxed, once for each z if there is room.
    fn draw_slices(&mut self) {
        let blocks = Extent::from_fn(|axis| self.span[axis].div_ceil(self.block[axis]));
        let rows = self.span.y.saturating_add(blocks.y).saturating_add(1);
        if self.span.x.saturating_add(blocks.x) >= MOST_COLUMNS || rows > MOST_ROWS {
            return;
        }
        self.digits =
            self.digits_within(MOST_COLUMNS - 2 * blocks.x.min(MOST_COLUMNS / 2), self.span.x);
        let only = self.chosen.map_or(0, |chosen| chosen.z);
        let slices = if rows.saturating_mul(self.span.z) <= MOST_ROWS {
            0..self.span.z
        } else {
            only..only + 1
        };
        for z in slices {
            if self.span.z > 1 {
                self.lines.push(format!(
                    "z = {z}, in block_idx.z {}",
                    z / self.block.z % u64::from(self.mapping.launch().grid.z)
                ));
            }
            for y in 0..self.span.y {
                if y % self.block.y == 0 {
                    self.rule();
                }
                self.row(y, z);
            }
            self.rule();
        }
    }

    fn row(&mut self, y: u64, z: u64) {
        let edge = if self.digits.is_some() { "| " } else { "|" };
        let mut line = String::new();
        for x in 0..self.span.x {
            line += if x % self.block.x == 0 { edge } else { "" };
            line += &self.cell(Extent::new(x, y, z));
        }
        self.lines.push(line + "|");
    }

    fn rule(&mut self) {
        let (cell, padding) = self.digits.map_or((1, 0), |digits| (digits + 1, 1));
        let firsts = (0..self.span.x).step_by(self.block.x as usize);
        let side = |first: u64| {
            "-".repeat(self.block.x.min(self.span.x - first) as usize * cell + padding) + "+"
        };
        self.lines.push(format!("+{}", firsts.map(side).collect::<String>()));
    }

    /// The width of a cell, if `cells` offsets fit in `columns`.
    fn digits_within(&self, columns: u64, cells: u64) -> Option<usize> {
        let last = self
            .mapping
            .offset(Extent::from_fn(|axis| self.mapping.size()[axis].saturating_sub(1)));
        let marked = self.chosen.is_some() || self.mapping.covered() != self.mapping.size();
        let digits = last.max(self.block.x.into()).to_string().len() + usize::from(marked);
        (cells * (digits as u64 + 1) <= columns).then_some(digits)
    }

    fn cell(&mut self, at: Extent) -> String {
        let within = |shape: Extent| Axis::ALL.iter().all(|&axis| at[axis] < shape[axis]);
        let cell = match (within(self.mapping.size()), within(self.mapping.launch().threads())) {
            (true, true) => Cell::Busy,
            (true, false) => Cell::Unreached,
            (false, true) => Cell::Idle,
            (false, false) => return " ".repeat(self.digits.map_or(1, |digits| digits + 1)),
        };
        if !self.drawn.contains(&cell) {
            self.drawn.push(cell);
        }
        let chosen = self.chosen == Some(at);
        let mark = if chosen { "@" } else { self.mark(cell) };
        let text = match (self.digits, cell) {
            (None, _) => mark.into(),
            (Some(digits), Cell::Idle) => format!("{mark:>digits$}"),
            (Some(digits), _) => {
                format!("{:>digits$}", format!("{mark}{}", self.mapping.offset(at)))
            }
        };
        let text = match cell {
            _ if chosen => paint(GOOD, text),
            Cell::Unreached => paint(NOTICE, text),
            _ => text,
        };
        text + if self.digits.is_some() { " " } else { "" }
    }

    fn mark(&self, cell: Cell) -> &'static str {
        match cell {
            Cell::Busy if self.digits.is_some() => "",
            Cell::Busy => "#",
            Cell::Idle => ".",
            Cell::Unreached => "~",
        }
    }

    fn caption(&self) -> &'static str {
        match (self.mapping.axes().len(), self.digits) {
            (1, Some(_)) => "The element that each thread takes",
            (1, None) => "The threads of each block, in warps of 32",
            (_, Some(_)) => {
                "The offset that each thread takes; x runs across, y runs down, and a box is a block"
            }
            (_, None) => "The threads; x runs across, y runs down, and a box is a block",
        }
    }

    fn legend(&self) -> String {
        let meanings = [
            (Cell::Busy, "has an element"),
            (Cell::Idle, "idle"),
            (Cell::Unreached, "only a grid-stride loop reaches it"),
        ];
        let drawn = meanings
            .into_iter()
            .filter(|&(cell, _)| self.drawn.contains(&cell) && !self.mark(cell).is_empty());
        let keys = drawn.map(|(cell, meaning)| format!("{} {meaning}", self.mark(cell)));
        keys.chain(self.chosen.map(|_| "@ chosen".into())).collect::<Vec<_>>().join("    ")
    }
}
