//! Notices saves. It reads the files again and again, rather than ask the system for events, so
//! that saving by rename, network drives and shared folders all behave alike.

use crate::commands::learn::OpenCourse;
use std::time::Duration;
use warplab_course::exercises::{Exercise, Fingerprint, Folder, Verdict};

pub const BETWEEN_LOOKS: Duration = Duration::from_millis(60);

pub struct Saves<'a> {
    folder: &'a Folder,
    files: Vec<Watched<'a>>,
}

struct Watched<'a> {
    exercise: &'a Exercise,
    known: Option<Fingerprint>,
    last_look: Option<Fingerprint>,
}

impl<'a> Saves<'a> {
    pub fn new(OpenCourse { course, folder, .. }: &'a OpenCourse) -> Self {
        let watch = |exercise| {
            let known = Fingerprint::of_file(&folder.file(exercise));
            Watched { exercise, known, last_look: None }
        };
        Self { folder, files: course.exercises.iter().map(watch).collect() }
    }

    /// A file counts as saved once two looks agree, since an editor may write it in pieces.
    pub fn look(&mut self) -> Option<&'a Exercise> {
        self.files.iter_mut().find_map(|file| {
            let look = Fingerprint::of_file(&self.folder.file(file.exercise));
            let settled = std::mem::replace(&mut file.last_look, look) == look;
            (settled && look.is_some() && look != file.known).then_some(file.exercise)
        })
    }

    pub fn note_graded(&mut self, verdict: &Verdict) {
        for file in self.files.iter_mut().filter(|file| file.exercise.name == verdict.name) {
            file.known = verdict.source;
        }
    }
}
