//! Runs a failed case again as a checked debug build, to say what panicked or overflowed.

use super::case_run::CaseRun;
use super::{Exercise, Miss, launch};
use warplab::internal::Program;
use warplab_debug::panics;
use warplab_sim::finding::{Fault, Finding, Kind, Last, Stop};

pub fn could_say_more(miss: &Miss) -> bool {
    miss.findings
        .iter()
        .any(|finding| panics::is_silent(finding) || finding.kind() == Kind::OutOfBounds)
}

/// A kernel that ran to its end in the optimised build, on a sound launch, and was wrong.
pub fn could_have_wrapped(miss: &Miss) -> bool {
    let has_cause = miss.launch_flaw.is_some()
        || miss.findings.iter().any(|it| matches!(it.kind(), Kind::Trap | Kind::StepLimit));
    miss.is_drawable && !(has_cause || miss.as_written || miss.is_waste() || miss.is_only_warned())
}

/// Puts first the overflow that a failed case has, where nothing else goes wrong before it.
pub fn lead_with_overflow(exercise: &Exercise, miss: &mut Miss, checked: &Program) {
    let (case, limit) = (&miss.case, miss.limit.unoptimised());
    let Ok(run) = CaseRun::run(checked, &exercise.name, case, &case.contents(), Some(limit)) else {
        return;
    };
    let mut errors: Vec<_> = run.observed.findings.into_iter().filter(Finding::is_error).collect();
    if errors.is_empty() || !errors.iter().all(panics::is_silent) {
        return;
    }
    add_messages(&mut errors[..1], exercise, miss, checked);
    if matches!(&errors[0].fault, Fault::Trap(Stop::Panicked { message, .. }) if message.ends_with("with overflow"))
    {
        miss.findings.insert(0, errors.swap_remove(0));
        miss.has_wrapped = true;
    }
}

fn add_messages(findings: &mut [Finding], exercise: &Exercise, miss: &Miss, checked: &Program) {
    let (kernel, case) = launch::as_run(exercise, &miss.case);
    panics::explain(findings, &checked.module, |module, watcher| {
        let program = Program { module, ..checked.clone() };
        // If it cannot run, the verdict stands as it is.
        let _ = CaseRun::watch(&program, &kernel, &case, miss.limit.unoptimised(), watcher);
    });
}

pub fn explain(exercise: &Exercise, miss: &mut Miss, checked: &Program) {
    // The thread that strayed may have overflowed on its way there.
    let stray = miss.findings.iter().find(|finding| finding.kind() == Kind::OutOfBounds);
    let suspicion = stray.cloned().map(|mut panic| {
        (panic.count, panic.last) = (1, Last { block: panic.block, thread: panic.thread });
        panic.fault = Fault::Trap(Stop::Panic);
        panic
    });
    let mut findings = std::mem::take(&mut miss.findings);
    let found = findings.len();
    findings.extend(suspicion);
    add_messages(&mut findings, exercise, miss, checked);
    let (known, suspected) = findings.split_at(found);
    if suspected
        .iter()
        .any(|it| panics::is_silent(it) || known.iter().any(|known| known.fault == it.fault))
    {
        findings.truncate(found);
    }
    miss.findings = findings;
}
