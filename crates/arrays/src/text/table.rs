//! The rows of numbers, each held to the columns of the first.

use super::labels::Label;
use super::layout::Layout;
use super::lines::Line;
use super::number::{EMPTY_CELL, Notation};
use super::separator::Separator;
use crate::ElementType;
use crate::error::{Problem, quoted};
use crate::store::Store;
use warplab_grid::counted;

pub struct Table {
    separator: Separator,
    notation: Notation,
    element: ElementType,
    first_line: u64,
    /// Which cells the first row fills. A spreadsheet's unused columns are empty in every row.
    filled: Vec<bool>,
    /// What the first row has in each column that labels the rows.
    labels: Vec<Label>,
    rows: u64,
    empty_rows: u64,
    /// The first line among the rows that is blank or a comment.
    first_gap: Option<u64>,
}

impl Table {
    /// `sample` starts with the first row of numbers.
    pub fn new(layout: &Layout, sample: &[Line], element: ElementType) -> Self {
        let separator = layout.separator;
        let mut notation = Notation::new(separator == Separator::Single(';'));
        for line in sample {
            separator
                .cells(&line.text)
                .skip(layout.labels.in_rows)
                .for_each(|cell| notation.learn(cell, line.number));
        }
        let first = || separator.cells(&sample[0].text);
        Self {
            separator,
            notation,
            element,
            first_line: sample[0].number,
            filled: first().map(|cell| !cell.is_empty()).collect(),
            labels: first().take(layout.labels.in_rows).map(Label::of).collect(),
            rows: 0,
            empty_rows: 0,
            first_gap: layout.gap_below_header,
        }
    }

    pub fn push_row(&mut self, line: &Line, store: &mut Store) -> Result<(), Problem> {
        // pandas writes a missing value of a lone column as "".
        if self.separator.cells(&line.text).all(str::is_empty) && line.text.trim() != "\"\"" {
            self.empty_rows += 1;
            return Ok(());
        }
        let expected = self.first_line + self.rows + self.empty_rows;
        self.first_gap = self.first_gap.or((line.number > expected).then_some(expected));
        let mut cells = 0;
        for (column, cell) in self.separator.cells(&line.text).enumerate() {
            cells += 1;
            let Some(&filled) = self.filled.get(column).or(cell.is_empty().then_some(&false))
            else {
                return Err(self.ragged(line));
            };
            let read = self.read_cell(cell, column, filled, line.number);
            if let Some(bits) =
                read.map_err(|cause| line.problem(format!("column {}: {cause}", column + 1)))?
            {
                store.push(&bits.to_le_bytes()[..self.element.size()])?;
            }
        }
        if self.filled.iter().skip(cells).any(|&filled| filled) {
            return Err(self.ragged(line));
        }
        self.rows += 1;
        Ok(())
    }

    /// The shape: one axis for a lone column, and otherwise rows and columns.
    pub fn finish(self, notices: &mut Vec<String>) -> Result<Vec<u64>, Problem> {
        let width = self.width();
        let last = self.filled.iter().rposition(|&filled| filled).unwrap_or(0);
        let gap = (0..last)
            .skip_while(|&column| !self.filled[column])
            .find(|&column| !self.filled[column]);
        match gap.map(|column| column + 1) {
            Some(column) if self.rows == 1 => {
                let cause = format!("column {column}: {EMPTY_CELL}");
                return Err(Problem::Line { line: self.first_line, cause });
            }
            Some(column) => notices.push(format!("skipped column {column}, which is empty")),
            None => {}
        }
        notices.extend(self.notation.notice());
        if self.empty_rows > 0 {
            notices.push(format!("skipped {}", counted(self.empty_rows, "empty row")));
        }
        if let (1, Some(line)) = (width, self.first_gap) {
            notices.push(format!(
                "skipped line {line}, which has no value; write nan for a missing one"
            ));
        }
        let columns =
            self.filled[self.labels.len()..].iter().filter(|&&filled| filled).count() as u64;
        Ok(if columns == 1 { vec![self.rows] } else { vec![self.rows, columns] })
    }

    /// The cell's bits, or `None` for a cell that holds no data.
    fn read_cell(
        &mut self,
        cell: &str,
        column: usize,
        filled: bool,
        line: u64,
    ) -> Result<Option<u64>, String> {
        match (cell.is_empty(), filled, self.labels.get(column)) {
            (true, false, _) => Ok(None),
            (_, true, Some(&first)) if first != Label::Fraction && first == Label::of(cell) => {
                Ok(None)
            }
            (_, true, Some(_)) => Err(format!(
                "it has no name, yet {} is no label, since labels are all whole numbers or all text; \
                 name the column if it is data, or remove it",
                quoted(cell)
            )),
            (true, true, None) => Err(EMPTY_CELL.into()),
            (false, false, _) => Err(format!(
                "it holds {}, but is empty on line {}; write a number there, or nan",
                quoted(cell),
                self.first_line
            )),
            (false, true, None) => self.element.parse(&self.notation.read(cell, line)?).map(Some),
        }
    }

    fn width(&self) -> u64 {
        self.filled.iter().filter(|&&filled| filled).count() as u64
    }

    fn ragged(&self, line: &Line) -> Problem {
        let found = self.separator.cells(&line.text).filter(|cell| !cell.is_empty()).count();
        line.problem(format!(
            "{} has {}, but line {} has {}; every row needs the same number",
            quoted(line.text.trim()),
            counted(found as u64, "value"),
            self.first_line,
            self.width()
        ))
    }
}
