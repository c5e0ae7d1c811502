//! What a compiler says while it works.

use super::note;
use super::text::plain;
use std::io::{self, IsTerminal, Write};
use warplab_toolchain::Progress;

/// Short enough not to wrap, since only the last row of a wrapped line could be overwritten.
const ACTIVITY_WIDTH: usize = 60;

/// Shows an installation's steps on standard error, and on a terminal what each is doing.
pub fn progress(progress: Progress) {
    let mut stderr = io::stderr();
    if stderr.is_terminal() {
        let activity =
            if let Progress::Activity(line) = progress { plain(line) } else { String::new() };
        let _ = write!(stderr, "{activity:ACTIVITY_WIDTH$.ACTIVITY_WIDTH$}\r");
    }
    match progress {
        Progress::Step { number, of, title } => drop(writeln!(stderr, "[{number}/{of}] {title}")),
        Progress::Notice(notice) => note(notice),
        Progress::Activity(_) => {}
    }
}

pub fn compiler_warnings(warnings: &str) {
    if !warnings.is_empty() {
        let _ = writeln!(io::stderr(), "{}\n", super::ci::github::defused(plain(warnings)));
    }
}
