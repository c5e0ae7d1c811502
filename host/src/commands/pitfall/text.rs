//! The list of pitfalls, and the lesson of one.

use super::cost::{Comparison, Cost};
use super::hardware::Hardware;
use super::{Lesson, PitfallReport};
use crate::commands::launch::{number, verdict};
use crate::render::Report;
use crate::render::counters::active_lanes;
use crate::render::device::device_field;
use crate::render::observed::observed;
use crate::render::text::{
    BAD, GOOD, Page, STRONG, bytes, microseconds, paint, percent, plain, wrapped,
};
use crate::workload::Verdict;
use warplab::internal::DeviceKind;
use warplab_course::pitfalls::gaps::{Gaps, Unit};
use warplab_course::pitfalls::{Harm, Measure, Pitfall};
use warplab_grid::{GridSlip, counted, grouped};
use warplab_picture::Compared;

const PROSE_WIDTH: usize = 84;

impl Report for PitfallReport {
    fn render(&self, page: &mut Page) {
        match self {
            Self::List { pitfalls } => list(page, pitfalls),
            Self::Lesson(lesson) => lesson.render(page),
            Self::Hardware(seen) => hardware(page, seen),
        }
    }

    fn compared(&self) -> Vec<Compared> {
        let Self::Lesson(lesson) = self else { return Vec::new() };
        let Verdict { first_wrong, .. } = lesson.verdict;
        // An element that no thread wrote holds only the filler.
        let written = first_wrong.filter(|first| !first.actual.is_nan());
        vec![Compared {
            places: lesson.wrong_elements.clone(),
            first_values: written.map(|it| [it.expected, it.actual.into()].map(number)),
            ..lesson.verdict.compared("output")
        }]
    }

    fn lesson(&self) -> Option<warplab_picture::Lesson> {
        let Self::Lesson(lesson) = self else { return None };
        let Pitfall { title, why, fix, .. } = *lesson.pitfall;
        let title = if lesson.fixed { format!("Fixed: {title}") } else { title.into() };
        Some(warplab_picture::Lesson { title, why, fix, host_code: lesson.host_code })
    }

    fn is_clean(&self) -> bool {
        let Self::Lesson(lesson) = self else { return true };
        lesson.verified
            && !lesson.observed.has_errors()
            && lesson.hardware.as_ref().is_none_or(Hardware::is_clean)
            && lesson
                .comparison
                .as_ref()
                .is_none_or(|both| both.faulty.verified && both.fixed.verified)
    }
}

fn list(page: &mut Page, pitfalls: &[&Pitfall]) {
    for (heading, wrong) in [("Wrong", true), ("Right, but slow", false)] {
        page.heading(heading);
        for pitfall in
            pitfalls.iter().filter(|pitfall| (pitfall.harm == Harm::Correctness) == wrong)
        {
            page.line(format_args!("  {:22} {}", pitfall.name, pitfall.title));
        }
        page.blank();
    }
    page.line("Run one with `warplab pitfall NAME`, and its fix with `--fixed`.");
}

impl Lesson {
    fn render(&self, page: &mut Page) {
        let Pitfall { name, title, why, fix, harm, .. } = *self.pitfall;
        page.heading(format_args!("{name}{}: {title}", if self.fixed { ", fixed" } else { "" }));
        self.code(page);
        page.field("why", wrapped(why, PROSE_WIDTH));
        page.field("fix", wrapped(fix, PROSE_WIDTH));
        page.blank();
        device_field(page, &self.device);
        if let Some(seen) = &self.hardware {
            hardware(page, seen);
        }
        if self.device.kind == DeviceKind::Gpu {
            page.blank();
            page.line("The same PTX on the simulator:");
        }
        let size = if self.size.rank() == 1 { grouped(self.size.x) } else { self.size.to_string() };
        page.field("launch", format_args!("{}, for an output of {size}", self.launch));
        page.field("verdict", verdict(&self.verdict));
        if let Some(gaps) = &self.never_written {
            page.field("unwritten", unwritten(gaps));
        }
        if !self.observed.output.is_empty() {
            page.field("printed", plain(&self.observed.output));
        }
        observed(page, &self.observed);
        if let (Harm::Speed(measure), Some(both)) = (harm, &self.comparison) {
            comparison(page, both, measure);
        }
    }

    fn code(&self, page: &mut Page) {
        let host = self.host_code.map(|code| format!("// On the host:\n{code}"));
        for code in [&self.kernel_code, &host].into_iter().flatten() {
            page.blank();
            plain(code).lines().for_each(|line| page.line(format_args!("    {line}")));
        }
        page.blank();
    }
}

