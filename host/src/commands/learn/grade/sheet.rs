//! The marks as CSV, in which a spreadsheet takes what learners wrote as text.

use super::{Class, Submission};
use std::io::{self, Write};
use warplab_course::exercises::Exercise;

pub fn write(out: &mut dyn Write, exercises: &[&Exercise], class: &Class) -> io::Result<()> {
    // Without the mark, Excel reads UTF-8 as the machine's old code page.
    out.write_all("\u{feff}".as_bytes())?;
    let mut sheet = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .terminator(csv::Terminator::CRLF)
        .from_writer(out);
    let names = exercises.iter().map(|exercise| exercise.name.as_str());
    let header = ["learner", "id", "late", "passed", "total"].into_iter().chain(names);
    sheet.write_record(header.chain(["notes"]))?;
    for submission @ Submission { learner, marks, .. } in &class.submissions {
        let about = [
            as_text(&learner.learner),
            learner.id.as_deref().map(as_id).unwrap_or_default(),
            if learner.late { "late" } else { "" }.into(),
            marks.passed.to_string(),
            marks.total.to_string(),
        ];
        let verdicts = marks.exercises.iter().map(|verdict| verdict.reason.to_string());
        let notes = as_text(&submission.notes().join(". "));
        sheet.write_record(about.into_iter().chain(verdicts).chain([notes]))?;
    }
    sheet.flush()
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// With an apostrophe before all that a spreadsheet might run, or read as a number, a date or a truth.
fn as_text(text: &str) -> String {
    let lower = text.to_lowercase();
    let letters: String = lower.chars().filter(|c| c.is_alphabetic()).collect();
    let is_date = lower.contains(char::is_numeric)
        && letters.len() >= 3
        && MONTHS.iter().any(|month| month.starts_with(&letters));
    let is_safe = text.starts_with(char::is_alphabetic)
        && !is_date
        && !["true", "false"].contains(&lower.trim_end());
    // Where cells are split at `;`, quotes do not hold one together.
    let text = text.replace(|c: char| c.is_control(), " ").replace(';', ",");
    if is_safe || text.is_empty() { text } else { format!("'{text}") }
}

/// A gradebook matches on it, so it stays bare where a spreadsheet would keep every digit.
fn as_id(digits: &str) -> String {
    if digits.len() <= 11 && !digits.starts_with('0') { digits.into() } else { as_text(digits) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_spreadsheet_would_change_is_marked() {
        for name in
            ["=1+1", "+a", "-a", "@a", " =a", "＝a", "007", "1e5", "3-4", "TRUE", "mar1", "Sept 2"]
        {
            assert_eq!(as_text(name), format!("'{name}"));
        }
        for name in ["Zoë O'Neil", "李 明", "May", "s007", "mark1", ""] {
            assert_eq!(as_text(name), name);
        }
        assert_eq!(as_text("a;=1\n=2"), "a,=1 =2");
        assert_eq!(["1001", "007", "123456789012"].map(as_id), ["1001", "'007", "'123456789012"]);
    }
}
