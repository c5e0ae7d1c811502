//! Watching with no terminal to draw on: reports one after another, and commands a line at a time.

use super::saves::{BETWEEN_LOOKS, Saves};
use crate::commands::learn::{OpenCourse, check, study, tutor};
use crate::failure::Failure;
use crate::render::text::Page;
use crate::render::{self, Report};
use std::sync::mpsc;
use warplab_course::exercises::Exercise;

pub fn run<'a>(opened: &'a OpenCourse, mut current: &'a Exercise) -> Result<(), Failure> {
    let (mut saves, tutor, typed) = (Saves::new(opened), tutor(render::progress)?, typed_lines());
    let mut due = Some(current);
    loop {
        if let Some(exercise) = due {
            let checked = check::with_slip(opened, &tutor, exercise)?;
            saves.note_graded(&checked.verdict);
            show(&checked)?;
            match opened.folder.next(&opened.course, Some(exercise))? {
                Some(next) => current = next,
                None => return Ok(()),
            }
        }
        std::thread::sleep(BETWEEN_LOOKS);
        due = saves.look();
        match typed.try_recv().as_deref().map(str::trim) {
            Ok("q" | "quit") => return Ok(()),
            Ok("h" | "hint") => show(&study::hint(opened, current)?)?,
            Ok("l" | "list") => show(&study::list(opened)?)?,
            Ok("") => due = due.or(Some(current)),
            _ => {}
        }
    }
}

fn show(report: &dyn Report) -> Result<(), Failure> {
    let mut page = Page::default();
    page.blank();
    report.render(&mut page);
    page.blank();
    page.line("Watching for saves. Or type h (hint), l (list) or q (quit), and press Enter.");
    render::print(&page.into_text())
        .map_err(|error| Failure::Environment(format!("cannot write the report: {error}")))
}

fn typed_lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    lines
}
