//! Proves an exercise's cases by mutating its solution: each mutant must fail, or be listed in
//! `exercise.toml` as equivalent.

mod batch;
mod mutants;

pub use mutants::Change;

use super::judge::{Build, Judgement, judge};
use super::{Equivalent, Error, Exercise, Grader, Reason};
use batch::Batch;
use mutants::Mutant;
use serde::Serialize;
use warplab::internal::Program;
use warplab_toolchain::Error as BuildError;

/// Each mutant of a batch is run in a copy of the whole, so a larger one gains nothing.
const BATCH_SIZE: usize = 48;

#[derive(Serialize)]
pub struct MutationProof {
    pub name: String,
    /// How many compile, and fail.
    pub failed: usize,
    /// Those that pass, as the exercise says they should.
    pub equivalent: Vec<Change>,
    /// Those that pass, with no reason given.
    pub survivors: Vec<Change>,
    /// Listings that name no mutant that passes.
    pub stale: Vec<Equivalent>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    DoesNotCompile,
    Fails,
    Passes,
}

impl MutationProof {
    pub fn of(exercise: &Exercise, grader: &Grader) -> Result<Self, Error> {
        let mutants = mutants::of(&exercise.solution).map_err(|error| {
            exercise.broken(format!("solution.rs, line {}: {error}", error.span().start().line))
        })?;
        let (mut failed, mut passing) = (0, Vec::new());
        for mutants in mutants.chunks(BATCH_SIZE) {
            for (mutant, fate) in mutants.iter().zip(sift(exercise, grader, mutants)?) {
                match fate.map_or_else(|| grade_alone(exercise, grader, mutant), Ok)? {
                    Fate::DoesNotCompile => {}
                    Fate::Fails => failed += 1,
                    Fate::Passes => passing.push(mutant.change.clone()),
                }
            }
        }
        let listed = &exercise.spec.equivalent;
        let names = |listing: &Equivalent, change: &Change| {
            (listing.line, &listing.from, &listing.to) == (change.line, &change.from, &change.to)
        };
        let stale = listed.iter().filter(|it| !passing.iter().any(|change| names(it, change)));
        let stale = stale.cloned().collect();
        let (equivalent, survivors) =
            passing.into_iter().partition(|change| listed.iter().any(|it| names(it, change)));
        Ok(Self { name: exercise.name.clone(), failed, equivalent, survivors, stale })
    }

    pub fn holds(&self) -> bool {
        self.survivors.is_empty() && self.stale.is_empty()
    }
}

/// Just as a learner's file is.
fn grade_alone(exercise: &Exercise, grader: &Grader, mutant: &Mutant) -> Result<Fate, Error> {
    Ok(match grader.grade_text(exercise, &mutant.source)?.reason {
        Reason::Pass => Fate::Passes,
        Reason::CompileError | Reason::Signature => Fate::DoesNotCompile,
        _ => Fate::Fails,
    })
}

/// The fates that one optimised build of all the mutants settles, which are most.
fn sift(
    exercise: &Exercise,
    grader: &Grader,
    mutants: &[Mutant],
) -> Result<Vec<Option<Fate>>, Error> {
    let (unsettled, solution) = (vec![None; mutants.len()], grader.solution(exercise)?);
    let (mut fates, mut members) = (unsettled.clone(), Vec::from_iter(0..mutants.len()));
    let program = loop {
        // The solution goes last. Unless it passes in a batch, no failure there means anything.
        let sources = members.iter().map(|&member| mutants[member].source.as_str());
        let batch = Batch::new(exercise, sources.chain([exercise.solution.as_str()]));
        let blamed = match grader.compile_text(batch::FILE, &batch.text) {
            Ok(compiled) => break Program::parse("the mutants", compiled.ptx),
            Err(Error::Toolchain(BuildError::Compile(errors))) => batch.blamed(&errors),
            Err(error) => return Err(error),
        };
        if blamed.is_empty() || blamed.contains(&members.len()) {
            return Ok(unsettled);
        }
        for &place in blamed.iter().rev() {
            fates[members.remove(place)] = Some(Fate::DoesNotCompile);
        }
    };
    let Ok(program) = program else { return Ok(unsettled) };
    let judged =
        |place| judge(exercise, &solution, &batch::member(&program, place), Build::Optimised);
    if !matches!(judged(members.len())?, Judgement::Pass(_)) {
        return Ok(unsettled);
    }
    for (place, &member) in members.iter().enumerate() {
        fates[member] = matches!(judged(place)?, Judgement::Miss(..)).then_some(Fate::Fails);
    }
    Ok(fates)
}
