//! `warplab learn grade`. It only reads the submissions, and believes no progress file.

use crate::failure::Failure;
use rayon::prelude::*;
use serde::Serialize;
use std::path::{Path, PathBuf};
use warplab_course::exercises::{self, Exercise, Folder, Grader, Verdict};
use warplab_toolchain::Compiler;

#[derive(Serialize)]
pub struct Class {
    pub compiler: Compiler,
    pub submissions: Vec<Submission>,
    /// Files that are in no learner's folder.
    pub ignored: Vec<String>,
}

#[derive(Serialize)]
pub struct Submission {
    pub name: String,
    #[serde(flatten)]
    pub marks: Marks,
}

/// The verdicts on one learner's folder.
#[derive(Serialize)]
pub struct Marks {
    pub compiler: Compiler,
    pub passed: usize,
    pub total: usize,
    pub exercises: Vec<Verdict>,
}

impl Marks {
    pub(super) fn of(
        grader: &Grader,
        exercises: &[&Exercise],
        folder: &Path,
    ) -> Result<Self, Failure> {
        let grade = |exercise: &&Exercise| {
            let verdict = grader.grade_if_started(exercise, &exercise.file_in(folder))?;
            Ok(Verdict { program: None, ..verdict })
        };
        let verdicts: Vec<_> = exercises.par_iter().map(grade).collect::<Result<_, Failure>>()?;
        let passed = verdicts.iter().filter(|verdict| verdict.passed).count();
        Ok(Self { compiler: grader.compiler, passed, total: verdicts.len(), exercises: verdicts })
    }
}

pub(super) fn run(exercises: &[&Exercise], root: &Path) -> Result<Class, Failure> {
    let has_answers = |folder: &Path| exercises.iter().any(|e| e.file_in(folder).is_file());
    let mut entries = exercises::entries(root)?;
    entries.retain(|path| !name_of(path).starts_with('.') && name_of(path) != "__MACOSX");
    let (mut folders, mut loose): (Vec<_>, Vec<_>) =
        entries.into_iter().partition(|path| path.is_dir());
    // An archive of the course unpacks to one more folder.
    let answers_in = |folder: &PathBuf| {
        let inner = folder.join(Folder::USUAL_NAME);
        if has_answers(&inner) { inner } else { folder.clone() }
    };
    if !folders.iter().any(|folder| has_answers(&answers_in(folder))) {
        if !has_answers(root) {
            return Err(Failure::Input(format!(
                "{} holds no answers. Give it a folder for each learner, with files such as {}",
                root.display(),
                exercises.first().map(|exercise| exercise.file_name()).unwrap_or_default()
            )));
        }
        (folders, loose) = (vec![root.into()], Vec::new());
    }
    let grader = super::grader()?;
    let submission = |folder: &PathBuf| {
        Ok(Submission {
            name: name_of(folder),
            marks: Marks::of(&grader, exercises, &answers_in(folder))?,
        })
    };
    Ok(Class {
        compiler: grader.compiler,
        submissions: folders.par_iter().map(submission).collect::<Result<_, Failure>>()?,
        ignored: loose.iter().map(|path| name_of(path)).collect(),
    })
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
