//! Exercises as data, the grader, and the folder that a learner owns.

mod budget;
mod case;
mod case_run;
mod chapter;
mod compare;
mod costs;
mod course;
mod editor;
mod error;
mod folder;
mod grader;
mod hand_out;
mod idle_keys;
mod inputs;
mod judge;
mod launch;
mod miss;
mod mutation;
mod panics;
mod progress;
mod replay;
mod run_limit;
mod slips;
mod spec;
mod tutor;
mod unseen;
mod verdict;
mod write_log;

#[cfg(test)]
mod tests;

pub use budget::Measure;
pub use case::Case;
pub use chapter::Chapter;
pub use compare::{Difference, Mark};
pub use costs::{Cost, Costs};
pub use course::{Course, Exercise};
pub(crate) use course::{SOLUTION_FILE, SPEC_FILE};
pub use error::Error;
pub use folder::{Folder, Status};
pub use grader::Grader;
pub(crate) use grader::with_file;
pub use hand_out::CompiledSolution;
pub use launch::{Flaw, LaunchFault};
pub use miss::{Miss, Overrun};
pub use mutation::{Change, MutationProof};
pub use replay::{Replay, Start, replay};
pub use slips::{Place, Search, Slip};
pub use spec::Equivalent;
pub use tutor::Tutor;
pub use verdict::{Reason, Verdict};
pub use write_log::Who;

use sha2::{Digest, Sha256};
use std::path::Path;

/// Identifies a source, whatever its line ends. Progress files keep it, so it must never change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint(u64);

impl Fingerprint {
    fn of(source: &[u8]) -> Self {
        let bytes: Vec<u8> = source.iter().copied().filter(|&byte| byte != b'\r').collect();
        let digest = Sha256::digest(bytes);
        Self(u64::from_be_bytes(std::array::from_fn(|index| digest[index])))
    }

    /// `None` while the file cannot be read.
    pub fn of_file(path: &Path) -> Option<Self> {
        path.is_file().then(|| std::fs::read(path).ok())?.map(|source| Self::of(&source))
    }

    fn hex(self) -> String {
        format!("{:016x}", self.0)
    }
}

pub(crate) fn cannot(action: &str, path: &Path, cause: std::io::Error) -> Error {
    Error::Input(format!("cannot {action} {}: {cause}", path.display()))
}

/// What a folder holds, in the order of the names.
pub fn entries(folder: &Path) -> Result<Vec<std::path::PathBuf>, Error> {
    let listing = std::fs::read_dir(folder).and_then(|entries| {
        entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()
    });
    let mut paths = listing.map_err(|cause| cannot("read the folder", folder, cause))?;
    paths.sort();
    Ok(paths)
}
