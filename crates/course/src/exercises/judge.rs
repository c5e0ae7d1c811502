//! Runs an answer beside the solution on every case, and finds the smallest that it fails.

use super::case_run::CaseRun;
use super::compare::{self, Difference};
use super::launch::Trial;
use super::run_limit::RunLimit;
use super::unseen;
use super::{Case, Error, Exercise, Miss, Overrun, Reason};
use warplab::internal::Program;
use warplab_sim::finding::Kind;

/// How an answer was compiled.
#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    /// As for a GPU. Costs are counted on this one.
    Optimised,
    /// Every read, write and barrier is where the source has it.
    AsWritten,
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
        let cause = match sizes(answer) {
            Some(_) => "its parameters have changed",
            None => "the file does not define it",
        };
        let message = format!(
            "keep the kernel `{name}`, with its `#[kernel]` and the task's parameters: {cause}"
        );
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
            let limit = RunLimit::beside(expected.counters().warp_instructions);
            let limit = if build == Build::AsWritten { limit.unoptimised() } else { limit };
            let actual = CaseRun::run(answer, &exercise.name, case, &contents, Some(limit))?;
            output += &actual.observed.output;
            missed = miss(exercise, case, &contents, &expected, actual, limit);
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
    limit: RunLimit,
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
    let bare = Miss::bare(reason, case.clone(), limit);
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
