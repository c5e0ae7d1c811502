//! One verdict, and what to do about it.

use super::folded;
use crate::commands::learn::check::Checked;
use crate::render::text::{BAD, GOOD, NOTICE, Page, paint, plain};
use crate::render::{Report, findings};
use warplab_course::exercises::{
    Case, Difference, Mark, Measure, Miss, Overrun, Reason, Verdict, Who,
};
use warplab_grid::{counted, grouped};
use warplab_sim::finding::{self, Finding, Kind};

/// A larger buffer is left to the picture.
const MAP_COLUMNS: u64 = 64;
const MAP_ROWS: usize = 16;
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
        let verdict = &self.verdict;
        let name = &verdict.name;
        let outcome = match verdict.passed {
            true => paint(GOOD, format_args!("passed {}", counted(verdict.cases as u64, "case"))),
            false => format!("{} ({})", paint(BAD, "not yet"), verdict.reason),
        };
        page.line(format_args!("{name}: {outcome}"));
        let advice = if self.untouched { ": open it, and read the task at its top" } else { "" };
        page.field("file", format_args!("{}{advice}", plain(&verdict.file)));
        if let Some(compiler) = verdict.compiler {
            page.field("built by", format_args!("{compiler}, for the simulator"));
        }
        details(page, verdict);
        // A task's unused variables are only waiting for the learner.
        if !self.untouched && !verdict.warnings.is_empty() {
            page.blank();
            page.line(plain(&verdict.warnings));
        }
        page.blank();
        let options = if self.has_options { ", with your other options" } else { "" };
        if verdict.miss.as_ref().is_some_and(|miss| miss.is_drawable) {
            page.field(
                "picture",
                format_args!("warplab learn check {name} --html {name}.html{options}"),
            );
        }
        match &self.next {
            _ if !verdict.passed => {
                page.field("hint", format_args!("warplab learn hint {name}{options}"))
            }
            Some(next) => page.field("next", plain(next)),
            None => page.field("next", "nothing: you have finished the course"),
        }
    }

    fn is_clean(&self) -> bool {
        self.verdict.passed
    }
}

pub fn word(verdict: &Verdict) -> String {
    match verdict.reason {
        Reason::Pass => paint(GOOD, verdict.reason),
        Reason::NotStarted | Reason::Missing => verdict.reason.to_string(),
        reason => paint(BAD, reason),
    }
}

pub fn details(page: &mut Page, verdict: &Verdict) {
    if verdict.recompiled {
        let note = "the full compiler made two copies of a barrier, so its code was set aside";
        page.field("note", paint(NOTICE, note));
    }
    if let Some(message) = &verdict.message {
        page.blank();
        page.line(plain(message));
    }
    let Some(Miss { case, findings, difference, overrun, inputs, launch_flaw, .. }) =
        verdict.miss.as_deref()
    else {
        return printed(page, &verdict.output);
    };
    page.field("case", format_args!("{}: the smallest that fails", launch(case)));
    if let Some(flaw) = launch_flaw {
        page.field("launch", folded(&flaw.why));
    }
    if let Some(difference) = difference {
        for (name, values) in inputs {
            page.field(&plain(name), values);
        }
        results(page, difference, verdict.reason);
    }
    if let Some(overrun) = overrun {
        page.field("results", "right in every case");
        budget(page, overrun);
    }
    printed(page, &verdict.output);
    let note = match verdict.reason {
        Reason::Finding(Kind::StepLimit) => {
            "the course sets its own limit, far above what the solution needs, whatever --max-steps says"
        }
        Reason::Finding(_) if !findings.iter().any(Finding::is_error) => {
            "the results are right, but the course accepts no finding, not even a warning"
        }
        _ => "",
    };
    page.field("note", folded(note));
    findings::findings(page, findings, verdict.program.as_ref().map(|program| &*program.sources));
}

