//! Has cargo choose and download a staged crate's dependencies.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::error::{Error, Result};
use crate::lock::adds_to;
use crate::stage::Stage;
use crate::{digest, disk, process};

/// Writes the stage's lock file, keeping the versions of `start`. `fetch` makes a cargo command
/// that resolves and downloads. Its answer is remembered in `memory`, since asking takes a while.
pub(crate) fn lock(
    stage: &Stage,
    start: &str,
    memory: &Path,
    fetch: impl Fn() -> Command,
) -> Result<String> {
    let remembered = memory.join(digest::of_parts([stage.manifests.as_bytes(), start.as_bytes()]));
    let staged = stage.root.join("Cargo.lock");
    if let Ok(lock) = fs::read_to_string(&remembered) {
        return disk::write(&staged, &lock).map(|()| lock);
    }
    disk::write(&staged, start)?;
    // Offline, cargo would settle for whichever versions it happens to have at hand.
    let is_settled =
        process::stdout(fetch().arg("--offline")).is_ok() && !adds_to(&disk::read(&staged)?, start);
    if is_settled {
        let lock = disk::read(&staged)?;
        return disk::write(&remembered, &lock).map(|()| lock);
    }
    // This answer is not remembered: tomorrow there may be newer versions.
    disk::write(&staged, start)?;
    process::stdout(&mut fetch()).map_err(|cause| unresolved(stage, &cause.to_string()))?;
    disk::read(&staged)
}

fn unresolved(stage: &Stage, cause: &str) -> Error {
    let message = format!("cannot fetch the crate's dependencies: {}", stage.unstaged(cause));
    let is_network = ["failed to download", "network", "failed to update"]
        .iter()
        .any(|sign| cause.contains(sign));
    if is_network { Error::Environment(message) } else { Error::Input(message) }
}
