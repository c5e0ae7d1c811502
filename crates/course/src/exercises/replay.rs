//! Runs a graded answer once more, to be drawn.

use super::case_run::{self, Staged};
use super::{Error, Exercise, Verdict, launch};
use std::sync::Arc;
use warplab::Device;
use warplab::internal::{SimSettings, TraceHook};

/// The case that it failed, with the same data, or the first case of an answer that passed.
/// One that could not be launched leaves the tracer empty.
pub fn replay(
    exercise: &Exercise,
    verdict: &Verdict,
    tracer: Arc<dyn TraceHook>,
) -> Result<(), Error> {
    let Some(program) = &verdict.program else { return Ok(()) };
    let first = exercise.spec.cases.iter().find(|case| case.arrays().all(|it| it.len() > 0));
    let (case, max_steps) = match (&verdict.miss, first) {
        (Some(miss), _) if miss.is_drawable => (&miss.case, Some(miss.max_steps)),
        (None, Some(case)) if verdict.passed => {
            (&launch::chosen_by(exercise, program, case)?, None)
        }
        _ => return Ok(()),
    };
    let sim = Device::open_simulator(SimSettings {
        tracer: Some(tracer),
        ..case_run::simulator(max_steps)
    });
    let staged = Staged::new(&sim, program, &exercise.name, case, &case.contents())?;
    Ok(staged.call.run().map(drop)?)
}
