//! `warplab learn check`

use super::OpenCourse;
use super::grade::Marks;
use super::text::mistake;
use crate::device::DeviceChoice;
use crate::failure::Failure;
use crate::options::Global;
use crate::picture::Drawn;
use crate::render::{self, Report};
use serde::Serialize;
use warplab_course::exercises::{self, Costs, Exercise, Miss, Slip, Tutor, Verdict};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Its name or number [default: the first that is not done]
    name: Option<String>,
    /// Grade every exercise that you have started
    #[arg(long, conflicts_with_all = ["name", "html", "svg"])]
    all: bool,
}

#[derive(Serialize)]
pub struct Checked {
    #[serde(flatten)]
    pub verdict: Verdict,
    /// What went wrong, in a sentence.
    pub mistake: Option<String>,
    pub slip: Option<Slip>,
    /// Where the smallest case that fails has only a warning: one that is wrong outright.
    pub worse_case: Option<Box<Miss>>,
    /// Of a pass.
    pub costs: Option<Costs>,
    /// The file is still the task as it was handed out.
    pub untouched: bool,
    /// The file to work on now.
    pub next: Option<String>,
    /// `--dir` or `--exercises` was given, so a suggested command needs it too.
    #[serde(skip)]
    pub has_options: bool,
    #[serde(skip)]
    pub needs_atomics: bool,
}

pub(super) fn run(
    opened: &OpenCourse,
    drawn: &Drawn<Args>,
    global: &Global,
) -> Result<Box<dyn Report>, Failure> {
    let Args { name, all: wants_all } = &drawn.args;
    let Some(exercise) = opened.open(name.as_deref())?.filter(|_| !wants_all) else {
        return drawn.run(global, |_, _| all(opened));
    };
    // The grader ignores `--device`, so a GPU there is no reason to refuse a picture.
    drawn.run(&Global { device: DeviceChoice::Auto, ..global.clone() }, |_, global| {
        let checked = with_slip(opened, &super::tutor(render::progress)?, exercise)?;
        if let Some(tracer) = &global.tracer {
            if let Some(who) = checked.verdict.suspect() {
                tracer.point_at(who.block, who.thread);
            }
            exercises::replay(exercise, &checked.verdict, tracer.clone())?;
        }
        Ok(checked)
    })
}

pub(super) fn with_slip(
    opened: &OpenCourse,
    tutor: &Tutor,
    exercise: &Exercise,
) -> Result<Checked, Failure> {
    let checked = graded(opened, tutor, exercise)?;
    let search = tutor.search(exercise, &opened.folder.file(exercise), &checked.verdict);
    Ok(Checked { slip: search.and_then(|search| search.run(&|| true)), ..checked })
}

/// Grades the learner's file and records how it did. The slip is still to be looked for.
pub(super) fn graded(
    opened: &OpenCourse,
    tutor: &Tutor,
    exercise: &Exercise,
) -> Result<Checked, Failure> {
    let OpenCourse { course, folder, .. } = opened;
    let verdict = tutor.grade(exercise, &folder.file(exercise))?;
    folder.record(&verdict)?;
    let next = folder.next(course, Some(exercise))?;
    Ok(Checked {
        mistake: mistake::of(&verdict),
        slip: None,
        worse_case: tutor.worse_case(exercise, &verdict),
        costs: tutor.costs(exercise, &verdict),
        needs_atomics: exercise.uses_atomics(),
        untouched: verdict.source.is_some_and(|source| exercise.is_task(source)),
        next: next.map(|next| folder.file(next).display().to_string()),
        has_options: opened.has_options,
        verdict,
    })
}

fn all(OpenCourse { course, folder, .. }: &OpenCourse) -> Result<Marks, Failure> {
    let marks = Marks::of(&super::grader()?, &course.select(&[])?, folder.path())?;
    marks.exercises.iter().try_for_each(|verdict| folder.record(verdict))?;
    Ok(marks)
}
