//! `warplab learn grade`. It only reads the submissions, and believes no progress file.

mod gradescope;
mod sheet;

use crate::failure::Failure;
use crate::render::progress;
use rayon::prelude::*;
use serde::Serialize;
use std::path::{Path, PathBuf};
use warplab_course::class::{self, Answer, Export, Layout, Learner, Left};
use warplab_course::exercises::{Course, Exercise, Grader, Reason, Verdict};
use warplab_toolchain::Compiler;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// An export of Moodle, Canvas or Blackboard, or a folder or a zip for each learner
    #[arg(value_name = "FOLDER|FILE.zip")]
    submissions: PathBuf,
    /// The exercises that count [default: all]
    names: Vec<String>,
    /// Write the marks for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Take all the files as one learner's, and write Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Class {
    pub compiler: Compiler,
    pub layout: Layout,
    pub submissions: Vec<Submission>,
    /// Files that belong to no learner.
    pub ignored: Vec<String>,
}

#[derive(Serialize)]
pub struct Submission {
    #[serde(flatten)]
    pub learner: Learner,
    #[serde(flatten)]
    pub marks: Marks,
    pub left: Vec<Left>,
    #[serde(skip)]
    may_be_class: bool,
}

/// The verdicts on one learner's files.
#[derive(Serialize)]
pub struct Marks {
    pub compiler: Compiler,
    pub passed: usize,
    pub total: usize,
    pub exercises: Vec<Verdict>,
}

impl Marks {
    fn new(compiler: Compiler, exercises: Vec<Verdict>) -> Self {
        let passed = exercises.iter().filter(|verdict| verdict.passed).count();
        Self { compiler, passed, total: exercises.len(), exercises }
    }

    pub(super) fn of(
        grader: &Grader,
        exercises: &[&Exercise],
        folder: &Path,
    ) -> Result<Self, Failure> {
        let grade = |exercise: &&Exercise| {
            let verdict = grader.grade_if_started(exercise, &exercise.file_in(folder))?;
            Ok(Verdict { program: None, ..verdict })
        };
        let verdicts = exercises.par_iter().map(grade).collect::<Result<_, Failure>>()?;
        Ok(Self::new(grader.compiler, verdicts))
    }
}

impl Submission {
    /// What a teacher should look at before believing the mark.
    pub fn notes(&self) -> Vec<String> {
        let tried = |verdict: &Verdict| verdict.compiler.is_some();
        let has = |reason| self.marks.exercises.iter().any(|verdict| verdict.reason == reason);
        let zero = match () {
            () if self.marks.exercises.iter().any(tried) => None,
            () if has(Reason::NotStarted) => Some("handed in only untouched tasks"),
            () if self.left.is_empty() => Some("handed in no file"),
            () => Some("handed in no answer to these exercises"),
        };
        let is_unexplained = zero.is_some() && !self.left.iter().any(|left| left.matters);
        let left = self.left.iter().filter(|left| left.matters || is_unexplained);
        let left = left.map(|Left { file, why, .. }| format!("left {file}: {why}"));
        let doubt = self.may_be_class.then_some(
            "has all the answers, in several folders. If those are the learners, grade this folder alone",
        );
        doubt.into_iter().chain(zero).map(String::from).chain(left).collect()
    }
}

pub(super) fn run(course: &Course, args: &Args) -> Result<Class, Failure> {
    let (exercises, root) = (course.select(&args.names)?, &args.submissions);
    let is_one_learner = args.gradescope.is_some();
    let export =
        progress::waiting("reading", || Export::read(root, course, &exercises, is_one_learner))?;
    // Gradescope needs its results even then, or the learner is told that the grader broke.
    if export.answer_count() == 0 && !is_one_learner {
        return Err(no_answers(root, &exercises, &export));
    }
    let grader = super::grader()?.for_strangers();
    let marks = progress::tallying("grading", export.answer_count() as u64, "answer", |done| {
        let verdict = |learner: &Learner, exercise: &Exercise, answer: &Option<Answer>| {
            let Some(answer) = answer else {
                let folder =
                    root.join(if export.layout == Layout::OneLearner { "" } else { &learner.name });
                return Ok(Verdict::new(
                    exercise,
                    &folder.join(exercise.file_name()),
                    Reason::Missing,
                ));
            };
            let verdict = class::mark(&grader, exercise, answer)?;
            done.add(1);
            // Only Gradescope's text quotes the source.
            Ok(if is_one_learner { verdict } else { Verdict { program: None, ..verdict } })
        };
        let marks = |found: &class::Submission| {
            let answers = exercises.par_iter().zip(&found.answers).with_max_len(1);
            let verdicts =
                answers.map(|(exercise, answer)| verdict(&found.learner, exercise, answer));
            Ok(Marks::new(grader.compiler, verdicts.collect::<Result<_, Failure>>()?))
        };
        // One at a time, so that no learner waits behind a slow answer while a core is free.
        export
            .submissions
            .par_iter()
            .with_max_len(1)
            .map(marks)
            .collect::<Result<Vec<_>, Failure>>()
    })?;
    let submission = |(class::Submission { learner, left, may_be_class, .. }, marks)| Submission {
        learner,
        marks,
        left,
        may_be_class,
    };
    let class = Class {
        compiler: grader.compiler,
        layout: export.layout,
        submissions: export.submissions.into_iter().zip(marks).map(submission).collect(),
        ignored: export.ignored,
    };
    if let Some(path) = &args.csv {
        warplab_arrays::write_whole(path, |out| sheet::write(out, &exercises, &class))?;
    }
    if let (Some(path), [only]) = (&args.gradescope, &class.submissions[..]) {
        warplab_arrays::write_whole(path, |out| gradescope::write(out, &exercises, only))?;
    }
    Ok(class)
}

fn no_answers(root: &Path, exercises: &[&Exercise], export: &Export) -> Failure {
    const MOST_SHOWN: usize = 10;
    let left = export.submissions.iter().flat_map(|submission| &submission.left);
    let left = left.map(|Left { file, why, .. }| format!("\n  left {file}: {why}"));
    let ignored = export.ignored.iter().map(|name| format!("\n  left {name}: no answer"));
    Failure::Input(format!(
        "{} holds no answers. Give it a platform's export, or a folder for each learner, with files such as {}{}",
        root.display(),
        exercises.first().map(|exercise| exercise.file_name()).unwrap_or_default(),
        left.chain(ignored).take(MOST_SHOWN).collect::<String>()
    ))
}
