//! The parts of `warplab learn` that need no compiler.

use super::OpenCourse;
use crate::failure::Failure;
use serde::Serialize;
use warplab_course::exercises::{Chapter, Exercise, Status};

#[derive(Serialize)]
pub struct Listing {
    /// `None` until there is one.
    pub folder: Option<String>,
    pub exercises: Vec<Listed>,
}

#[derive(Serialize)]
pub struct Listed {
    pub name: String,
    pub number: Option<u64>,
    pub title: String,
    /// The path of its chapter of the guide.
    pub chapter: Option<String>,
    pub file: String,
    pub status: Status,
}

pub(super) fn list(OpenCourse { course, folder, .. }: &OpenCourse) -> Result<Listing, Failure> {
    let listed = |(exercise, status): (&Exercise, Status)| Listed {
        name: exercise.name.clone(),
        number: exercise.number(),
        title: exercise.spec.title.clone(),
        chapter: exercise.spec.chapter.map(Chapter::path),
        file: folder.file(exercise).display().to_string(),
        status,
    };
    Ok(Listing {
        folder: folder.exists().then(|| folder.path().display().to_string()),
        exercises: course.exercises.iter().zip(folder.statuses(course)?).map(listed).collect(),
    })
}

#[derive(Serialize)]
pub struct Hints {
    pub name: String,
    /// All that have been asked for so far.
    pub hints: Vec<String>,
    pub remaining: usize,
    #[serde(skip)]
    pub has_solution: bool,
}

pub(super) fn hint(opened: &OpenCourse, exercise: &Exercise) -> Result<Hints, Failure> {
    let (shown, later) = exercise.spec.hints.split_at(opened.folder.take_hint(exercise)?);
    Ok(Hints {
        name: exercise.name.clone(),
        hints: shown.to_vec(),
        remaining: later.len(),
        has_solution: exercise.solution_source().is_ok(),
    })
}

#[derive(Serialize)]
pub struct Solution {
    pub name: String,
    pub solution: String,
}

pub(super) fn solution(exercise: &Exercise) -> Result<Solution, Failure> {
    Ok(Solution { name: exercise.name.clone(), solution: exercise.solution_source()?.into() })
}

#[derive(Serialize)]
pub struct Reset {
    pub name: String,
    pub file: String,
    /// Where the learner's version is, if there was one.
    pub backup: Option<String>,
}

pub(super) fn reset(opened: &OpenCourse, exercise: &Exercise) -> Result<Reset, Failure> {
    opened.furnish()?;
    Ok(Reset {
        name: exercise.name.clone(),
        backup: opened.folder.reset(exercise)?.map(|path| path.display().to_string()),
        file: opened.folder.file(exercise).display().to_string(),
    })
}
