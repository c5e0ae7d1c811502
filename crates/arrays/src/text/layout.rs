//! Where the table lies in a text file, judged from its first lines.

use super::labels::{Heading, Labels, counts_from};
use super::lines::Line;
use super::number::{EMPTY_CELL, is_number, not_a_number, proven_mark, stands_for_a_value};
use super::separator::Separator;
use crate::error::{Problem, quoted};
use warplab_grid::counted;

pub struct Layout {
    pub separator: Separator,
    /// Lines of the sample that come before the first row of numbers.
    pub preamble: usize,
    pub labels: Labels,
    /// A skipped line that parts the header from the first row, and may be a missing value.
    pub gap_below_header: Option<u64>,
    pub notices: Vec<String>,
}

impl Layout {
    /// `sample` is not empty.
    pub fn find(sample: &[Line]) -> Result<Self, Problem> {
        let declared = Separator::declared(&sample[0]);
        let start = usize::from(declared.is_some());
        let separator = declared.unwrap_or_else(|| Separator::detect(sample));
        let mut layout = Self {
            separator,
            preamble: start,
            labels: Labels::default(),
            gap_below_header: None,
            notices: Vec::new(),
        };

        let first_row = sample.iter().position(|line| layout.is_row(line));
        let labelled = layout.find_labels(sample, first_row.unwrap_or(sample.len()))?;
        let is_labelled = labelled.is_some();
        layout.preamble =
            labelled.or(first_row).ok_or_else(|| layout.no_numbers(&sample[start..]))?;
        let (titles, rows) = (&sample[start..layout.preamble], &sample[layout.preamble..]);
        layout.skip_titles(titles, &rows[0])?;
        if let Some(header) = titles.last() {
            layout.check_named_columns(header, &rows[0])?;
            layout.gap_below_header = Some(header.number + 1).filter(|&line| line < rows[0].number);
        }
        if declared.is_none() && !is_labelled {
            layout.rule_out_one_column(titles.last(), rows)?;
        }
        if let (Some(line), false) = (titles.last(), is_labelled) {
            layout.notices.extend(Heading { separator, line, rows }.rule_out_row_numbers()?);
        }
        if titles.is_empty() && has_quoted_row_numbers(separator, rows) {
            return Err(rows[0].problem(
                "column 1 is quoted and counts the rows, as R's row names do; \
                 save the table with `row.names = FALSE`, or without the quotes if it is data"
                    .into(),
            ));
        }
        if let ([], [first, second, ..]) = (titles, rows)
            && counts_from(0, separator.cells(&first.text))
            && second.text.contains('.')
        {
            layout.notices.push(format!(
                "line {} is read as data; delete it if it only numbers the columns",
                first.number
            ));
        }
        Ok(layout)
    }

