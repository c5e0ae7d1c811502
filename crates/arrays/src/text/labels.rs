//! The index of pandas and the row names of R: columns that label the rows, and hold no data.
//!
//! The header shows them, by giving them no name. Where a line could as well be a title or a row
//! with a value missing, the file is refused. `docs/data-files.md` has the rules for users.

use super::lines::Line;
use super::number::{is_number, stands_for_a_value};
use super::separator::Separator;
use crate::error::{Problem, quoted};
use std::collections::HashSet;

/// What a cell of such a column holds. Each column keeps to the kind in its first row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Label {
    Empty,
    Whole,
    Fraction,
    Text,
}

impl Label {
    pub fn of(cell: &str) -> Self {
        match cell {
            "" => Self::Empty,
            _ if cell.parse::<i64>().is_ok() => Self::Whole,
            _ if is_number(cell) => Self::Fraction,
            _ => Self::Text,
        }
    }
}

/// How many cells come before the data, in each row and in the header.
#[derive(Clone, Copy, Default)]
pub struct Labels {
    pub in_rows: usize,
    pub in_header: usize,
}

/// A line that may be a header, and the sampled lines below it, of which there is at least one.
pub struct Heading<'a> {
    pub separator: Separator,
    pub line: &'a Line,
    pub rows: &'a [Line],
}

impl Heading<'_> {
    /// The labels, if this is the header of rows that have some. `above` is the line before it.
    pub fn labels(&self, above: Option<&Line>) -> Result<Option<Labels>, Problem> {
        let unnamed = self.cells(self.line).take_while(|cell| is_no_name(cell)).count();
        let labels = Labels { in_rows: unnamed.max(1), in_header: unnamed };
        let first = &self.rows[0];
        let values = self.filled(first, labels.in_rows).count();
        if values == 0
            || !self.filled(first, labels.in_rows).all(is_number)
            || self.cells(first).take(labels.in_rows).all(str::is_empty)
            || self.filled(self.line, unnamed).count() < values
        {
            return Ok(None);
        }
        let is_text = |cell| Label::of(cell) == Label::Text;
        let has_text = self.first_column().all(is_text);
        if !has_text && self.first_column().take(1).any(is_text) {
            return Ok(None);
        }
        if unnamed == 0 {
            let named = has_text && !self.first_column().any(stands_for_a_value);
            let labelled = self.is_a_name_short() && (named || self.is_quoted_as_r_does());
            return Ok(labelled.then_some(labels));
        }
        if !has_text && self.could_be_a_row(above) {
            return Err(self.line.problem(
                "column 1 is empty, so this could be a header or a row with a value missing; \
                 write `Unnamed: 0` there if the column labels the rows, or a number or nan"
                    .into(),
            ));
        }
        Ok(Some(labels))
    }

    /// For a line that shows no labels: a title, or the header of row numbers that nothing marks?
    /// Refuses where the first column looks like those, and gives a notice where it only might be.
    pub fn rule_out_row_numbers(&self) -> Result<Option<String>, Problem> {
        if self.cells(self.line).any(|cell| cell == "Unnamed:") {
            return Err(self.line.problem(
                "pandas's `Unnamed:` heads row numbers, but spaces do not show which column; \
                 save the table with `to_csv`"
                    .into(),
            ));
        }
        let mut seen = HashSet::new();
        if !self.is_a_name_short()
            || self.rows[0].number != self.line.number + 1
            || !self.first_column().all(|cell| cell.parse::<u64>().is_ok_and(|n| seen.insert(n)))
        {
            return Ok(None);
        }
        let mut rest = self.rows.iter().flat_map(|row| self.filled(row, 1));
        let stands_out = seen.len() > 1 && rest.any(|cell| Label::of(cell) == Label::Fraction);
        let is_parted = self.separator == Separator::Blanks || self.cells(self.line).count() > 1;
        let to_skip = match self.separator {
            Separator::Blanks => "`\"\" `".into(),
            Separator::Single('\t') => "a tab".into(),
            Separator::Single(separator) => format!("`{separator}`"),
        };
        if is_parted && (self.counts_the_rows(0) || self.counts_the_rows(1) || stands_out) {
            return Err(self.line.problem(format!(
                "{} could be a title, or a header that leaves a column of row numbers unnamed; \
                 start the line with # to read column 1, or with {to_skip} to skip it",
                quoted(self.line.text.trim())
            )));
        }
        Ok(Some(format!(
            "column 1 is read as data; if it numbers the rows, start line {} with {to_skip}",
            self.line.number
        )))
    }

    fn cells<'l>(&self, line: &'l Line) -> impl Iterator<Item = &'l str> + use<'l> {
        self.separator.cells(&line.text)
    }

    fn filled<'l>(&self, line: &'l Line, skip: usize) -> impl Iterator<Item = &'l str> + use<'l> {
        self.cells(line).skip(skip).filter(|cell| !cell.is_empty())
    }

    fn first_column(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().filter_map(|row| self.cells(row).next()).filter(|cell| !cell.is_empty())
    }

    /// Whether the first column counts up from `start`. One row shows nothing.
    fn counts_the_rows(&self, start: u64) -> bool {
        self.first_column().nth(1).is_some() && counts_from(start, self.first_column())
    }

    fn is_a_name_short(&self) -> bool {
        let (names, row) = (self.cells(self.line).count(), &self.rows[0]);
        names + 1 == self.cells(row).count()
            && names == self.filled(self.line, 0).count()
            && names + 1 == self.filled(row, 0).count()
            && !self.cells(self.line).all(is_number)
    }

    /// `write.table` quotes the names of columns and rows, and no number.
    fn is_quoted_as_r_does(&self) -> bool {
        let starts = |line: &Line| line.text.trim_start().starts_with('"');
        starts(self.line)
            && self.rows.iter().all(|row| starts(row) && !row.text.trim_end().ends_with('"'))
    }

    /// Whether a line that starts with an empty cell may be data, with its first value missing.
    fn could_be_a_row(&self, above: Option<&Line>) -> bool {
        let names = || self.filled(self.line, 0);
        let is_year = |name: &str| name.parse().is_ok_and(|year| (1900..=2100).contains(&year));
        let mostly_values =
            2 * names().filter(|name| stands_for_a_value(name)).count() > names().count();
        let is_headed =
            above.is_some_and(|line| self.filled(line, 0).count() == names().count() + 1);
        let is_header = counts_from(0, names())
            || names().all(is_year)
            || self.counts_the_rows(0) && names().all(|name| Label::of(name) != Label::Fraction);
        mostly_values && !names().any(is_no_name) && (is_headed || !is_header)
    }
}

/// An empty name, or what pandas and readr put for one when they read it and write it again.
fn is_no_name(cell: &str) -> bool {
    let cell = cell.to_ascii_lowercase();
    let place = cell.strip_prefix("unnamed: ").or(cell.strip_prefix("..."));
    cell.is_empty() || place.is_some_and(is_number)
}

/// Whether the cells are `start`, the next number, and so on.
pub fn counts_from<'a>(start: u64, cells: impl Iterator<Item = &'a str>) -> bool {
    cells.zip(start..).all(|(cell, number)| cell == number.to_string())
}
