//! One case, as the solution launches it and as an answer does.

use super::call::{Called, call};
use super::flaw::{Flaw, LaunchFault};
use super::rules::Choice;
use crate::exercises::case_run::simulator;
use crate::exercises::run_limit::RunLimit;
use crate::exercises::{Case, Error, Exercise, Miss, Reason};
use warplab::Device;
use warplab::internal::Program;
use warplab_grid::KernelNeeds;
use warplab_sim::finding::Finding;

pub struct Trial {
    /// With the solution's launch.
    pub model: Case,
    /// With the answer's.
    pub case: Case,
    /// What the answer's `launch` printed.
    pub printed: String,
    errors: Vec<Finding>,
    refusal: Option<Flaw>,
    flaws: Vec<Flaw>,
}

impl Trial {
    /// Where the exercise gives the launch, both have that one.
    pub fn new(
        exercise: &Exercise,
        solution: &Program,
        answer: &Program,
        case: &Case,
    ) -> Result<Self, Error> {
        let name = &exercise.name;
        let Some(spec) = &exercise.spec.launch else {
            let (printed, errors, refusal, flaws) = Default::default();
            let (model, case) = (case.clone(), case.clone());
            return Ok(Self { model, case, printed, errors, refusal, flaws });
        };
        let broken = |problem: String| {
            let values = case.values.iter().map(|(name, value)| format!("{name} = {value}"));
            let values = values.collect::<Vec<_>>().join(", ");
            exercise.broken(format!("its solution's `launch` fails with {values}: {problem}"))
        };
        let model = call(name, spec, solution, case).map_err(|why| broken(why.to_string()))?;
        if let Some(error) = model.errors.first() {
            return Err(broken(format!(
                "{}, at line {}",
                error.wording().title,
                error.source.line
            )));
        }
        let model = model.case;
        let needs = needs_of(name, solution).map_err(|why| broken(why.to_string()))?;
        let standard = Choice::new(spec, &model, needs);
        let judged = |choice: &Choice, case: &Case| match choice.refusal(&standard) {
            None if case.is_launched() => (None, choice.flaws(&standard)),
            refusal => (refusal, Vec::new()),
        };
        let (refusal, flaws) = judged(&standard, &model);
        if let Some(flaw) = refusal.into_iter().chain(flaws).next() {
            return Err(broken(flaw.why));
        }
        if model.is_launched() && model.arrays().any(|array| array.len() == 0) {
            return Err(broken("it launches on an empty buffer, and should give `None`".into()));
        }
        let Called { case, errors, printed } = call(name, spec, answer, case)?;
        let (refusal, flaws) = judged(&Choice::new(spec, &case, needs_of(name, answer)?), &case);
        Ok(Self { model, case, printed, errors, refusal, flaws })
    }

    /// Whether there is a kernel to run. A flawed launch is run too, to show what comes of it.
    pub fn runs(&self) -> bool {
        self.refusal.is_none() && self.case.is_launched() && self.case.has_kernel_arguments()
    }

    /// How the case failed, given how its kernel did. A flaw that explains a failure is named in
    /// its place, and one that only wastes the GPU gives way to it.
    pub fn miss(self, kernel: Option<Box<Miss>>) -> Option<Box<Miss>> {
        let limit = RunLimit::FOR_LAUNCH_FUNCTION;
        if let Some(error) = self.errors.first() {
            let miss = Miss::bare(Reason::Finding(error.kind()), self.case, limit);
            return Some(Box::new(Miss { findings: self.errors, ..miss }));
        }
        let failed = kernel.as_ref().is_some_and(|miss| !miss.is_waste());
        let strayed = kernel.iter().flat_map(|miss| &miss.findings).any(Finding::is_error);
        let counts = |flaw: &Flaw| match flaw.fault {
            // A kernel may make do with less than the task supposes.
            LaunchFault::TooLittleShared => strayed,
            fault => !(failed && fault.is_waste()),
        };
        let is_drawable = self.runs();
        let Some(flaw) = self.refusal.or(self.flaws.into_iter().find(counts)) else {
            return kernel;
        };
        let reason = Reason::Launch(flaw.fault);
        let miss = kernel.map_or_else(|| Miss::bare(reason, self.case, limit), |miss| *miss);
        Some(Box::new(Miss { reason, overrun: None, launch_flaw: Some(flaw), is_drawable, ..miss }))
    }
}

fn needs_of(kernel: &str, program: &Program) -> Result<KernelNeeds, Error> {
    let sim = Device::open_simulator(simulator(None));
    Ok(sim.load_program(program.clone())?.kernel(kernel)?.needs())
}
