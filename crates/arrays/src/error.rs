//! Why a data file could not be read or written.

use std::io;
use std::path::{Path, PathBuf};
use warplab_grid::grouped;

#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct DataError {
    path: PathBuf,
    problem: Problem,
}

impl DataError {
    /// Whether the machine is at fault rather than the file.
    pub fn is_out_of_memory(&self) -> bool {
        match &self.problem {
            Problem::Write(error) => error.kind() == io::ErrorKind::OutOfMemory,
            problem => matches!(problem, Problem::TooLarge { .. } | Problem::Refused { .. }),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error("{}", unreadable(.0))]
    Io(#[from] io::Error),
    #[error("cannot write it: {0}")]
    Write(io::Error),
    #[error("{0}")]
    Invalid(String),
    #[error("line {line}: {cause}")]
    Line { line: u64, cause: String },
    #[error(
        "reading it takes at least {} bytes of memory, and {} are available",
        grouped(*needed),
        grouped(*available)
    )]
    TooLarge { needed: u128, available: u64 },
    #[error(
        "the system refused the {} bytes of memory to read it; raise this process's limit",
        grouped(*needed)
    )]
    Refused { needed: u128 },
}

fn unreadable(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        io::ErrorKind::IsADirectory => "it is a folder; name a file in it".into(),
        _ => format!("cannot read it: {error}"),
    }
}

impl Problem {
    pub fn at(self, path: &Path) -> DataError {
        DataError { path: path.to_owned(), problem: self }
    }
}

impl From<&str> for Problem {
    fn from(cause: &str) -> Self {
        Self::Invalid(cause.to_owned())
    }
}

/// A piece of a user's file, cut short and with control characters escaped, fit for a terminal.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
