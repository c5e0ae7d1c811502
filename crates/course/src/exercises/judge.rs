//! Runs an answer beside the solution on every case, and finds the smallest that it fails.

use super::case_run::CaseRun;
use super::compare::{self, Difference};
use super::launch::Trial;
use super::unseen;
use super::{Case, Error, Exercise, Flaw, Measure, Reason, Who};
use serde::Serialize;
use warplab::internal::Program;
use warplab_debug::panics;
use warplab_sim::finding::{Fault, Finding, Kind};

/// One warp may run this many instructions, plus `STEPS_PER_STEP` for each of the whole solution's.
/// That is enough for one thread to do all the work, and ends an endless loop in a blink.
const LEAST_STEPS: u64 = 20_000;
const STEPS_PER_STEP: u64 = 64;

/// How an answer was compiled.
#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    /// As for a GPU. Costs are counted on this one.
    Optimised,
    /// Every read, write and barrier is where the source has it.
    AsWritten,
}

/// How an answer failed a case.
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
    /// Whether the kernel was launched, so that there is something to draw.
    #[serde(skip)]
    pub is_drawable: bool,
    /// The step limit that it ran under.
    #[serde(skip)]
    pub max_steps: u64,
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
    pub(super) fn bare(reason: Reason, case: Case, max_steps: u64) -> Self {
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
            is_drawable,
            max_steps,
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
}

pub enum Judgement {
    /// With what the kernel printed in the smallest case.
    Pass(String),
    /// With what it printed in that case.
    Miss(Box<Miss>, String),
    /// It compiles, but cannot be launched.
    Refused(Reason, String),
}

/// A budget, or a wasteful launch, counts only once every case is right.
pub fn judge(
    exercise: &Exercise,
    solution: &Program,
    answer: &Program,
    build: Build,
) -> Result<Judgement, Error> {
    let name = &exercise.name;
    let sizes = |program: &Program| {
        let kernel = &program.module.functions[program.module.kernel(name)?];
        Some(kernel.params.iter().map(|param| param.size).collect::<Vec<_>>())
    };
    if sizes(solution).is_some_and(|wanted| sizes(answer) != Some(wanted)) {
        let message =
            format!("keep the kernel `{name}`, with its `#[kernel]` and the task's parameters");
        return Ok(Judgement::Refused(Reason::Signature, message));
    }
    match (Judge { exercise, solution, answer, build }).all_cases() {
        Err(why) if why.is_refusal() => {
            Ok(Judgement::Refused(Reason::Unsupported, why.to_string()))
        }
        judged => judged,
    }
}

/// One build of an answer, beside the solution.
pub struct Judge<'a> {
    pub exercise: &'a Exercise,
    pub solution: &'a Program,
    pub answer: &'a Program,
    pub build: Build,
}

/// How the answer fails one case, if it does, and what it printed.
type Outcome = (Option<Box<Miss>>, String);

impl Judge<'_> {
    fn all_cases(&self) -> Result<Judgement, Error> {
        let (mut over_budget, mut first_output) = (None, None);
        for case in self.exercise.spec.all_cases() {
            match self.case(case, |_, _| true)? {
                (Some(miss), output) if !miss.is_waste() => {
                    return Ok(Judgement::Miss(miss, output));
                }
                (Some(miss), output) if self.build == Build::Optimised => {
                    over_budget = over_budget.or(Some(Judgement::Miss(miss, output)));
                }
                (_, output) => first_output = first_output.or(Some(output)),
            }
        }
        let unseen = if self.build == Build::Optimised { unseen::failure(self)? } else { None };
        Ok(unseen.or(over_budget).unwrap_or(Judgement::Pass(first_output.unwrap_or_default())))
    }

    /// `is_fair` may pass over a case, once it has seen the solution's run.
    pub fn case(
        &self,
        case: &Case,
        is_fair: fn(&Case, &CaseRun) -> bool,
    ) -> Result<Outcome, Error> {
        let Self { exercise, solution, answer, build } = *self;
        let trial = Trial::new(exercise, solution, answer, case)?;
        let (mut missed, mut output) = (None, trial.printed.clone());
        if trial.runs() {
            let (case, contents) = (&trial.case, case.contents());
            let expected = model_answer(exercise, solution, &trial.model, &contents)?;
            if !is_fair(case, &expected) {
                return Ok((None, output));
            }
            let slowness = if build == Build::AsWritten { panics::STEPS_PER_STEP } else { 1 };
            let work = expected.counters().warp_instructions;
            let steps = slowness * (LEAST_STEPS + STEPS_PER_STEP * work);
            let actual = CaseRun::run(answer, &exercise.name, case, &contents, Some(steps))?;
            output += &actual.observed.output;
            missed = miss(exercise, case, &contents, &expected, actual, steps);
        }
        let mut missed = trial.miss(missed);
        if let Some(miss) = &mut missed {
            miss.as_written = build == Build::AsWritten;
        }
        Ok((missed, output))
    }
}

