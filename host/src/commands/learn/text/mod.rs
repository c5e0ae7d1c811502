//! The reports of `warplab learn`.

pub mod mistake;
mod mutants;
mod parts;
pub mod rows;
pub mod short;
mod teacher;
mod verdict;

pub use teacher::in_full;

use crate::commands::learn::study::{Hints, Listed, Listing, Reset, Solution};
use crate::render::Report;
use crate::render::text::{GOOD, NOTICE, Page, STRONG, paint, plain, wrapped};
use warplab_course::exercises::Status;

/// What is left of 80 columns beside a label.
const FIELD_WIDTH: usize = 66;

/// An author's advice, with its long lines broken, but never inside `code`.
fn folded(advice: &str) -> String {
    folded_to(advice, FIELD_WIDTH)
}

pub fn folded_to(advice: &str, width: usize) -> String {
    let fold = |line: &str| {
        if line.chars().count() <= width {
            return line.to_owned();
        }
        let glue = |(place, part): (usize, &str)| match place % 2 {
            0 => part.to_owned(),
            _ => part.replace(' ', "\0"),
        };
        let glued: Vec<_> = line.split('`').enumerate().map(glue).collect();
        wrapped(&glued.join("`"), width).replace('\0', " ")
    };
    plain(advice).lines().map(fold).collect::<Vec<_>>().join("\n")
}

pub fn status(status: Status) -> String {
    match status {
        Status::Done => paint(GOOD, "done"),
        Status::Started => paint(NOTICE, "started"),
        Status::NotStarted => String::new(),
    }
}

impl Report for Listing {
    fn render(&self, page: &mut Page) {
        let row = |listed: &Listed| {
            let number = listed.number.map(|number| format!("{number:2}")).unwrap_or_default();
            vec![number, listed.name.clone(), plain(&listed.title), status(listed.status)]
        };
        let rows: Vec<_> = self.exercises.iter().map(row).collect();
        page.table(&["", "exercise", "idea", "status"], &rows, 4);
        page.blank();
        let left: Vec<_> = self.exercises.iter().filter(|e| e.status != Status::Done).collect();
        let total = self.exercises.len();
        match (&self.folder, left.first()) {
            (None, _) => {
                page.line("To begin, run `warplab learn watch`. It writes the tasks to a folder.")
            }
            (_, None) => page.line(paint(GOOD, format_args!("All {total} are done."))),
            (_, Some(next)) => page.line(format_args!(
                "{} of {total} done. Edit {}, with `warplab learn watch` running.",
                total - left.len(),
                plain(&next.file)
            )),
        }
    }
}

impl Report for Hints {
    fn render(&self, page: &mut Page) {
        page.heading(&self.name);
        for (number, hint) in (1..).zip(&self.hints) {
            let total = self.hints.len() + self.remaining;
            page.field(&format!("hint {number}/{total}"), folded(hint));
        }
        page.blank();
        match self.remaining {
            0 if !self.has_solution => page.line("No more hints."),
            0 => page.line(format_args!(
                "No more hints. `warplab learn solution {}` shows an answer.",
                self.name
            )),
            _ => page.line("Ask again for the next."),
        }
    }
}

impl Report for Solution {
    fn render(&self, page: &mut Page) {
        page.line(plain(self.solution.trim_end()));
    }
}

impl Report for Reset {
    fn render(&self, page: &mut Page) {
        page.line(format_args!(
            "{} is the task as it was handed out.",
            paint(STRONG, plain(&self.file))
        ));
        if let Some(backup) = &self.backup {
            page.line(format_args!("Your version is in {}.", plain(backup)));
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn code_in_a_hint_stays_on_one_line() {
        let words = "word ".repeat(12);
        let folded = super::folded(&format!("{words}`y * width + x`.\n    kept"));
        assert_eq!(folded, format!("{}\n`y * width + x`.\n    kept", words.trim_end()));
    }
}
