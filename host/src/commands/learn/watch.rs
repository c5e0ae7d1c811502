//! `warplab learn watch`. It reads the files again and again, rather than ask the system for
//! events, so that saving by rename, network drives and shared folders all behave alike.

use super::text::{self, Screen};
use super::{OpenCourse, check, study};
use crate::failure::Failure;
use crate::options::Global;
use std::sync::mpsc;
use std::time::Duration;
use warplab_course::exercises::{Exercise, Fingerprint, Folder};

const BETWEEN_LOOKS: Duration = Duration::from_millis(60);

/// A file counts as saved once two looks agree, since an editor may write it in pieces.
struct Watched<'a> {
    exercise: &'a Exercise,
    known: Option<Fingerprint>,
    last_look: Option<Fingerprint>,
}

impl Watched<'_> {
    fn was_saved(&mut self, folder: &Folder) -> bool {
        let look = Fingerprint::of_file(&folder.file(self.exercise));
        let settled = std::mem::replace(&mut self.last_look, look) == look;
        settled && look.is_some() && look != self.known
    }
}

pub(super) fn run(
    opened: &OpenCourse,
    name: Option<&str>,
    global: &Global,
) -> Result<study::Listing, Failure> {
    if global.json {
        return Err(Failure::Usage(
            "watch gives many verdicts, and --json is one object; use `learn check --json`".into(),
        ));
    }
    let Some(mut current) = opened.open(name)? else { return study::list(opened) };
    let watch = |exercise| {
        let known = Fingerprint::of_file(&opened.folder.file(exercise));
        Watched { exercise, known, last_look: None }
    };
    let mut files: Vec<Watched> = opened.course.exercises.iter().map(watch).collect();
    let (grader, typed) = (super::grader()?, typed_lines());
    let mut due = Some(current);
    loop {
        if let Some(exercise) = due {
            let checked = check::with_grader(opened, &grader, exercise)?;
            for file in files.iter_mut().filter(|file| file.exercise.name == exercise.name) {
                file.known = checked.verdict.source;
            }
            text::show(&checked, Screen::Fresh)?;
            match opened.folder.next(&opened.course, Some(exercise))? {
                Some(next) => current = next,
                None => return study::list(opened),
            }
        }
        std::thread::sleep(BETWEEN_LOOKS);
        due = files
            .iter_mut()
            .find_map(|file| file.was_saved(&opened.folder).then_some(file.exercise));
        match typed.try_recv().as_deref().map(str::trim) {
            Ok("q" | "quit") => return study::list(opened),
            Ok("h" | "hint") => text::show(&study::hint(opened, current)?, Screen::Same)?,
            Ok("l" | "list") => text::show(&study::list(opened)?, Screen::Same)?,
            Ok("") => due = due.or(Some(current)),
            _ => {}
        }
    }
}

fn typed_lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    lines
}
