//! Grades one answer of many, so that whatever it does ends with its own verdict.

use super::Answer;
use crate::exercises::{Error, Exercise, Grader, Reason, Verdict};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use warplab::internal::Origin;

/// Only a broken exercise, or a machine that could grade nobody, is an error.
pub fn mark(grader: &Grader, exercise: &Exercise, answer: &Answer) -> Result<Verdict, Error> {
    let shown = Path::new(&answer.file);
    if answer.is_untouched {
        return Ok(Verdict::new(exercise, shown, Reason::NotStarted));
    }
    // Under the task's name, since rustc cannot take every name that a learner can give.
    let unwritable = |cause| Error::Environment(format!("cannot write a temporary file: {cause}"));
    let folder = tempfile::tempdir().map_err(unwritable)?;
    let copy = folder.path().join(exercise.file_name());
    std::fs::write(&copy, &answer.text).map_err(unwritable)?;

    let unsupported = |why: String| Verdict {
        compiler: Some(grader.compiler),
        message: Some(why),
        ..Verdict::new(exercise, shown, Reason::Unsupported)
    };
    let verdict = match catch_unwind(AssertUnwindSafe(|| grader.grade(exercise, &copy))) {
        Ok(Err(Error::Device(refusal))) => unsupported(refusal.to_string()),
        Ok(graded) => graded?,
        Err(_) => {
            unsupported("warplab failed on this answer. Please report it, with the file".into())
        }
    };
    let copy = copy.to_string_lossy();
    let renamed = |text: &str| {
        text.replace(&*copy, &answer.file).replace(&copy.replace('\\', "/"), &answer.file)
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
        program: verdict.program.clone().map(|program| program.with_origin(origin)),
        ..verdict
    })
}
