//! A verdict for one screen: the mistake, and then as much of the evidence as there is room for.

use super::parts::Parts;
use super::rows::{shortened, wrapped};
use crate::commands::learn::check::Checked;
use crate::render::text::{Page, plain};
use warplab_course::exercises::{Miss, Verdict};
use warplab_grid::counted;

const OUTPUT_LINES: usize = 6;

struct Sheet {
    rows: Vec<String>,
    columns: usize,
    room: usize,
}

impl Sheet {
    fn rows_of(&self, write: impl FnOnce(&mut Parts)) -> Vec<String> {
        let mut page = Page::default();
        write(&mut Parts { page: &mut page, columns: self.columns });
        wrapped(&page.into_text(), self.columns)
    }

    /// On a screen too small for it, it is scrolled to.
    fn always(&mut self, write: impl FnOnce(&mut Parts)) {
        self.rows.extend(self.rows_of(write));
    }

    fn if_room(&mut self, write: impl FnOnce(&mut Parts)) -> bool {
        let rows = self.rows_of(write);
        let fits = self.rows.len() + rows.len() <= self.room;
        self.rows.extend(rows.into_iter().filter(|_| fits));
        fits
    }
}

pub fn rows(checked: &Checked, columns: usize, room: usize) -> Vec<String> {
    let (verdict, mut sheet) = (&checked.verdict, Sheet { rows: Vec::new(), columns, room });
    sheet.always(|parts| parts.heading(verdict));
    if checked.untouched {
        sheet.always(|parts| parts.file(checked));
    }
    sheet.always(|parts| parts.prose("mistake", checked.mistake.as_deref().unwrap_or_default()));
    if let Some(miss) = verdict.miss.as_deref() {
        cause(&mut sheet, checked, miss);
    }
    if let Some(costs) = &checked.costs {
        sheet.always(|parts| parts.costs(costs));
    }
    match verdict.passed {
        true => sheet.always(|parts| parts.next(checked)),
        false if checked.untouched => {}
        false => drop(sheet.if_room(|parts| parts.file(checked))),
    }
    printed(&mut sheet, &verdict.output);
    if let Some(miss) = verdict.miss.as_deref() {
        evidence(&mut sheet, miss);
    }
    if let Some(first) = verdict.warnings.lines().next().filter(|_| !checked.untouched) {
        sheet.if_room(|parts| parts.prose("rustc", first));
    }
    sheet.rows.extend(message(verdict, columns));
    sheet.rows
}

fn cause(sheet: &mut Sheet, checked: &Checked, miss: &Miss) {
    sheet.always(|parts| {
        match &checked.slip {
            Some(slip) => parts.slip(slip),
            None => {
                lines_at_fault(parts, &checked.verdict, miss);
                let advice = miss.leading_finding().map(|it| checked.advice().on(it, miss));
                let help = advice.or(miss.overrun.as_ref().map(|overrun| overrun.why.clone()));
                parts.prose(
                    "help",
                    &help.filter(|_| miss.launch_flaw.is_none()).unwrap_or_default(),
                );
            }
        }
        parts.case(miss);
        parts.beyond_warning(checked);
    });
}

fn lines_at_fault(parts: &mut Parts, verdict: &Verdict, miss: &Miss) -> Option<()> {
    let finding = miss.leading_finding().filter(|_| miss.launch_flaw.is_none())?;
    let file = verdict.program.as_ref()?.sources.open(&finding.source.file)?;
    let other = finding.wording().other.filter(|other| other.0.file == finding.source.file);
    let mut lines: Vec<_> =
        other.iter().map(|other| other.0.line).chain([finding.source.line]).collect();
    lines.sort();
    lines.dedup();
    for line in lines.into_iter().map(|line| line as usize) {
        parts.source_line(line, file.text.lines().nth(line.checked_sub(1)?)?.trim());
    }
    Some(())
}

/// Whoever prints wants to read it, so it comes before the rest.
fn printed(sheet: &mut Sheet, output: &str) {
    let width = sheet.columns.saturating_sub(super::rows::VALUE_COLUMN).max(1);
    let output: String = output.lines().map(|line| shortened(&plain(line), width) + "\n").collect();
    (1..=OUTPUT_LINES).rev().any(|lines| sheet.if_room(|parts| parts.printed(&output, lines)));
}

fn evidence(sheet: &mut Sheet, miss: &Miss) {
    if let Some(difference) = &miss.difference {
        sheet.if_room(|parts| parts.results(difference, miss));
        sheet.if_room(|parts| parts.map(difference));
        sheet.if_room(|parts| parts.inputs(miss));
    }
    if let more @ 1.. = miss.findings.len() - usize::from(miss.leading_finding().is_some()) {
        let more = format!("{} in the whole verdict", counted(more as u64, "finding"));
        sheet.if_room(|parts| parts.prose("more", &more));
    }
}

/// rustc's messages from its first error on, or why the kernel cannot be launched.
fn message(verdict: &Verdict, columns: usize) -> Vec<String> {
    let Some(message) = verdict.message.as_deref().map(plain) else { return Vec::new() };
    let first_error = message.lines().position(|line| line.starts_with("error")).unwrap_or(0);
    let lines = message.lines().skip(first_error);
    wrapped(&lines.fold(String::new(), |text, line| text + "\n" + line), columns)
}
