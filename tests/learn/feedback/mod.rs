//! What a learner is told, and `watch` on a terminal.

#[cfg(unix)]
mod pty;
#[cfg(unix)]
mod screen;
mod slips;
mod verdicts;

use super::{Home, named};
use crate::support::Finish;
use std::process::Command;

impl Home {
    fn light(&self, words: &str) -> Command {
        let mut command = self.learn(words);
        command.env("WARPLAB_COMPILER", "light");
        command
    }

    fn file_of(&self, exercise: &str) -> String {
        let listing = self.learn("list").json(0);
        named(&listing["exercises"], exercise)["file"].as_str().unwrap().into()
    }

    /// Answers with the solution, in which each of these texts is replaced wherever it stands.
    fn answer(&self, exercise: &str, changes: &[(&str, &str)]) {
        let solution = self.learn(&format!("solution {exercise}")).json(0);
        let mut text = solution["solution"].as_str().unwrap().replace("\r\n", "\n");
        for (old, new) in changes {
            assert!(text.contains(old), "no {old:?} in:\n{text}");
            text = text.replace(old, new);
        }
        self.write(&self.file_of(exercise), &text);
    }
}

/// With single spaces, so that a phrase is found wherever its lines were broken.
fn unfolded(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

const WARP_BARRIERS: (&str, &str) = ("thread::sync_threads()", "cuda_std::warp::sync_warp(!0)");
