//! Runs the steps of an installation: one process at a time, and each step only once.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::AtPath;
use crate::{Error, Result, digest, disk, process};

/// What an installation is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress<'a> {
    /// A step starts. Steps that an earlier run finished are passed over.
    Step { number: usize, of: usize, title: &'a str },
    /// The latest line from the program at work.
    Activity(&'a str),
    /// Something the user should read, such as why another route is taken.
    Notice(&'a str),
}

/// A step must cope with whatever an interrupted run of it left behind.
pub(crate) struct Step {
    /// The name of the file that marks it done. With a `*`, each version of its inputs has its own.
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// The step runs again when one of these changes.
    pub(crate) inputs: &'static [&'static str],
    pub(crate) run: fn(&Job) -> Result<()>,
}

impl Step {
    pub(crate) fn is_done(&self, dir: &Path) -> bool {
        fs::read_to_string(self.mark(dir)).is_ok_and(|mark| mark == self.fingerprint())
    }

    pub(crate) fn forget(&self, dir: &Path) -> Result<()> {
        disk::remove(&self.mark(dir))
    }

    fn mark(&self, dir: &Path) -> PathBuf {
        dir.join("done").join(self.name.replace('*', &self.fingerprint()[..12]))
    }

    fn fingerprint(&self) -> String {
        digest::of_parts(self.inputs.iter().map(|input| input.as_bytes()))
    }
}

/// An installation into `dir`, which no other process may touch while this lives.
pub(crate) struct Job<'a> {
    pub(crate) dir: PathBuf,
    lock: File,
    report: &'a dyn Fn(Progress),
}

impl<'a> Job<'a> {
    pub(crate) fn start(dir: &Path, report: &'a dyn Fn(Progress)) -> Result<Self> {
        let waiting = || report(Progress::Notice("waiting for another installation to end"));
        let lock = disk::lock(&dir.join("install.lock"), waiting)?;
        Ok(Self { dir: dir.to_owned(), lock, report })
    }

    pub(crate) fn notice(&self, text: &str) {
        (self.report)(Progress::Notice(text));
    }

    /// Runs the steps that are not done. A failure comes with the step that it stopped.
    pub(crate) fn complete<'s>(
        &self,
        steps: &[&'s Step],
    ) -> std::result::Result<(), (&'s Step, Error)> {
        for (index, &step) in steps.iter().enumerate().filter(|(_, step)| !step.is_done(&self.dir))
        {
            (self.report)(Progress::Step { number: index + 1, of: steps.len(), title: step.title });
            step.forget(&self.dir)
                .and_then(|()| (step.run)(self))
                .and_then(|()| disk::write(&step.mark(&self.dir), step.fingerprint()))
                .map_err(|cause| (step, cause))?;
        }
        Ok(())
    }

    /// The error that ends the installation at `step`.
    pub(crate) fn stopped(&self, (step, cause): (&Step, Error)) -> Error {
        Error::Environment(format!(
            "the installation stopped at \"{}\": {cause}\n\nRun the command again to go on from \
             this step. The whole log is in {}",
            step.title,
            self.log().display()
        ))
    }

    /// Runs `command`, which must succeed. Its output goes to the log and to the progress report.
    pub(crate) fn run(&self, command: &mut Command) -> Result<()> {
        // A backtrace would push the cause out of the error message.
        command.env("RUST_BACKTRACE", "0");
        let path = self.log();
        let mut log = File::options().create(true).append(true).open(&path).at("open", &path)?;
        let pipes = io::pipe().and_then(|(reader, writer)| {
            // The program shares our lock, so it holds off a second run even if we are killed.
            command.stdin(self.lock.try_clone()?).stdout(writer.try_clone()?).stderr(writer);
            Ok((reader, command.spawn()?))
        });
        // The pipe ends only once `command` has let go of its copies.
        command.stdin(std::process::Stdio::null()).stdout(io::stdout()).stderr(io::stderr());
        let (reader, mut child) = pipes.map_err(|cause| process::not_started(command, &cause))?;
        let mut output = String::new();
        for line in BufReader::new(reader).split(b'\n').map_while(io::Result::ok) {
            let line = String::from_utf8_lossy(&line);
            (self.report)(Progress::Activity(line.trim()));
            // A full disk shows in the program's own failure.
            let _ = writeln!(log, "{line}");
            output.extend([&*line, "\n"]);
        }
        match child.wait() {
            Ok(status) if status.success() => Ok(()),
            _ => Err(process::failed(command, &output)),
        }
    }

    /// For downloads and other files that are of no use once the installation is whole.
    pub(crate) fn scratch(&self) -> PathBuf {
        self.dir.join("scratch")
    }

    fn log(&self) -> PathBuf {
        self.dir.join("install.log")
    }
}