    fn filled<'a>(&self, line: &'a Line) -> impl Iterator<Item = &'a str> {
        self.separator.cells(&line.text).filter(|cell| !cell.is_empty())
    }

    fn is_row(&self, line: &Line) -> bool {
        self.filled(line).next().is_some() && self.filled(line).all(is_number)
    }

    /// Where labelled rows start, if a line up to `last` heads some. That line may be all numbers.
    fn find_labels(&mut self, sample: &[Line], last: usize) -> Result<Option<usize>, Problem> {
        for below in self.preamble + 1..sample.len().min(last + 2) {
            let (line, rows) = (&sample[below - 1], &sample[below..]);
            let heading = Heading { separator: self.separator, line, rows };
            if let Some(labels) = heading.labels(sample[self.preamble..below - 1].last())? {
                self.labels = labels;
                return Ok(Some(below));
            }
        }
        Ok(None)
    }

    /// Skips titles and headers, but never a line that may be a row of data with a fault in it.
    fn skip_titles(&mut self, titles: &[Line], first_row: &Line) -> Result<(), Problem> {
        let width = self.filled(first_row).count();
        // A header that shows labels has been told from a row already.
        for line in &titles[..titles.len() - usize::from(self.labels.in_rows > 0)] {
            if is_a_factor(&line.text) {
                return Err(line.problem(format!(
                    "{} scales the numbers below it, which are rounded for display; \
                     save the values themselves, as MATLAB's `writematrix` does",
                    quoted(line.text.trim())
                )));
            }
            if line.text.starts_with("%%MatrixMarket") {
                return Err(line.problem(
                    "a Matrix Market file is no table; read it with `scipy.io.mmread`, and save .npy"
                        .into(),
                ));
            }
            // pandas writes a missing value of a lone column as "".
            if width == 1 && line.text.trim() == "\"\"" {
                return Err(line.problem(format!("column 1: {EMPTY_CELL}")));
            }
            let cells = self.filled(line).count();
            let values = self.filled(line).filter(|cell| stands_for_a_value(cell)).count();
            let numbers = self.filled(line).filter(|cell| is_number(cell)).count();
            // In a lone column, `about 1.5` is one spoilt value rather than two words.
            let spoilt = width == 1
                && cells == 2
                && self.filled(line).any(|cell| proven_mark(cell).is_some());
            let may_be_data =
                spoilt || cells == width && 2 * values >= cells || 2 * numbers > cells;
            let advice = "correct it, or start the line with # if it is not data";
            if may_be_data && let Some(problem) = self.first_fault(line, advice) {
                return Err(problem);
            }
        }
        // The lines nearest the data are the likeliest to have been meant as data.
        let (far, near) = titles.split_at(titles.len().saturating_sub(3));
        if !far.is_empty() {
            self.notices.push(format!("skipped {} of title", counted(far.len() as u64, "line")));
        }
        for Line { number, text } in near {
            let text = quoted(text.trim());
            self.notices.push(format!("skipped line {number} ({text}) as a title or header"));
        }
        let labels = self.separator.cells(&first_row.text).take(self.labels.in_rows);
        for (column, _) in (1..).zip(labels).filter(|(_, cell)| !cell.is_empty()) {
            self.notices
                .push(format!("skipped column {column}, which has no name and labels the rows"));
        }
        Ok(())
    }

    /// An empty column is dropped as unused, unless the header shows that it was meant to be filled.
    fn check_named_columns(&self, header: &Line, row: &Line) -> Result<(), Problem> {
        let Labels { in_rows, in_header } = self.labels;
        let names = || self.separator.cells(&header.text).skip(in_header);
        let cells = || self.separator.cells(&row.text).skip(in_rows);
        let is_filled = |cell: &&str| !cell.is_empty();
        let is_short = names().filter(is_filled).count() > cells().filter(is_filled).count();
        let mut columns = (in_rows + 1..).zip(names().zip(cells()));
        match columns.find(|(_, (name, cell))| !name.is_empty() && cell.is_empty()) {
            Some((column, (name, _))) if is_short => {
                Err(row.problem(format!("column {column} ({}): {EMPTY_CELL}", quoted(name))))
            }
            _ => Ok(()),
        }
    }

    /// `1,5` is two numbers or one, and so is `1 234`.
    fn rule_out_one_column(&mut self, header: Option<&Line>, rows: &[Line]) -> Result<(), Problem> {
        let (marks, keep) = match self.separator {
            Separator::Single(',') => ("commas", "`sep=,`"),
            Separator::Blanks => ("spaces", "`sep= `"),
            Separator::Single(_) => return Ok(()),
        };
        let width = |line: &Line| self.filled(line).count();
        let Some(split) = rows.iter().find(|line| width(line) > 1) else { return Ok(()) };
        if !rows.iter().all(|line| is_number(line.text.trim()))
            || self.separator != Separator::Blanks
                && header.is_some_and(|line| width(line) == width(split))
        {
            return Ok(());
        }
        let padded =
            |cell: &str| cell.len() > 1 && cell.starts_with('0') && !cell.starts_with("0.");
        // A program that groups thousands so writes a decimal comma.
        let is_grouped = |line: &Line| line.text.contains(['\u{a0}', '\u{202f}']);
        let doubtful = rows.iter().any(is_grouped)
            || header.is_some_and(|line| width(line) != width(split))
            || rows
                .iter()
                .any(|line| width(line) != width(split) || self.filled(line).skip(1).any(padded));
        if doubtful {
            return Err(split.problem(format!(
                "{} could be one number or {}; add a first line of `sep=;` if the {marks} are part \
                 of the numbers, or {keep} if they separate columns",
                quoted(split.text.trim()),
                width(split)
            )));
        }
        self.notices.push(format!(
            "the {marks} are read as separating columns; if {} is one number, add a first line of `sep=;`",
            quoted(split.text.trim())
        ));
        Ok(())
    }

    /// The first cell that is no number, with `advice` after it.
    fn first_fault(&self, line: &Line, advice: &str) -> Option<Problem> {
        let mut cells = self.separator.cells(&line.text).enumerate();
        let (index, cell) = cells.find(|(_, cell)| !cell.is_empty() && !is_number(cell))?;
        Some(line.problem(format!("column {}: {}; {advice}", index + 1, not_a_number(cell))))
    }

    fn no_numbers(&self, sample: &[Line]) -> Problem {
        let with_a_value = sample.iter().find(|line| self.filled(line).any(stands_for_a_value));
        let advice = "the file needs rows that hold numbers alone";
        let fault = with_a_value.and_then(|line| self.first_fault(line, advice));
        fault.unwrap_or_else(|| match sample.first() {
            Some(line) => line.problem(format!("{} has no numbers; {advice}", quoted(&line.text))),
            None => "it has no numbers".into(),
        })
    }
}

/// `"1" 1.5` and `"2" 3`, as R writes a table with no header.
fn has_quoted_row_numbers(separator: Separator, rows: &[Line]) -> bool {
    let quotes_first_alone =
        |row: &Line| row.text.starts_with('"') && !row.text.trim_end().ends_with('"');
    let first_column = rows.iter().filter_map(|row| separator.cells(&row.text).next());
    rows.iter().all(quotes_first_alone) && counts_from(1, first_column)
}

/// A common factor, as MATLAB, Octave and Torch print above a matrix: `1.0e+03 *`, or `× 10^3`.
fn is_a_factor(line: &str) -> bool {
    const TIMES: [char; 2] = ['*', '×'];
    let is_scale = |word: &str| is_number(word.strip_prefix("10^").unwrap_or(word));
    let line = line.trim_matches(|c: char| c.is_whitespace() || ",;\"".contains(c));
    let before = line.strip_suffix(TIMES).and_then(|rest| rest.rsplit('=').next());
    before.or(line.strip_prefix(TIMES)).is_some_and(|factor| is_scale(factor.trim()))
}
