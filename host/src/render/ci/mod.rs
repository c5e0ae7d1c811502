//! Results for a CI system: a JUnit file, and annotations on GitHub.

pub mod github;
mod junit;

use super::findings;
use crate::failure::Failure;
use std::path::PathBuf;
use warplab::internal::Sources;
use warplab_sim::finding::Finding;

#[derive(clap::Args)]
#[group(id = "ci")]
pub struct Options {
    /// Write the results as JUnit XML, with a test case for each kernel
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

/// A report that CI can show.
pub trait Cases {
    fn cases(&self) -> Vec<Case>;
}

pub struct Case {
    pub name: String,
    pub problems: Vec<Problem>,
}

pub struct Problem {
    pub level: Level,
    pub kind: &'static str,
    pub message: String,
    /// All that the terminal shows of it.
    pub detail: String,
    /// A file on disk, and a line of it.
    pub place: Option<(PathBuf, u32)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Error,
    Warning,
    Allowed,
}

impl Problem {
    pub fn new(level: Level, kind: &'static str, message: &str) -> Self {
        let message = anstream::adapter::strip_str(message).to_string();
        Self { level, kind, detail: message.clone(), message, place: None }
    }

    pub fn of(finding: &Finding, sources: Option<&Sources>) -> Self {
        let file = sources.and_then(|sources| sources.open(&finding.source.file));
        let path = file.and_then(|file| std::fs::canonicalize(file.path).ok());
        let level = if finding.is_error() { Level::Error } else { Level::Warning };
        Self {
            message: format!("`{}`: {}", finding.kernel_name(), finding.wording().title),
            place: path.map(|path| (path, finding.source.line)),
            ..Self::new(level, finding.kind().name(), &findings::diagnostic(finding, sources))
        }
    }
}

impl Options {
    pub fn names_a_file(&self) -> bool {
        self.junit.is_some()
    }

    /// Runs a command and publishes how it ended. The file says "did not finish" meanwhile, so a bad
    /// path is refused before the work, and a killed run never leaves an earlier run's success.
    pub fn around<R: Cases>(
        &self,
        command: &str,
        run: impl FnOnce() -> Result<R, Failure>,
    ) -> Result<R, Failure> {
        let failed = |message: &str| {
            vec![Case {
                name: command.into(),
                problems: vec![Problem::new(Level::Error, "failure", message)],
            }]
        };
        // Cases cost a rendered excerpt for every finding.
        if self.junit.is_none() && !github::is_watching() {
            return run();
        }
        // A stream cannot take it back, and holds no earlier run.
        if !self.junit.as_deref().is_some_and(warplab_arrays::is_stream) {
            self.write(command, &failed("did not finish"))?;
        }
        let result = run();
        let cases = match &result {
            Ok(report) => report.cases(),
            Err(failure) => failed(&failure.to_string()),
        };
        github::annotate(&cases);
        self.write(command, &cases).and(result)
    }

    fn write(&self, command: &str, cases: &[Case]) -> Result<(), Failure> {
        let Some(path) = &self.junit else { return Ok(()) };
        // If this fails, so does the write, with the better message.
        let _ = path.parent().map(std::fs::create_dir_all);
        let xml = junit::document(&format!("warplab {command}"), cases);
        Ok(warplab_arrays::write_whole(path, |out| out.write_all(xml.as_bytes()))?)
    }
}
