//! `warplab learn watch`: a screen with keys on a terminal, and one verdict after another elsewhere.

mod draw;
mod keys;
mod lines;
mod saves;
mod session;
mod terminal;

use super::{OpenCourse, study};
use crate::failure::Failure;
use crate::options::Global;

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
    match opened.open(name)? {
        Some(first) if terminal::is_there() => session::run(opened, first)?,
        Some(first) => lines::run(opened, first)?,
        None => {}
    }
    study::list(opened)
}
