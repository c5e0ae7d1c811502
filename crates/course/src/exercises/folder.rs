//! The folder that a learner owns. Only `reset` ever replaces a file of theirs, and it keeps a copy.

use super::progress::{self, Entry, SavedProgress};
use super::{Course, Error, Exercise, Fingerprint, Verdict, cannot, editor};
use serde::Serialize;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    NotStarted,
    Started,
    /// It passed, and has not changed since.
    Done,
}

pub struct Folder {
    /// Empty for the working directory, so that its files are shown by their bare names.
    path: PathBuf,
}

impl Folder {
    pub const USUAL_NAME: &str = "warplab-course";

    /// The one named; else the one that the working directory is in; else the usual one below it.
    pub fn locate(named: Option<&Path>) -> Self {
        let around = || {
            let here = std::env::current_dir().ok()?;
            let levels = here.ancestors().position(progress::is_kept_in)?;
            Some(std::iter::repeat_n("..", levels).collect())
        };
        Self { path: named.map(PathBuf::from).or_else(around).unwrap_or(Self::USUAL_NAME.into()) }
    }

    pub fn path(&self) -> &Path {
        if self.path.as_os_str().is_empty() { Path::new(".") } else { &self.path }
    }

    pub fn exists(&self) -> bool {
        progress::is_kept_in(&self.path)
    }

    pub fn file(&self, exercise: &Exercise) -> PathBuf {
        self.path.join(exercise.file_in(self.path()).file_name().unwrap_or_default())
    }

    /// Writes whatever is missing, and says how many tasks were.
    pub fn furnish(&self, course: &Course) -> Result<usize, Error> {
        fs::create_dir_all(self.path()).map_err(|cause| cannot("make", self.path(), cause))?;
        SavedProgress::read(&self.path)?;
        let mut written = 0;
        for exercise in &course.exercises {
            written += usize::from(warplab_arrays::write_new(
                &self.file(exercise),
                exercise.task.as_bytes(),
            )?);
        }
        editor::furnish(self.path(), course)?;
        if !self.exists() {
            SavedProgress::update(&self.path, &mut |_| {})?;
        }
        Ok(written)
    }

    /// For each exercise, in order.
    pub fn statuses(&self, course: &Course) -> Result<Vec<Status>, Error> {
        let progress = SavedProgress::read(&self.path)?;
        let status = |exercise: &Exercise| {
            let passed = progress.exercises.get(&exercise.name).and_then(|e| e.passed.as_ref());
            match Fingerprint::of_file(&self.file(exercise)) {
                Some(source) if passed == Some(&source.hex()) => Status::Done,
                Some(source) if !exercise.is_task(source) => Status::Started,
                _ => Status::NotStarted,
            }
        };
        Ok(course.exercises.iter().map(status).collect())
    }

    /// The first exercise that is not done, looking on from the one given and then from the start.
    pub fn next<'a>(
        &self,
        course: &'a Course,
        from: Option<&Exercise>,
    ) -> Result<Option<&'a Exercise>, Error> {
        let mut order: Vec<_> = course.exercises.iter().zip(self.statuses(course)?).collect();
        let start = from.and_then(|from| order.iter().position(|(e, _)| e.name == from.name));
        order.rotate_left(start.unwrap_or(0));
        Ok(order.into_iter().find(|&(_, status)| status != Status::Done).map(|found| found.0))
    }

    pub fn record(&self, verdict: &Verdict) -> Result<(), Error> {
        let passed = verdict.source.filter(|_| verdict.passed).map(Fingerprint::hex);
        self.change(&verdict.name, &mut |entry| entry.passed.clone_from(&passed))
    }

    /// How many hints the learner may now see.
    pub fn take_hint(&self, exercise: &Exercise) -> Result<usize, Error> {
        let mut shown = 0;
        self.change(&exercise.name, &mut |entry| {
            shown = entry.hints.saturating_add(1).min(exercise.spec.hints.len());
            entry.hints = shown;
        })?;
        Ok(shown)
    }

    /// Puts the task back, and says where the learner's version went.
    pub fn reset(&self, exercise: &Exercise) -> Result<Option<PathBuf>, Error> {
        let file = self.file(exercise);
        let work = fs::read(&file).map_err(|cause| cannot("read", &file, cause))?;
        let mut kept = None;
        if !exercise.is_task(Fingerprint::of(&work)) {
            let mut names =
                (1..).map(|number: u64| file.with_extension(format!("rs.{number}.bak")));
            while kept.is_none() {
                let copy = names.next().expect("numbers do not run out");
                kept = warplab_arrays::write_new(&copy, &work)?.then_some(copy);
            }
            warplab_arrays::write_whole(&file, |out| out.write_all(exercise.task.as_bytes()))?;
        }
        self.change(&exercise.name, &mut |entry| (entry.passed, entry.hints) = (None, 0))?;
        Ok(kept)
    }

    fn change(&self, name: &str, change: &mut dyn FnMut(&mut Entry)) -> Result<(), Error> {
        SavedProgress::update(&self.path, &mut |all| {
            change(all.exercises.entry(name.into()).or_default())
        })
    }
}
