//! The lines of a text file, one at a time, so that its size is never held.

use super::number::{is_hashes, is_number, is_spreadsheet_error, not_a_number};
use crate::error::Problem;
use std::io::BufRead;

pub struct Line {
    /// Counted from 1, as an editor counts.
    pub number: u64,
    pub text: String,
}

impl Line {
    pub fn problem(&self, cause: String) -> Problem {
        Problem::Line { line: self.number, cause }
    }
}

const NOT_TEXT: &str =
    "it holds a NUL, so this is not text; give a .npy file, or CSV saved as UTF-8";

/// Yields the lines that are neither blank nor comments. LF, CRLF and CR each end one.
pub struct Lines<'a> {
    /// UTF-8.
    input: &'a mut dyn BufRead,
    number: u64,
    longest: u64,
    /// The first line of `#` alone that borders no comment with words in it.
    hashes: Option<Line>,
    has_yielded: bool,
    /// The first comment below another line that is a word and then numbers, as `#3,7.5` is.
    hash_label: Option<Line>,
    /// The first line of tabs alone between two others: a row whose cells are all empty.
    pub tabs_alone: Option<u64>,
}

impl<'a> Lines<'a> {
    /// A line of more than `longest` bytes is refused as too large to hold.
    pub fn new(input: &'a mut dyn BufRead, longest: u64) -> Self {
        Self {
            input,
            number: 0,
            longest,
            hashes: None,
            has_yielded: false,
            hash_label: None,
            tabs_alone: None,
        }
    }

    pub fn next(&mut self) -> Result<Option<Line>, Problem> {
        let (mut found, mut hashes, mut has_words) = (None, None, false);
        let mut tabs_alone = None;
        while found.is_none() && !self.input.fill_buf()?.is_empty() {
            self.number += 1;
            let line = Line { number: self.number, text: self.take_line()? };
            match line.text.trim() {
                "" if line.text.contains('\t') => tabs_alone = tabs_alone.or(Some(line.number)),
                "" => {}
                text if is_hashes(text) => hashes = hashes.or(Some(line)),
                text if is_comment(text) => {
                    has_words = true;
                    if self.has_yielded && self.hash_label.is_none() && has_hash_label(text) {
                        self.hash_label = Some(line);
                    }
                }
                _ => found = Some(line),
            }
        }
        if self.hashes.is_none() && !has_words {
            self.hashes = hashes;
        }
        if self.has_yielded && found.is_some() {
            self.tabs_alone = self.tabs_alone.or(tabs_alone);
        }
        self.has_yielded = true;
        Ok(found)
    }

    /// Among labelled rows, `#3,7.5` may be a comment or a row, since pandas quotes no such label.
    pub fn rule_out_hash_label(&self) -> Result<(), Problem> {
        let cause = "this could be a comment or a row whose label starts with #; \
                     put the label in quotes, or a space after the # of a comment";
        self.hash_label.as_ref().map_or(Ok(()), |line| Err(line.problem(cause.into())))
    }

    /// In a lone column, `########` may be a rule drawn across the file or a value.
    pub fn rule_out_hidden_value(&self) -> Result<(), Problem> {
        self.hashes.as_ref().map_or(Ok(()), |line| {
            let cause = not_a_number(line.text.trim());
            Err(line.problem(format!("{cause}; or delete the line if it is not data")))
        })
    }

    fn take_line(&mut self) -> Result<String, Problem> {
        let mut line = Vec::new();
        loop {
            let buffer = self.input.fill_buf()?;
            let length = buffer.iter().take_while(|byte| !b"\n\r\0".contains(byte)).count();
            let (end, exhausted) = (buffer.get(length).copied(), buffer.is_empty());
            line.extend_from_slice(&buffer[..length]);
            self.input.consume(length + usize::from(end.is_some()));
            if line.len() as u64 > self.longest {
                let needed = line.len() as u128;
                return Err(Problem::TooLarge { needed, available: self.longest });
            }
            match end {
                Some(0) => return Err(Problem::Line { line: self.number, cause: NOT_TEXT.into() }),
                Some(b'\r') if self.input.fill_buf()?.starts_with(b"\n") => self.input.consume(1),
                None if !exhausted => continue,
                _ => {}
            }
            return Ok(String::from_utf8(line).expect("the input is UTF-8, cut at ASCII bytes"));
        }
    }
}

/// A spreadsheet's `#N/A` or `########` stands for a value, and must not vanish as a comment would.
fn is_comment(text: &str) -> bool {
    let cells = || text.split([',', ';', '|', '\t', ' ']).map(|cell| cell.trim_matches('"'));
    let is_value = |cell: &str| {
        cell.is_empty() || is_number(cell) || is_hashes(cell) || is_spreadsheet_error(cell)
    };
    let is_row = |first| is_spreadsheet_error(first) || is_hashes(first) && cells().all(is_value);
    text.starts_with('#') && !cells().next().is_some_and(is_row)
}

fn has_hash_label(comment: &str) -> bool {
    const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];
    let values = comment.split_once(SEPARATORS).filter(|_| !comment.starts_with("# "));
    values.is_some_and(|(_, values)| values.split(SEPARATORS).all(|cell| is_number(cell.trim())))
}