fn printed(page: &mut Page, output: &str) {
    let shown: Vec<_> = output.lines().take(OUTPUT_LINES).collect();
    page.field("printed", plain(&shown.join("\n")));
    if let more @ 1.. = output.lines().count() - shown.len() {
        page.field("", format_args!("and {}", counted(more as u64, "more line")));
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
    format!("{}{launch}", plain(&values))
}

fn results(page: &mut Page, difference: &Difference, reason: Reason) {
    let Difference { index, position, count, writer, solution_writer, .. } = difference;
    let buffer = plain(&difference.buffer);
    let axes: Vec<_> =
        ["x", "y", "z"].iter().zip(position).map(|(axis, at)| format!("{axis} = {at}")).collect();
    let place = if axes.len() > 1 { format!(", at {}", axes.join(", ")) } else { String::new() };
    let of = counted(difference.marks.len() as u64, "element");
    page.field(
        "wrong",
        format_args!("{} of {of}; the first is {buffer}[{index}]{place}", grouped(*count as u64)),
    );
    let expected = difference.expected.as_deref().unwrap_or("nothing");
    match solution_writer {
        Some(who) => page.field("expected", format_args!("{expected}, as from {}", thread(who))),
        None if reason == Reason::WroteInput => {
            page.field("expected", format_args!("{expected}, untouched: `{buffer}` is an input"))
        }
        None => page.field("expected", format_args!("{expected}: no thread should write it")),
    }
    let actual = difference.actual.as_deref().unwrap_or("nothing");
    match writer {
        Some(who) => page.field("actual", format_args!("{actual}, from {}", thread(who))),
        None => page.field("actual", format_args!("{actual}: no thread wrote it")),
    }
    page.field("map", map(difference));
}

/// A character for each element, in the buffer's own rows.
fn map(Difference { marks, size, .. }: &Difference) -> String {
    let rows = marks.chunks(size.x as usize);
    if size.x > MAP_COLUMNS || rows.len() > MAP_ROWS {
        return String::new();
    }
    let look = |mark: &Mark| match mark {
        Mark::Right => (".".into(), "right"),
        Mark::Wrong => (paint(BAD, 'x'), "wrong"),
        Mark::Unwritten => (paint(NOTICE, '?'), "not written"),
        Mark::Stray => (paint(BAD, '!'), "not yours to write"),
    };
    let drawn: String =
        rows.map(|row| row.iter().map(|mark| look(mark).0).collect::<String>() + "\n").collect();
    let kinds = [Mark::Right, Mark::Wrong, Mark::Unwritten, Mark::Stray];
    let used = kinds.iter().filter(|mark| marks.contains(mark)).map(look);
    let legend: Vec<_> = used.map(|(sign, meaning)| format!("{sign} {meaning}")).collect();
    format!("{drawn}({})", legend.join("  "))
}

fn budget(page: &mut Page, Overrun { measure, used, allowed, by, line, why }: &Overrun) {
    let what = match measure {
        Measure::GlobalReads | Measure::ThreadReads => "elements read from global memory",
        Measure::ThreadWrites => "elements written to global memory",
        Measure::GlobalLoadSectors => "sectors read",
        Measure::GlobalStoreSectors => "sectors written",
        Measure::GlobalAtomics => "atomics on global memory",
        Measure::SharedAtomics => "atomics on shared memory",
        Measure::DivergentBranches => "divergent branches",
        Measure::SharedConflicts => "bank conflicts",
        Measure::ThreadSharedAccesses => "accesses to shared memory",
    };
    let by = by.as_ref().map(|who| format!(", by {}", thread(who))).unwrap_or_default();
    let line = line.map(|line| format!(", most on line {line}")).unwrap_or_default();
    let allowed =
        if *allowed == 0 { "none".into() } else { format!("at most {}", grouped(*allowed)) };
    page.field("budget", format_args!("{what}: {}{by}{line}; {allowed} allowed", grouped(*used)));
    page.field("", folded(why));
}

fn thread(who: &Who) -> String {
    let line = who.line.map(|line| format!(", on line {line}")).unwrap_or_default();
    finding::who(who.thread, who.block) + &line
}
