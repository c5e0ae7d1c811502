//! Grades one answer of many, so that whatever it does ends with its own verdict.

use super::Answer;
use crate::exercises::{Error, Exercise, Grader, Reason, Verdict, with_file};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use warplab::internal::Origin;

/// Of each text in a verdict, since those of a whole class are held at once.
const MOST_TEXT_BYTES: usize = 64 << 10;

/// Only a broken exercise, or a machine that could grade nobody, is an error.
pub fn mark(grader: &Grader, exercise: &Exercise, answer: &Answer) -> Result<Verdict, Error> {
    if answer.is_untouched {
        return Ok(Verdict::new(exercise, Path::new(&answer.file), Reason::NotStarted));
    }
    // Under the task's name, since rustc cannot take every name that a learner can give.
    with_file(&exercise.file_name(), &answer.text, |copy| mark_copy(grader, exercise, answer, copy))
}

fn mark_copy(
    grader: &Grader,
    exercise: &Exercise,
    answer: &Answer,
    copy: &Path,
) -> Result<Verdict, Error> {
    let shown = Path::new(&answer.file);
    let unsupported = |why: String| Verdict {
        compiler: Some(grader.compiler),
        message: Some(why),
        ..Verdict::new(exercise, shown, Reason::Unsupported)
    };
    let verdict = match catch_unwind(AssertUnwindSafe(|| grader.grade(exercise, copy))) {
        Ok(Err(Error::Device(refusal))) => unsupported(refusal.to_string()),
        Ok(graded) => graded?,
        Err(_) => {
            unsupported("warplab failed on this answer. Please report it, with the file".into())
        }
    };
    let copy = copy.to_string_lossy();
    let renamed = |text: &str| {
        clipped(text).replace(&*copy, &answer.file).replace(&copy.replace('\\', "/"), &answer.file)
    };
    let origin = Origin::Text {
        file: exercise.file_name(),
        shown: answer.file.clone(),
        text: answer.text.clone(),
    };
    Ok(Verdict {
        file: answer.file.clone(),
        message: verdict.message.as_deref().map(renamed),
        warnings: renamed(&verdict.warnings),
        output: clipped(&verdict.output),
        program: verdict.program.clone().map(|program| program.with_origin(origin)),
        ..verdict
    })
}

fn clipped(text: &str) -> String {
    let (kept, rest) = text.split_at(text.floor_char_boundary(MOST_TEXT_BYTES));
    if rest.is_empty() { kept.into() } else { format!("{kept}\n(cut short)\n") }
}