/// The solution's run, which must itself be clean and within the budgets.
fn model_answer(
    exercise: &Exercise,
    solution: &Program,
    case: &Case,
    contents: &[Vec<u8>],
) -> Result<CaseRun, Error> {
    let broken = |problem: String| {
        let (grid, block) = (case.launch.grid, case.launch.block);
        exercise.broken(format!("its solution fails with grid {grid} and block {block}: {problem}"))
    };
    let run = CaseRun::run(solution, &exercise.name, case, contents, None)
        .map_err(|failure| broken(failure.to_string()))?;
    if let Some(finding) = run.observed.findings.first() {
        return Err(broken(format!(
            "{}, at line {}",
            finding.wording().title,
            finding.source.line
        )));
    }
    if let Some((_, Difference { buffer, .. })) = compare::first_difference(case, &run, &run, 0.0) {
        return Err(broken(format!("it writes to the input `{buffer}`")));
    }
    match overrun(exercise, case, &run, &run) {
        Some(over) => Err(broken(format!("it uses {} of {}", over.used, over.measure.name()))),
        None => Ok(run),
    }
}

fn miss(
    exercise: &Exercise,
    case: &Case,
    contents: &[Vec<u8>],
    expected: &CaseRun,
    actual: CaseRun,
    max_steps: u64,
) -> Option<Box<Miss>> {
    let first_finding = |is_error: bool| {
        let finding = actual.observed.findings.iter().find(|it| it.is_error() == is_error)?;
        Some(Reason::Finding(finding.kind()))
    };
    // A launch that was cut short, as a GPU's is by a panic, has no results to compare.
    let trapped = actual.observed.findings.iter().any(|finding| finding.kind() == Kind::Trap);
    let (wrong, difference) =
        compare::first_difference(case, expected, &actual, exercise.spec.tolerance)
            .filter(|_| !(actual.observed.halted || trapped))
            .unzip();
    // A warning fails too: what a GPU merely tolerates is no habit to learn.
    let fault = first_finding(true).or(wrong).or(first_finding(false));
    let overrun = overrun(exercise, case, expected, &actual).filter(|_| fault.is_none());
    let reason = fault.or(overrun.as_ref().map(|over| Reason::Over(over.measure)))?;
    let (findings, inputs) = (actual.observed.findings, case.small_inputs(contents));
    let bare = Miss::bare(reason, case.clone(), max_steps);
    Some(Box::new(Miss { inputs, findings, difference, overrun, is_drawable: true, ..bare }))
}

fn overrun(
    exercise: &Exercise,
    case: &Case,
    expected: &CaseRun,
    actual: &CaseRun,
) -> Option<Overrun> {
    // On one element, or on one value throughout, a good answer can cost many times the solution.
    if case.edge.is_some() {
        return None;
    }
    exercise.spec.budgets.iter().find_map(|(&measure, budget)| {
        let counting = budget.counting();
        let (used, by) = actual.used(measure, counting);
        let allowed = budget.allows(expected.used(measure, counting).0);
        let (line, why) = (actual.costliest_line(measure, counting), budget.why.clone());
        (used > allowed).then_some(Overrun { measure, used, allowed, by, line, why })
    })
}
