//! Runs a graded answer once more, to be drawn.

use super::trial::{self, Staged};
use super::{Exercise, Miss, Verdict};
use crate::failure::Failure;
use crate::trace::Tracer;
use std::sync::Arc;
use warplab::Device;
use warplab::internal::SimSettings;

/// The case that it failed, with the same data, or the first case of an answer that passed.
/// One that could not be launched leaves the tracer empty.
pub fn replay(exercise: &Exercise, verdict: &Verdict, tracer: &Arc<Tracer>) -> Result<(), Failure> {
    let (Some(program), Some(source)) = (&verdict.program, verdict.source) else { return Ok(()) };
    let (case, max_steps) = match (&verdict.miss, exercise.spec.cases.first()) {
        (Some(miss), _) => (&miss.case, Some(miss.max_steps)),
        (None, Some(case)) if verdict.passed => (case, None),
        (None, _) => return Ok(()),
    };
    // A finding has a thread of its own to show.
    let miss = verdict.miss.as_deref().filter(|miss| miss.findings.is_empty());
    if let Some(who) = miss.and_then(Miss::suspect) {
        tracer.point_at(who.block, who.thread);
    }
    let sim = Device::open_simulator(SimSettings {
        tracer: Some(tracer.clone()),
        ..trial::simulator(max_steps)
    });
    let staged = Staged::new(&sim, program, &exercise.name, case, &case.contents(source.0))?;
    Ok(staged.call.run().map(drop)?)
}
