//! Text fitted to a screen's width. It may hold colours, and any other control code has been made
//! visible by `plain`, but for tabs and line ends.

use textwrap::core::{Word, display_width};
use textwrap::{Options, WordSplitter};

pub const DOTS: &str = "...";
const TAB: &str = "    ";
/// Where the value of a field starts.
pub const VALUE_COLUMN: usize = 13;

/// A line that is too long goes on in the next row, under a field's value if there is room.
pub fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let mut rows = Vec::new();
    for line in text.replace('\t', TAB).lines() {
        if display_width(line) <= columns {
            rows.push(line.to_owned());
            continue;
        }
        if let Some(excerpt) = excerpt(line, columns) {
            rows.extend(excerpt);
            continue;
        }
        let is_field = line.starts_with("  ") && columns >= 3 * VALUE_COLUMN;
        rows.extend(folded(line, columns, if is_field { VALUE_COLUMN } else { 0 }));
    }
    rows
}

fn folded(line: &str, columns: usize, indent: usize) -> Vec<String> {
    let indent = " ".repeat(indent);
    let options =
        Options::new(columns).subsequent_indent(&indent).word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(line, options).into_iter().map(String::from).collect()
}

/// A line of a diagnostic's excerpt. Code and the marks under it are cut, so that they stay in
/// line, and a label goes below.
fn excerpt(line: &str, columns: usize) -> Option<Vec<String>> {
    let bare = anstream::adapter::strip_str(line).to_string();
    let (number, rest) = bare.split_once(" | ")?;
    if number.trim().parse::<u32>().is_ok() {
        return Some(vec![shortened(line, columns)]);
    }
    let is_gutter = number.trim().is_empty() && number.len() < VALUE_COLUMN.min(columns / 2);
    let label = is_gutter.then_some(rest.trim_start_matches([' ', '|', '^', '-', '_']))?;
    let marks = bare[..bare.len() - label.len()].trim_end();
    let mut rows = vec![clipped(line, columns.min(marks.len()))];
    if !label.is_empty() {
        rows.extend(folded(&format!("{number} | {label}"), columns, number.len() + 3));
    }
    Some(rows)
}

/// One row, which ends in dots if there was more.
pub fn shortened(text: &str, columns: usize) -> String {
    match display_width(&text.replace('\t', TAB)) <= columns || columns <= DOTS.len() {
        true => clipped(text, columns),
        false => clipped(text, columns - DOTS.len()) + DOTS,
    }
}

/// One row, whatever the text.
pub fn clipped(text: &str, columns: usize) -> String {
    let row = text.replace('\t', TAB).replace('\n', " ");
    Word::from(&row).break_apart(columns).next().map(|fits| fits.word.into()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::text::{BAD, paint};

    #[test]
    fn colours_take_no_room_and_wide_characters_take_two_columns() {
        let row = clipped(&format!("{}山田\tx", paint(BAD, "ab")), 5);
        assert_eq!(anstream::adapter::strip_str(&row).to_string(), "ab山");
        assert_eq!(wrapped("山田山田山", 4), ["山田", "山田", "山"]);
    }

    #[test]
    fn marks_stay_under_their_code() {
        let rows = wrapped("12 | *out = a[i] + b[i];\n   |        ^^^^ reads past the end", 20);
        assert_eq!(
            rows,
            ["12 | *out = a[i] ...", "   |        ^^^^", "   | reads past the", "     end"]
        );
    }

    #[test]
    fn a_field_goes_on_under_its_value() {
        let rows = wrapped("  printed    one two three four five six seven", 40);
        assert_eq!(rows, ["  printed    one two three four five six", "             seven"]);
    }
}
