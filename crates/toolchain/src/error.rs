//! What can go wrong, worded for the person who has to put it right.

use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user's crate, file or settings are at fault.
    #[error("{0}")]
    Input(String),
    /// The kernel does not compile. Holds rustc's own messages, at the user's files.
    #[error("the kernel does not compile\n\n{0}")]
    Compile(String),
    #[error("the kernel compiler is not installed; run `warplab toolchain install`")]
    NotInstalled,
    /// The machine lacks something, or a program that we drive failed.
    #[error("{0}")]
    Environment(String),
    #[error("cannot {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: io::Error },
}

impl Error {
    /// Whether the fix lies in the machine rather than in the user's input.
    pub fn is_environment(&self) -> bool {
        !matches!(self, Self::Input(_) | Self::Compile(_))
    }

    /// The cause in one line.
    pub(crate) fn reason(&self) -> String {
        let text = if let Self::Compile(text) = self { text.clone() } else { self.to_string() };
        let first_error =
            text.lines().find_map(|line| line.strip_prefix("error")?.split_once(": "));
        first_error.map(|(_, error)| error).or(text.lines().next()).unwrap_or_default().into()
    }
}

/// Names the file in an I/O error.
pub(crate) trait AtPath<T> {
    fn at(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::File { action, path: path.to_owned(), cause })
    }
}
