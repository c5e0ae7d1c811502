//! What a right answer costs, beside the solution.

use super::case_run::CaseRun;
use super::{Case, Exercise, launch};
use serde::Serialize;
use warplab::internal::Program;
use warplab_sim::counters::Counters;

type Counter = (&'static str, fn(&Counters) -> u64);

const COUNTERS: [Counter; 8] = [
    ("sectors-read", |it| it.global_load_sectors),
    ("sectors-written", |it| it.global_store_sectors),
    ("global-atomic-requests", |it| it.global_atomic_requests),
    ("shared-requests", |it| it.shared_load_requests + it.shared_store_requests),
    ("shared-atomic-requests", |it| it.shared_atomic_requests),
    ("bank-conflicts", |it| it.shared_load_conflicts + it.shared_store_conflicts),
    ("divergent-branches", |it| it.divergent_branches),
    ("warp-instructions", |it| it.warp_instructions),
];

#[derive(Serialize)]
pub struct Costs {
    /// The largest, as the answer launches it.
    pub case: Case,
    /// Those that either of the two has any of.
    pub counters: Vec<Cost>,
}

#[derive(Serialize)]
pub struct Cost {
    pub name: &'static str,
    pub answer: u64,
    pub solution: u64,
    /// Where the answer has the most of it.
    pub line: Option<u32>,
}

impl Costs {
    pub(super) fn of(exercise: &Exercise, answer: &Program, solution: &Program) -> Option<Self> {
        let case =
            exercise.spec.cases.iter().max_by_key(|case| (case.edge.is_none(), case.elements()))?;
        let contents = case.contents();
        let run = |program| {
            let case = launch::chosen_by(exercise, program, case).ok()?;
            let run = CaseRun::run(program, &exercise.name, &case, &contents, None).ok()?;
            Some((run, case))
        };
        let ((answer, case), (solution, _)) = (run(answer)?, run(solution)?);
        let lines = &answer.observed.counters.as_ref()?.lines;
        let cost = |(name, count): Counter| Cost {
            name,
            answer: count(&answer.counters()),
            solution: count(&solution.counters()),
            line: (lines.iter().filter(|line| count(&line.counters) > 0))
                .max_by_key(|line| count(&line.counters))
                .map(|line| line.line),
        };
        let counters = COUNTERS.map(cost).into_iter().filter(|it| it.answer + it.solution > 0);
        Some(Self { case, counters: counters.collect() })
    }
}
