//! Runs a graded answer once more, to be drawn or debugged.

use super::case_run::{self, Staged};
use super::run_limit::RunLimit;
use super::{Case, Error, Exercise, Miss, Verdict, launch};
use std::sync::Arc;
use warplab::Device;
use warplab::internal::{Observed, Program, SimSettings, TraceHook};
use warplab_arrays::ElementType;
use warplab_grid::Dim3;
use warplab_sim::finding::Fault;
use warplab_sim::observe::Watcher;

/// The case that it failed, with the same data, or the first case of an answer that passed.
/// One that could not be launched leaves the tracer empty.
pub fn replay(
    exercise: &Exercise,
    verdict: &Verdict,
    tracer: Arc<dyn TraceHook>,
) -> Result<(), Error> {
    let Some(program) = &verdict.program else { return Ok(()) };
    let (case, limit) = match (&verdict.miss, first_with_data(exercise)) {
        (Some(miss), _) if miss.is_drawable => (&miss.case, Some(miss.limit)),
        (None, Some(case)) if verdict.passed => {
            (&launch::chosen_by(exercise, program, case)?, None)
        }
        _ => return Ok(()),
    };
    let sim =
        Device::open_simulator(SimSettings { tracer: Some(tracer), ..case_run::simulator(limit) });
    let staged = Staged::new(&sim, program, &exercise.name, case, &case.contents())?;
    Ok(staged.call.run().map(drop)?)
}

/// A launch that a debugger can make as often as it likes, each time on the data that were graded.
pub struct Replay {
    pub kernel: String,
    pub case: Case,
    contents: Vec<Vec<u8>>,
    limit: Option<RunLimit>,
}

/// Where a debugger should open.
pub struct Start {
    pub block: Dim3,
    pub thread: Dim3,
    /// A line or a function. `None` for the thread's first line.
    pub place: Option<String>,
}

impl Replay {
    /// The case that failed, or the first case of an answer that passed. Where the fault is in the
    /// launch that the learner chose, it is the call of their `launch`.
    pub fn to_debug(exercise: &Exercise, verdict: &Verdict) -> Result<(Self, Start), Error> {
        let (miss, mut start) = (verdict.miss.as_deref(), Start::first_thread());
        let case = match miss {
            Some(miss) if miss.launch_flaw.is_some() => {
                start.place = Some("launch".into());
                let mut case = miss.case.clone();
                case.launch = Case::NO_LAUNCH;
                case
            }
            Some(miss) => {
                start = Start::of(miss).unwrap_or(start);
                miss.case.clone()
            }
            None => match verdict.program.as_ref().zip(first_with_data(exercise)) {
                Some((program, case)) => launch::chosen_by(exercise, program, case)?,
                None => return Err(Error::Input(format!("{} has no case to run", exercise.name))),
            },
        };
        let (kernel, case) = launch::as_run(exercise, &case);
        let contents = case.contents();
        let limit = miss.map(|miss| miss.limit.unoptimised());
        Ok((Self { kernel, case, contents, limit }, start))
    }

    pub fn buffers(&self) -> impl Iterator<Item = (&str, ElementType)> {
        self.case.arrays().map(|array| (&*array.name, array.element))
    }

    pub fn watch(&self, program: &Program, watcher: &mut dyn Watcher) -> Result<Observed, Error> {
        let sim = Device::open_simulator(case_run::simulator(self.limit));
        let staged = Staged::new(&sim, program, &self.kernel, &self.case, &self.contents)?;
        Ok(staged.call.run_watched(watcher)?)
    }
}

impl Start {
    fn first_thread() -> Self {
        Self { block: Dim3::new(0, 0, 0), thread: Dim3::new(0, 0, 0), place: None }
    }

    fn of(miss: &Miss) -> Option<Self> {
        let (block, thread, line) = match miss.leading_finding() {
            // That thread never comes to the finding's line.
            Some(it) if matches!(it.fault, Fault::MissedBarrier { .. }) => {
                (it.block, it.thread, None)
            }
            Some(it) => (it.block, it.thread, Some(it.source.line)),
            None => miss.suspect().map(|who| (who.block, who.thread, who.line))?,
        };
        // The solution's thread may be one that the answer's own launch does not have.
        let is_within = |at: Dim3, size: Dim3| at.x < size.x && at.y < size.y && at.z < size.z;
        let launch = miss.case.launch;
        let is_there = is_within(block, launch.grid) && is_within(thread, launch.block);
        (is_there || !miss.case.is_launched()).then(|| Self {
            block,
            thread,
            place: line.map(|line| line.to_string()),
        })
    }
}

fn first_with_data(exercise: &Exercise) -> Option<&Case> {
    exercise.spec.cases.iter().find(|case| case.arrays().all(|it| it.len() > 0))
}
