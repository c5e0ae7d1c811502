//! The pieces of a terminal report. Colour only repeats what the words say, and is dropped for
//! pipes and `NO_COLOR`.

use anstyle::{AnsiColor, Style};
use std::fmt::{Display, Write};
use unicode_width::UnicodeWidthStr;
pub use warplab_grid::plain;
use warplab_grid::{Extent, counted, grouped};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTICE: Style = AnsiColor::Yellow.on_default().bold();
pub const STRONG: Style = Style::new().bold();

const LABEL_WIDTH: usize = 10;

#[derive(Default)]
pub struct Page {
    text: String,
}

impl Page {
    pub fn line(&mut self, line: impl Display) {
        let _ = writeln!(self.text, "{line}");
    }

    pub fn blank(&mut self) {
        self.line("");
    }

    pub fn heading(&mut self, heading: impl Display) {
        self.line(paint(STRONG, heading));
    }

    /// A label and its value, whose further lines align with the first.
    pub fn field(&mut self, label: &str, value: impl Display) {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        for (label, line) in labels.zip(value.to_string().lines()) {
            self.line(format_args!("  {label:LABEL_WIDTH$} {line}"));
        }
    }

    /// Columns under a header row. The first `left` of them align left, the rest right, as numbers do.
    pub fn table(&mut self, header: &[&str], rows: &[Vec<String>], left: usize) {
        let header: Vec<String> = header.iter().map(|title| paint(STRONG, title)).collect();
        let rows: Vec<&Vec<String>> = std::iter::once(&header).chain(rows).collect();
        let width = |cell: &str| anstream::adapter::strip_str(cell).to_string().width();
        let widest = |column| {
            rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| width(cell)).max()
        };
        let widths: Vec<usize> = (0..header.len()).filter_map(widest).collect();
        for row in &rows {
            let mut line = String::new();
            for (column, (cell, widest)) in row.iter().zip(&widths).enumerate() {
                let gap = " ".repeat(widest - width(cell));
                line += &if column < left {
                    format!("  {cell}{gap}")
                } else {
                    format!("  {gap}{cell}")
                };
            }
            self.line(line.trim_end());
        }
    }

    pub fn into_text(self) -> String {
        self.text
    }
}

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Prose broken at spaces into lines of at most `width` columns.
pub fn wrapped(prose: &str, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in prose.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= width => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines.join("\n")
}

/// `512 B`, `48 KiB`, `3.8 MiB`.
pub fn bytes(count: impl Into<u128>) -> String {
    let count = count.into();
    let units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
    let power = (count.max(1).ilog(1024) as usize).min(units.len() - 1);
    let unit = 1u128 << (10 * power);
    if count % unit == 0 {
        format!("{} {}", grouped(count / unit), units[power])
    } else {
        format!("{:.1} {}", count as f64 / unit as f64, units[power])
    }
}

/// `3.71 µs`, `504.2 µs`, `8.05 ms`.
pub fn microseconds(time: f64) -> String {
    match time {
        ..100.0 => format!("{time:.2} µs"),
        ..1e3 => format!("{time:.1} µs"),
        ..1e6 => format!("{:.3} ms", time / 1e3),
        _ => format!("{:.3} s", time / 1e6),
    }
}

/// `1,000 elements` or `160x20 elements`.
pub fn amount(shape: Extent, noun: &str) -> String {
    if shape == Extent::line(shape.x) { counted(shape.x, noun) } else { format!("{shape} {noun}s") }
}

/// A share from 0 to 1.
pub fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

pub fn bandwidth(gigabytes_per_second: f64) -> String {
    match gigabytes_per_second {
        ..10.0 => format!("{gigabytes_per_second:.3} GB/s"),
        _ => format!("{} GB/s", grouped(gigabytes_per_second.round() as u64)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_the_largest_unit_that_fits() {
        assert_eq!(
            [0u64, 1023, 49_152, 4_000_000].map(bytes),
            ["0 B", "1,023 B", "48 KiB", "3.8 MiB"]
        );
    }

    #[test]
    fn a_table_aligns_wide_characters() {
        let mut page = Page::default();
        page.table(&["name", "n"], &[vec!["山田".into(), "1".into()]], 1);
        assert!(page.into_text().ends_with("\n  山田  1\n"));
    }

    #[test]
    fn a_table_aligns_whatever_the_colour() {
        let mut page = Page::default();
        page.table(&["name", "n"], &[vec![paint(GOOD, "a"), "100".into()]], 1);
        assert_eq!(
            anstream::adapter::strip_str(&page.into_text()).to_string(),
            "  name    n\n  a     100\n"
        );
    }
}
