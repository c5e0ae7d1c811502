//! The playground: all of it but the drawing of its controls.
//!
//! A link holds the whole state, so everything here is a function of one. [`screen`] answers at
//! once, and the page calls it on every keystroke. [`run`] simulates the link's launch, which may
//! take long, and the page calls it in a worker that it can end.

#[cfg(any(target_arch = "wasm32", test))]
mod boundary;
mod carried;
mod form;
pub mod formula;
mod limits;
mod link;
mod outcome;
mod simulation;
#[cfg(test)]
mod tests;
mod views;

pub use outcome::Outcome;
pub use views::Screen;

use form::Form;
use link::Link;
use warplab_grid::Dim3;

/// What the page shows for the part of an address after its `#`, once `edits` are made to it.
/// An edit with no value takes its key out.
pub fn screen(address: &str, edits: &[(String, Option<String>)]) -> Screen {
    let (mut link, refusal) = match Link::parse(address) {
        Ok(link) => (link, None),
        Err(refusal) => (Link::default(), Some(refusal)),
    };
    for (key, value) in edits {
        views::edit(&mut link, key, value.as_deref());
    }
    views::open(Form::new(link)).0.refusing(refusal)
}

/// Runs the launch of an address, or says why it cannot be run.
pub fn run(address: &str) -> Result<Outcome, String> {
    let (screen, job) = views::open(Form::new(Link::parse(address)?));
    job.ok_or_else(|| screen.first_problem())?()
}

/// The formulas of an address, worked out for one thread as far as its write of this number,
/// counted from 1. Empty if the address has no formulas that run.
pub fn working(address: &str, block_idx: Dim3, thread_idx: Dim3, write: u32) -> Vec<String> {
    let Some((kernel, size, launch)) = screen(address, &[]).formulas else { return Vec::new() };
    kernel.working(formula::Thread { size, launch, block_idx, thread_idx }, write)
}

/// What an address shows, in words: its title, and then each answer and figure on a line of its
/// own. It is an error if any part of the address is passed over.
pub fn describe(address: &str) -> Result<Vec<String>, String> {
    let screen = screen(address, &[]);
    let mut lines = screen.lines();
    if let Some(notice) = screen.notice {
        return Err(notice);
    }
    if screen.occupancy.is_none() && screen.quiz.is_none() {
        lines.extend(run(address)?.lines());
    }
    Ok(lines)
}