fn unwritten(gaps: &Gaps) -> String {
    let unit = match gaps.unit {
        Unit::Element => "elements",
        Unit::Row => "rows",
        Unit::Column => "columns",
    };
    let runs: Vec<String> =
        gaps.runs.iter().map(|[first, last]| format!("{first} to {last}")).collect();
    let hint = match gaps.slip {
        Some(GridSlip::AxesSwapped) => {
            "\nthe grid would cover the data with x and y exchanged: are they swapped?"
        }
        Some(GridSlip::RoundedDown) => "\nthe grid is one block short: was it rounded down?",
        None => "",
    };
    format!(
        "no thread wrote {unit} {} ({} in all){hint}",
        runs.join(", "),
        counted(gaps.count, "element")
    )
}

fn hardware(page: &mut Page, seen: &Hardware) {
    let account = match seen {
        Hardware::Hung { seconds } => {
            format!("{}, and was stopped after {seconds} s", paint(BAD, "hung"))
        }
        Hardware::Faulted { message } => plain(message),
        Hardware::Finished { wrong, checked, neighbour_overwritten, output } => {
            let mut lines = vec![match wrong {
                0 => format!(
                    "reported no error, and all {} were right this time",
                    counted(*checked, "result")
                ),
                _ => format!(
                    "reported no error, and {} of {} were wrong",
                    grouped(*wrong),
                    counted(*checked, "result")
                ),
            }];
            if *neighbour_overwritten > 0 {
                let damage =
                    format!("silently overwrote {}", counted(*neighbour_overwritten, "element"));
                lines.push(format!("{} of the neighbouring buffer", paint(BAD, damage)));
            }
            lines.extend(plain(output).lines().map(|line| format!("printed: {line}")));
            lines.join("\n")
        }
    };
    page.field("the GPU", account);
}

type Row = (&'static str, Option<Measure>, fn(&Cost) -> String);

const ROWS: &[Row] = &[
    ("grid", None, |cost| cost.launch.grid.to_string()),
    ("block", None, |cost| cost.launch.block.to_string()),
    ("SMs with a block", Some(Measure::SmsWithWork), |cost| grouped(cost.sms_with_work)),
    ("registers a thread", None, |cost| cost.registers.map_or("unknown".into(), grouped)),
    ("shared memory a block", None, |cost| bytes(cost.shared_bytes)),
    ("blocks an SM holds", None, |cost| grouped(cost.occupancy.blocks_per_sm)),
    ("limited by", None, |cost| {
        cost.occupancy
            .limited_by
            .iter()
            .map(|limit| format!("{limit:?}").to_lowercase())
            .collect::<Vec<_>>()
            .join(", ")
    }),
    ("occupancy", Some(Measure::Occupancy), |cost| percent(cost.occupancy.occupancy)),
    ("warp instructions", Some(Measure::WarpInstructions), |cost| {
        grouped(cost.counters.warp_instructions)
    }),
    ("active lanes, of 32", Some(Measure::ActiveLanes), |cost| active_lanes(&cost.counters)),
    ("divergent branches", None, |cost| grouped(cost.counters.divergent_branches)),
    ("sectors a request", Some(Measure::SectorsPerRequest), |Cost { counters, .. }| {
        let sectors = counters.global_load_sectors + counters.global_store_sectors;
        let requests = counters.global_load_requests + counters.global_store_requests;
        format!("{:.1}", sectors as f64 / requests.max(1) as f64)
    }),
    ("bank conflicts", Some(Measure::BankConflicts), |Cost { counters, .. }| {
        grouped(counters.shared_load_conflicts + counters.shared_store_conflicts)
    }),
];

fn comparison(page: &mut Page, Comparison { faulty, fixed }: &Comparison, telling: Measure) {
    let row = |&(label, measure, value): &Row| {
        let cells = [label.to_owned(), value(faulty), value(fixed)];
        if measure == Some(telling) {
            cells.iter().map(|cell| paint(STRONG, cell)).chain(["<-".into()]).collect()
        } else {
            cells.to_vec()
        }
    };
    page.blank();
    page.table(
        &["measure", "pitfall", "fixed", "watch"],
        &ROWS.iter().map(row).collect::<Vec<_>>(),
        1,
    );
    let (Some(before), Some(after)) = (&faulty.gpu, &fixed.gpu) else { return };
    page.blank();
    page.line(format_args!("On the GPU, with {}:", counted(before.elements, "element")));
    for (label, timed) in [("pitfall", before), ("fixed", after)] {
        let time = timed.time;
        let verdict = if timed.verified { paint(GOOD, "verified") } else { paint(BAD, "WRONG") };
        let [median, min, max] = [time.median_us, time.min_us, time.max_us].map(microseconds);
        page.field(label, format_args!("{median} ({min} to {max}), {verdict}"));
    }
    page.field("ratio", format_args!("{:.2}", before.time.median_us / after.time.median_us));
}
