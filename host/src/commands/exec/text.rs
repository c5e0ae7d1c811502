//! The report of `exec`.

use super::ExecReport;
use super::finding::ExecFinding;
use crate::render::ci::{Case, Cases, Level, Problem};
use crate::render::device::device_field;
use crate::render::text::{BAD, NOTICE, Page, paint, plain};
use crate::render::{Report, findings};
use warplab_driver::Objects;
use warplab_grid::{counted, grouped};

const MOST_CALLS_SHOWN: usize = 8;

impl Report for ExecReport {
    fn render(&self, page: &mut Page) {
        page.blank();
        page.heading(format_args!(
            "{}: exit code {}",
            plain(&self.command.join(" ")),
            self.command_exit_code
        ));
        device_field(page, &self.device);
        let (allowed, standing): (Vec<_>, Vec<_>) =
            self.findings.iter().partition(|found| found.allowed);
        page.field("checks", checks(self, &standing));
        for found in allowed {
            let place =
                found.source.as_ref().map_or(String::new(), |source| format!(", at {source}"));
            let excused = format!("{} in `{}`{place}", found.kind.name(), found.culprits[0]);
            page.field("allowed", plain(&excused));
        }
        failed_calls(page, self);
        page.field("not freed", unreleased(self.unreleased));
        for (label, lines) in [("note", &self.notices), ("warning", &self.warnings)] {
            lines.iter().for_each(|line| page.field(label, paint(NOTICE, plain(line))));
        }
        for failure in &self.strict_failures {
            page.field("strict", paint(BAD, plain(&format!("{failure}, so exec exits with 1"))));
        }
        for found in standing {
            page.blank();
            page.line(found.diagnostic());
            if found.launches > 1 {
                page.line(found.repeats());
            }
        }
        if let Some(error) = self.first_error() {
            let (kind, kernel) = (error.kind.name(), plain(&error.culprits[0]));
            page.blank();
            page.line(format_args!(
                "An error makes exec exit with 1. If one is intended, excuse it as in --allow {kind}:{kernel}"
            ));
        }
    }

    fn exit_code(&self) -> u8 {
        match self.command_exit_code {
            _ if self.first_error().is_some() || !self.strict_failures.is_empty() => 1,
            0 if self.crashed => 3,
            code => code,
        }
    }

    fn leaves_stdout_alone(&self) -> bool {
        true
    }
}

fn checks(report: &ExecReport, standing: &[&ExecFinding]) -> String {
    let launches = match report.launches {
        0 if standing.is_empty() => return "0 launches checked".into(),
        1 => "1 launch".into(),
        count => format!("{} launches", grouped(count)),
    };
    let kernels = counted(report.kernels.len() as u64, "kernel");
    let how = if report.checked { "checked".into() } else { paint(NOTICE, "run with --no-checks") };
    let errors = standing.iter().filter(|found| found.is_error()).count();
    format!(
        "{launches} {how}, of {kernels}: {}",
        findings::tally_of(errors, standing.len() - errors)
    )
}

/// Those that are not supported are among the warnings.
fn failed_calls(page: &mut Page, report: &ExecReport) {
    let mut calls = report.failed_calls.iter().filter(|call| !call.is_unsupported());
    for call in calls.by_ref().take(MOST_CALLS_SHOWN) {
        let code = call.name.clone().unwrap_or_else(|| format!("code {}", call.code));
        let times = if call.count > 1 {
            format!(", {}", counted(call.count, "time"))
        } else {
            String::new()
        };
        page.field(
            "failed",
            plain(&format!("{} gave {code}{times}\n{}", call.function, call.reason)),
        );
    }
    if let more @ 1.. = calls.count() {
        page.field("failed", format_args!("and {more} more, which --json lists"));
    }
}

/// Empty if there are none.
fn unreleased(objects: Objects) -> String {
    let Objects { contexts, modules, allocations, streams, events } = objects;
    let all = [
        (contexts, "context"),
        (modules, "module"),
        (allocations, "allocation"),
        (streams, "stream"),
        (events, "event"),
    ];
    all.iter()
        .filter(|kind| kind.0 > 0)
        .map(|&(count, noun)| counted(count, noun))
        .collect::<Vec<_>>()
        .join(", ")
}

impl Cases for ExecReport {
    fn cases(&self) -> Vec<Case> {
        let problems_of = |kernel: Option<&String>| {
            let own = self.findings.iter().filter(|found| found.kernel.as_ref() == kernel);
            own.map(ExecFinding::problem).collect::<Vec<_>>()
        };
        let kernel = |name: &String| Case { name: name.clone(), problems: problems_of(Some(name)) };
        let warnings =
            self.warnings.iter().map(|warning| Problem::new(Level::Warning, "exec", warning));
        let failed = format!("the command exited with {}", self.command_exit_code);
        let failures =
            [(self.command_exit_code != 0, &*failed), (self.crashed, "the simulator panicked")];
        let failures = failures
            .iter()
            .filter(|failure| failure.0)
            .map(|failure| failure.1)
            .chain(self.strict_failures.iter().map(String::as_str))
            .map(|failure| Problem::new(Level::Error, "exec", failure));
        let problems = problems_of(None).into_iter().chain(failures).chain(warnings).collect();
        let command = Case { name: self.command.join(" "), problems };
        self.kernels.keys().map(kernel).chain([command]).collect()
    }
}
