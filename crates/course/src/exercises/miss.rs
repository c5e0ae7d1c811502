//! How an answer failed a case, and which of the symptoms to put first.

use super::run_limit::RunLimit;
use super::{Case, Difference, Flaw, Measure, Reason, Who};
use serde::Serialize;
use warplab_sim::finding::{Fault, Finding, Kind};

#[derive(Serialize)]
pub struct Miss {
    #[serde(skip)]
    pub reason: Reason,
    pub case: Case,
    /// By name, the starting values of the buffers that are small enough to read.
    #[serde(skip)]
    pub inputs: Vec<(String, String)>,
    pub findings: Vec<Finding>,
    pub difference: Option<Difference>,
    pub overrun: Option<Overrun>,
    /// What is wrong with the launch that the learner chose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub launch_flaw: Option<Flaw>,
    /// The optimised code is right, and the fault is only in the code as it was written.
    pub as_written: bool,
    /// Its first finding is an overflow from the checked build, and all else is the optimised one's.
    #[serde(skip)]
    pub has_wrapped: bool,
    /// Whether the kernel was launched, so that there is something to draw.
    #[serde(skip)]
    pub is_drawable: bool,
    /// What it ran under.
    #[serde(skip)]
    pub(super) limit: RunLimit,
}

#[derive(Serialize)]
pub struct Overrun {
    pub measure: Measure,
    pub used: u64,
    pub allowed: u64,
    /// The busiest thread, of a measure per thread.
    pub by: Option<Who>,
    pub line: Option<u32>,
    pub why: String,
}

impl Miss {
    /// With nothing to say of the kernel.
    pub(super) fn bare(reason: Reason, case: Case, limit: RunLimit) -> Self {
        let (inputs, findings, difference, overrun, launch_flaw, is_drawable) = Default::default();
        Self {
            reason,
            case,
            inputs,
            findings,
            difference,
            overrun,
            launch_flaw,
            as_written: false,
            has_wrapped: false,
            is_drawable,
            limit,
        }
    }

    /// Whether the results are right, and only cost too much.
    pub fn is_waste(&self) -> bool {
        self.overrun.is_some() || matches!(self.reason, Reason::Launch(fault) if fault.is_waste())
    }

    /// The thread that wrote the first wrong element or should have, or that went over a budget.
    pub fn suspect(&self) -> Option<Who> {
        let writer = self.difference.as_ref().and_then(|it| it.writer.or(it.solution_writer));
        writer.or(self.overrun.as_ref().and_then(|overrun| overrun.by))
    }

    pub fn has_panicked(&self) -> bool {
        self.findings.iter().any(|finding| finding.kind() == Kind::Trap)
    }

    /// Whether threads wait at two copies of one barrier of the source.
    pub fn has_copied_barrier(&self) -> bool {
        self.findings.iter().any(|finding| {
            matches!(&finding.fault, Fault::SplitBarrier { other }
                if other.source.line == finding.source.line && other.source.file == finding.source.file)
        })
    }

    /// The finding that is likeliest to be the cause of the rest. `None` where wrong results or a
    /// budget say more than any finding does.
    pub fn leading_finding(&self) -> Option<&Finding> {
        let error = |kind| self.findings.iter().find(|it| it.is_error() && it.kind() == kind);
        let first = self.findings.iter().find(|it| it.is_error());
        match first.map(Finding::kind) {
            // A read that lost a race found nothing there yet.
            Some(Kind::UninitializedRead) => error(Kind::DataRace).or(first),
            Some(_) => first,
            None => self.findings.first().filter(|_| self.is_only_warned()),
        }
    }

    /// The results of this case are right, and its findings are no errors.
    pub fn is_only_warned(&self) -> bool {
        matches!(self.reason, Reason::Finding(_)) && !self.findings.iter().any(Finding::is_error)
    }
}
