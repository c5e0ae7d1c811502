//! How a report reaches the terminal, and the pieces of text that several commands share.

pub mod ci;
pub mod counters;
pub mod device;
pub mod findings;
pub mod observed;
pub mod progress;
pub mod text;
mod toolchain;

use crate::failure::Failure;
use serde::Serialize;
use serde_json::{Value, json};
use std::io::{self, Write};
use std::process::ExitCode;
use text::{BAD, NOTICE, Page, paint, plain};
pub use toolchain::{compiler_warnings, progress};

/// What a command has to say. Its fields are its JSON, and this is its form for people.
pub trait Report: ToJson {
    fn render(&self, page: &mut Page);

    /// A wrong result or an error-level finding makes this false, and the exit code 1.
    fn is_clean(&self) -> bool {
        true
    }

    /// For a picture: the buffers that were held against what they should be.
    fn compared(&self) -> Vec<warplab_picture::Compared> {
        Vec::new()
    }

    /// For a page: what its launch is there to teach.
    fn lesson(&self) -> Option<warplab_picture::Lesson> {
        None
    }

    fn exit_code(&self) -> u8 {
        u8::from(!self.is_clean())
    }

    /// Standard output was another program's, so the form for people goes to standard error.
    fn leaves_stdout_alone(&self) -> bool {
        false
    }
}

pub trait ToJson {
    fn to_json(&self) -> String;
}

impl<T: Serialize> ToJson for T {
    fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("reports have only string keys") + "\n"
    }
}

/// Prints how a command ended, and gives the exit code.
pub fn finish(result: Result<Box<dyn Report>, Failure>, as_json: bool) -> ExitCode {
    let report = match result {
        Ok(report) => report,
        Err(failure) => return fail(&failure, as_json),
    };
    let text = if as_json {
        report.to_json()
    } else {
        let mut page = Page::default();
        report.render(&mut page);
        page.into_text()
    };
    let text = ci::github::defused(text);
    let to_stderr = report.leaves_stdout_alone() && !as_json;
    match if to_stderr { write(&mut anstream::stderr(), &text) } else { print(&text) } {
        Ok(()) => ExitCode::from(report.exit_code()),
        Err(error) => {
            fail(&Failure::Environment(format!("cannot write the report: {error}")), false)
        }
    }
}

/// Prints help, the version, or what is wrong with the command line.
pub fn usage(error: &clap::Error, as_json: bool) -> ExitCode {
    if as_json && error.use_stderr() {
        let message = error.to_string();
        return fail(&Failure::Usage(message.trim().trim_start_matches("error: ").into()), true);
    }
    let message = error.to_string();
    match ci::github::defused(message.clone()) {
        defused if defused != message => drop(write!(io::stderr(), "{}", plain(&defused))),
        _ => drop(error.print()),
    }
    ExitCode::from(error.exit_code() as u8)
}

/// A word on standard error while a command is still at work.
pub fn note(message: &str) {
    aside("note:", message);
}

/// The same, for something that the user should put right.
pub fn warning(message: &str) {
    aside("warning:", message);
}

fn aside(label: &str, message: &str) {
    let shown = ci::github::defused(plain(message));
    let _ = writeln!(anstream::stderr(), "{} {shown}", paint(NOTICE, label));
}

/// Writes to standard output. A reader that stops early, as `head` does, is no error.
pub fn print(text: &str) -> io::Result<()> {
    write(&mut anstream::stdout().lock(), text)
}

fn write(out: &mut dyn Write, text: &str) -> io::Result<()> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn fail(failure: &Failure, as_json: bool) -> ExitCode {
    let message = failure.to_string();
    let shown = ci::github::defused(plain(&message));
    let _ = writeln!(anstream::stderr(), "{} {}", paint(BAD, "error:"), shown);
    if as_json {
        let error: Value = json!({ "error": { "code": failure.code(), "message": message } });
        let _ = print(&ci::github::defused(error.to_json()));
    }
    ExitCode::from(failure.exit_code())
}
