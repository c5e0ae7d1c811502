//! The parts of a verdict, of which its whole form and its short one are made.

use super::mistake::{self, writer};
use super::rows::{DOTS, VALUE_COLUMN, shortened};
use crate::commands::learn::check::Checked;
use crate::render::text::{BAD, GOOD, NOTICE, Page, STRONG, paint, plain};
use unicode_width::UnicodeWidthStr;
use warplab_course::exercises::{
    Case, Cost, Costs, Difference, Mark, Miss, Place, Reason, Slip, Verdict,
};
use warplab_grid::{counted, grouped};

/// A larger buffer is left to the picture.
const MAP_COLUMNS: u64 = 64;
const MAP_ROWS: usize = 16;
const MOST_PLACES: usize = 3;
/// Prose is harder to read in longer lines.
const WIDEST_PROSE: usize = 100;

/// A page with a width.
pub struct Parts<'a> {
    pub page: &'a mut Page,
    pub columns: usize,
}

impl Parts<'_> {
    fn value_width(&self) -> usize {
        self.columns.saturating_sub(VALUE_COLUMN).clamp(1, WIDEST_PROSE)
    }

    pub fn prose(&mut self, label: &str, text: &str) {
        self.page.field(label, super::folded_to(text, self.value_width()));
    }

    pub fn heading(&mut self, verdict: &Verdict) {
        let outcome = match verdict.passed {
            true => paint(GOOD, format_args!("passed {}", counted(verdict.cases as u64, "case"))),
            false => format!("{} ({})", paint(BAD, "not yet"), verdict.reason),
        };
        self.page.line(format_args!("{}: {outcome}", verdict.name));
    }

    pub fn file(&mut self, Checked { verdict, untouched, .. }: &Checked) {
        let advice = if *untouched { ": open it, and read the task at its top" } else { "" };
        self.page.field("file", format_args!("{}{advice}", plain(&verdict.file)));
    }

    pub fn slip(&mut self, Slip { message, places, .. }: &Slip) {
        self.prose(
            "slip",
            &format!("{message} With that changed, every case gives right results."),
        );
        let lines: Vec<_> = places.chunk_by(|a, b| a.line == b.line).collect();
        for places in lines.iter().take(MOST_PLACES) {
            self.underlined(places);
        }
        if let more @ 1.. = lines.len().saturating_sub(MOST_PLACES) {
            self.page.field("", format_args!("and on {}", counted(more as u64, "more line")));
        }
    }

    /// Places on one line. A long line is shown from a little before the first.
    fn underlined(&mut self, places: &[Place]) {
        let (text, room) = (&places[0].text, self.value_width());
        let shown = |from: usize, to: usize| plain(&text[from..to.max(from)]).replace('\t', " ");
        let indent = (text.len() - text.trim_start().len()).min(places[0].bytes.start);
        // One more column than the line has, for a mark after its end.
        let fits = |&from: &usize| {
            let dots = if from > indent { DOTS.len() } else { 0 };
            dots + shown(from, text.len()).width() < room
                || dots + shown(from, places[0].bytes.start).width() <= room / 2
        };
        let starts = (indent..=places[0].bytes.start).filter(|&at| text.is_char_boundary(at));
        let from = starts.into_iter().find(fits).unwrap_or(indent);
        let dots = if from > indent { DOTS } else { "" };
        let mut marks = String::new();
        for Place { bytes, .. } in places {
            let column = dots.len() + shown(from, bytes.start).width();
            marks += &" ".repeat(column.saturating_sub(marks.len()));
            marks += &"^".repeat(shown(bytes.start, bytes.end).width().max(1));
        }
        marks.truncate(room);
        self.source_line(places[0].line, &format!("{dots}{}", shown(from, text.len())));
        self.page.field("", paint(BAD, marks));
    }

    /// Cut to the width, since code that is folded is no easier to find.
    pub fn source_line(&mut self, number: usize, code: &str) {
        self.page.field(&format!("{number:>8} |"), shortened(&plain(code), self.value_width()));
    }

    pub fn case(&mut self, miss: &Miss) {
        let which = miss.case.edge.as_deref().unwrap_or("the smallest that fails");
        self.prose("case", &format!("{}: {which}", launch(&miss.case)));
        if miss.as_written {
            self.prose(
                "note",
                "the optimiser happens to hide this today, but the code is wrong as it is written",
            );
        }
        if miss.has_wrapped {
            self.prose("note", "only a checked build panics here; the rest is from one that wraps");
        }
    }

    /// Of a case that had only a warning.
    pub fn beyond_warning(&mut self, checked: &Checked) {
        if let Some(worse) = &checked.worse_case {
            let mistake = mistake::in_case(worse).unwrap_or_default();
            self.prose("also", &format!("Another case has {}. {mistake}", launch(&worse.case)));
        } else if checked.verdict.miss.as_ref().is_some_and(|miss| miss.is_only_warned()) {
            self.prose("note", "the course accepts no finding, not even a warning");
        }
    }

    pub fn inputs(&mut self, miss: &Miss) {
        for (name, values) in &miss.inputs {
            self.page.field(&plain(name), values);
        }
    }

    pub fn results(&mut self, difference: &Difference, miss: &Miss) {
        let Difference { index, position, count, solution_writer, .. } = difference;
        let (buffer, launch) = (&difference.buffer, miss.case.launch);
        let (count, all) =
            (grouped(*count as u64), counted(difference.marks.len() as u64, "element"));
        let place =
            mistake::coordinates(position).map(|it| format!(", at {it}")).unwrap_or_default();
        self.prose("wrong", &format!("{count} of {all}; the first is {buffer}[{index}]{place}"));
        let expected = difference.expected.as_deref().unwrap_or("nothing");
        let expected = match solution_writer {
            Some(who) => format!("{expected}, as from {}", writer(who, launch)),
            None if miss.reason == Reason::WroteInput => {
                format!("{expected}, untouched: `{buffer}` is an input")
            }
            None => format!("{expected}: no thread should write it"),
        };
        self.prose("expected", &expected);
        let actual = difference.actual.as_deref().unwrap_or("nothing");
        match &difference.writer {
            Some(who) => self.prose("actual", &format!("{actual}, from {}", writer(who, launch))),
            None => self.prose("actual", &format!("{actual}: no thread wrote it")),
        }
    }

    /// A character for each element, in the buffer's own rows.
    pub fn map(&mut self, Difference { marks, size, .. }: &Difference) {
        let rows = marks.chunks(size.x as usize);
        if size.x > MAP_COLUMNS || rows.len() > MAP_ROWS {
            return;
        }
        let look = |mark: &Mark| match mark {
            Mark::Right => (".".into(), "right"),
            Mark::Wrong => (paint(BAD, 'x'), "wrong"),
            Mark::Unwritten => (paint(NOTICE, '?'), "not written"),
            Mark::Stray => (paint(BAD, '!'), "not yours to write"),
        };
        let drawn: String = rows
            .map(|row| row.iter().map(|mark| look(mark).0).collect::<String>() + "\n")
            .collect();
        let kinds = [Mark::Right, Mark::Wrong, Mark::Unwritten, Mark::Stray];
        let used = kinds.iter().filter(|mark| marks.contains(mark)).map(look);
        let legend: Vec<_> = used.map(|(sign, meaning)| format!("{sign} {meaning}")).collect();
        self.page.field("map", format_args!("{drawn}({})", legend.join("  ")));
    }

    pub fn printed(&mut self, output: &str, most_lines: usize) {
        let shown: Vec<_> = output.lines().take(most_lines).collect();
        self.page.field("printed", plain(&shown.join("\n")));
        if let more @ 1.. = output.lines().count() - shown.len() {
            self.page.field("", format_args!("and {}", counted(more as u64, "more line")));
        }
    }

    pub fn costs(&mut self, Costs { case, counters }: &Costs) {
        self.prose("costs", &format!("with {}", launch(case)));
        self.page
            .field("", paint(STRONG, format_args!("{:22} {:>8} {:>9}", "", "yours", "solution")));
        for &Cost { name, answer, solution, line } in counters {
            let row = format!(
                "{:22} {:>8} {:>9}",
                name.replace('-', " "),
                grouped(answer),
                grouped(solution)
            );
            // Less than a quarter more is as likely the compiler's doing as the learner's.
            let is_dearer = answer * 4 > solution * 5;
            match line.filter(|_| is_dearer) {
                Some(line) => {
                    self.page
                        .field("", format_args!("{}  most on line {line}", paint(NOTICE, row)));
                }
                None => self.page.field("", row),
            }
        }
    }

    pub fn next(&mut self, checked: &Checked) {
        let finished = "nothing: you have finished the course";
        self.page.field("next", plain(checked.next.as_deref().unwrap_or(finished)));
    }
}

fn launch(case: &Case) -> String {
    let values: String =
        case.values.iter().map(|(name, value)| format!("{name} = {value}, ")).collect();
    let launch = match case.launch.shared_bytes {
        _ if !case.is_launched() => "no launch".into(),
        0 => case.launch.to_string(),
        bytes => format!("{}, {}", case.launch, counted(bytes, "shared byte")),
    };
    format!("{values}{launch}")
}
