//! `warplab learn hand-out`: a teacher's exercises, without their solutions.

use crate::failure::Failure;
use serde::Serialize;
use std::path::PathBuf;
use warplab_course::exercises::Course;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The folder to write, which learners then give as --exercises
    folder: PathBuf,
    /// [default: all of --exercises]
    names: Vec<String>,
}

#[derive(Serialize)]
pub struct HandOut {
    pub folder: String,
    /// The folder of each.
    pub exercises: Vec<String>,
}

pub(super) fn run(course: &Course, Args { folder, names }: &Args) -> Result<HandOut, Failure> {
    let mut exercises = course.select(names)?;
    if names.is_empty() {
        exercises.retain(|exercise| exercise.origin.is_some());
    }
    if exercises.is_empty() || exercises.iter().any(|exercise| exercise.origin.is_none()) {
        let why = "every learner has the built-in exercises, with their solutions. \
                   Hand out your own, with --exercises DIR";
        return Err(Failure::Usage(why.into()));
    }
    let grader = super::grader()?;
    // Nothing is written unless all of it can be.
    let compiled = exercises.iter().map(|exercise| grader.compiled_solution(exercise));
    let compiled = compiled.collect::<Result<Vec<_>, _>>()?;
    let written = (exercises.iter().zip(compiled))
        .map(|(exercise, it)| Ok(it.hand_out(exercise, folder)?.display().to_string()));
    let exercises = written.collect::<Result<_, Failure>>()?;
    Ok(HandOut { folder: folder.display().to_string(), exercises })
}
