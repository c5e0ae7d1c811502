//! `warplab learn watch`. It reads the files again and again, rather than ask the system for
//! events, so that saving by rename, network drives and shared folders all behave alike.

use super::{Desk, check, study};
use crate::failure::Failure;
use crate::learn::{Exercise, Fingerprint, Folder, Grader};
use crate::options::Global;
use crate::render::{self, learn::Screen};
use std::sync::mpsc;
use std::time::Duration;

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
    desk: &Desk,
    name: Option<&str>,
    global: &Global,
) -> Result<study::Listing, Failure> {
    if global.json {
        return Err(Failure::Input(
            "watch gives many verdicts, and --json is one object; use `learn check --json`".into(),
        ));
    }
    let Some(mut current) = desk.open(name)? else { return study::list(desk) };
    let watch = |exercise| {
        let known = Fingerprint::of_file(&desk.folder.file(exercise));
        Watched { exercise, known, last_look: None }
    };
    let mut files: Vec<Watched> = desk.course.exercises.iter().map(watch).collect();
    let (grader, typed) = (Grader::new()?, typed_lines());
    let mut due = Some(current);
    loop {
        if let Some(exercise) = due {
            let checked = check::with_grader(desk, &grader, exercise)?;
            for file in files.iter_mut().filter(|file| file.exercise.name == exercise.name) {
                file.known = checked.verdict.source;
            }
            render::learn::show(&checked, Screen::Fresh)?;
            match desk.folder.next(&desk.course, Some(exercise))? {
                Some(next) => current = next,
                None => return study::list(desk),
            }
        }
        std::thread::sleep(BETWEEN_LOOKS);
        due =
            files.iter_mut().find_map(|file| file.was_saved(&desk.folder).then_some(file.exercise));
        match typed.try_recv().as_deref().map(str::trim) {
            Ok("q" | "quit") => return study::list(desk),
            Ok("h" | "hint") => render::learn::show(&study::hint(desk, current)?, Screen::Same)?,
            Ok("l" | "list") => render::learn::show(&study::list(desk)?, Screen::Same)?,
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
