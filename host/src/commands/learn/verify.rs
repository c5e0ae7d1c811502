//! `warplab learn verify`: whether exercises grade as their authors say.

use crate::failure::Failure;
use rayon::prelude::*;
use serde::Serialize;
use warplab_course::exercises::{Exercise, MutationProof, Reason, Verdict};
use warplab_toolchain::Compiler;

#[derive(Serialize)]
pub struct Proofs {
    pub compiler: Compiler,
    pub proofs: Vec<Proof>,
    /// One for each exercise, under `--mutants`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mutants: Vec<MutationProof>,
}

#[derive(Serialize)]
pub struct Proof {
    /// `task`, `solution`, or what an attempt does.
    pub what: String,
    pub expected: Reason,
    pub holds: bool,
    #[serde(flatten)]
    pub verdict: Verdict,
}

pub(super) fn run(exercises: &[&Exercise], with_mutants: bool) -> Result<Proofs, Failure> {
    let mut claims = Vec::new();
    for &exercise in exercises {
        claims.push((exercise, "task", exercise.task.clone(), exercise.spec.task_verdict));
        claims.push((exercise, "solution", exercise.solution_source()?.into(), Reason::Pass));
        for attempt in &exercise.spec.attempts {
            let source = attempt.source(&exercise.solution).map_err(|why| exercise.broken(why))?;
            claims.push((exercise, &attempt.what, source, attempt.verdict));
        }
    }
    let grader = super::grader()?;
    let prove = |(exercise, what, source, expected): (&Exercise, &str, String, Reason)| {
        let verdict = Verdict { program: None, ..grader.grade_text(exercise, &source)? };
        Ok(Proof { what: what.into(), expected, holds: verdict.is(expected), verdict })
    };
    let proofs = claims.into_par_iter().map(prove).collect::<Result<_, Failure>>()?;
    let mutated = if with_mutants { exercises } else { &[] };
    let mutants = mutated.par_iter().map(|exercise| MutationProof::of(exercise, &grader));
    Ok(Proofs { compiler: grader.compiler, proofs, mutants: mutants.collect::<Result<_, _>>()? })
}
