//! Runs a failed case again as a checked debug build, to say what panicked or overflowed.

use super::case_run::CaseRun;
use super::{Exercise, Miss, launch};
use warplab::internal::Program;
use warplab_debug::panics;
use warplab_sim::finding::{Fault, Kind, Last, Stop};

pub fn could_say_more(miss: &Miss) -> bool {
    miss.findings
        .iter()
        .any(|finding| panics::is_silent(finding) || finding.kind() == Kind::OutOfBounds)
}

pub fn explain(exercise: &Exercise, miss: &mut Miss, checked: &Program) {
    // The thread that strayed may have overflowed on its way there.
    let stray = miss.findings.iter().find(|finding| finding.kind() == Kind::OutOfBounds);
    let suspicion = stray.cloned().map(|mut panic| {
        (panic.count, panic.last) = (1, Last { block: panic.block, thread: panic.thread });
        panic.fault = Fault::Trap(Stop::Panic);
        panic
    });
    let found = miss.findings.len();
    miss.findings.extend(suspicion);
    let (kernel, case) = launch::as_run(exercise, &miss.case);
    panics::explain(&mut miss.findings, &checked.module, |module, watcher| {
        let program = Program { module, ..checked.clone() };
        // If it cannot run, the verdict stands as it is.
        let _ = CaseRun::watch(&program, &kernel, &case, miss.limit.unoptimised(), watcher);
    });
    let (known, suspected) = miss.findings.split_at(found);
    if suspected
        .iter()
        .any(|it| panics::is_silent(it) || known.iter().any(|known| known.fault == it.fault))
    {
        miss.findings.truncate(found);
    }
}
