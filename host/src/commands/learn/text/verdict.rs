//! One verdict in full, and what to do about it.

use super::mistake::{self, Advice};
use super::parts::Parts;
use crate::commands::learn::check::Checked;
use crate::commands::learn::debug;
use crate::render::Report;
use crate::render::text::{BAD, GOOD, NOTICE, Page, paint, plain};
use warplab::internal::{Colour, MOST_SHOWN, worded};
use warplab_course::exercises::{Miss, Reason, Verdict};
use warplab_sim::finding::Wording;

const COLUMNS: usize = 79;
const OUTPUT_LINES: usize = 40;

impl Report for Checked {
    fn compared(&self) -> Vec<warplab_picture::Compared> {
        let differences = self.verdict.miss.iter().filter_map(|miss| miss.difference.as_ref());
        let compared = differences.map(|it| warplab_picture::Compared {
            array: it.buffer.clone(),
            checked: it.size.count().unwrap_or(u64::MAX),
            wrong: it.count as u64,
            places: vec![it.index as u64],
            first_values: it.expected.clone().zip(it.actual.clone()).map(Into::into),
        });
        compared.collect()
    }

    fn render(&self, page: &mut Page) {
        let (verdict, name) = (&self.verdict, &self.verdict.name);
        let mut parts = Parts { page, columns: COLUMNS };
        parts.heading(verdict);
        parts.prose("mistake", self.mistake.as_deref().unwrap_or_default());
        self.slip.iter().for_each(|slip| parts.slip(slip));
        parts.beyond_warning(self);
        parts.file(self);
        if let Some(compiler) = verdict.compiler {
            parts.page.field("built by", format_args!("{compiler}, for the simulator"));
        }
        self.costs.iter().for_each(|costs| parts.costs(costs));
        evidence(&mut parts, verdict, &self.advice());
        // A task's unused variables are only waiting for the learner.
        if !self.untouched && !verdict.warnings.is_empty() {
            parts.page.blank();
            parts.page.line(plain(&verdict.warnings));
        }
        parts.page.blank();
        if verdict.passed {
            return parts.next(self);
        }
        let options = if self.has_options { ", with your other options" } else { "" };
        if verdict.miss.as_ref().is_some_and(|miss| miss.is_drawable) {
            page.field(
                "picture",
                format_args!("warplab learn check {name} --html {name}.html{options}"),
            );
        }
        if debug::can_open(verdict).is_ok() {
            page.field("debug", format_args!("warplab learn debug {name}{options}"));
        }
        page.field("hint", format_args!("warplab learn hint {name}{options}"));
    }

    fn is_clean(&self) -> bool {
        self.verdict.passed
    }
}

impl Checked {
    pub(super) fn advice(&self) -> Advice<'_> {
        let (has_slip, needs_atomics) = (self.slip.is_some(), self.needs_atomics);
        Advice { exercise: &self.verdict.name, has_slip, needs_atomics }
    }
}

pub fn word(verdict: &Verdict) -> String {
    match verdict.reason {
        Reason::Pass => paint(GOOD, verdict.reason),
        Reason::NotStarted | Reason::Missing => verdict.reason.to_string(),
        reason => paint(BAD, reason),
    }
}

/// For a teacher, who has the verdict's word already.
pub fn details(page: &mut Page, verdict: &Verdict) {
    let mut parts = Parts { page, columns: COLUMNS };
    parts.prose("mistake", &mistake::of(verdict).unwrap_or_default());
    let advice = Advice { exercise: &verdict.name, has_slip: false, needs_atomics: true };
    evidence(&mut parts, verdict, &advice);
}

fn evidence(parts: &mut Parts, verdict: &Verdict, advice: &Advice) {
    if verdict.recompiled {
        let note = "the full compiler made two copies of a barrier, so its code was set aside";
        parts.page.field("note", paint(NOTICE, note));
    }
    if let Some(message) = &verdict.message {
        parts.page.blank();
        parts.page.line(plain(message));
    }
    let Some(miss) = verdict.miss.as_deref() else {
        return parts.printed(&verdict.output, OUTPUT_LINES);
    };
    parts.case(miss);
    if let Some(difference) = &miss.difference {
        parts.inputs(miss);
        parts.results(difference, miss);
        parts.map(difference);
    }
    miss.overrun.iter().for_each(|overrun| parts.prose("help", &overrun.why));
    parts.printed(&verdict.output, OUTPUT_LINES);
    findings(parts.page, verdict, miss, advice);
}

fn findings(page: &mut Page, verdict: &Verdict, miss: &Miss, advice: &Advice) {
    let sources = verdict.program.as_ref().map(|program| &*program.sources);
    let mut findings: Vec<_> = miss.findings.iter().collect();
    findings.sort_by_key(|&finding| Some(finding) != miss.leading_finding());
    for finding in findings.iter().take(MOST_SHOWN) {
        let wording = Wording { help: advice.on(finding, miss), ..finding.wording() };
        let grade = (finding.severity(), finding.kind());
        page.blank();
        page.line(worded(&wording, grade, Some(&finding.source), sources, Colour::On));
    }
    if let more @ 1.. = findings.len().saturating_sub(MOST_SHOWN) {
        page.blank();
        page.line(format_args!("and {more} more, which --json lists"));
    }
}
