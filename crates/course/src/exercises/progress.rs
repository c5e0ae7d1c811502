//! The file that remembers what a learner has passed, and which hints they have seen.

use super::{Error, cannot};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

const FILE: &str = "warplab-progress.json";
const LOCK: &str = ".warplab-lock";
const FORMAT: u64 = 1;

/// Keys that this release does not know are kept, so a class may mix releases.
#[derive(Serialize, Deserialize)]
pub struct SavedProgress {
    format: u64,
    #[serde(default)]
    pub exercises: BTreeMap<String, Entry>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Entry {
    /// The fingerprint of the source that passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passed: Option<String>,
    #[serde(default)]
    pub hints: usize,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// The lock still tells once a damaged progress file has been deleted.
pub fn is_kept_in(folder: &Path) -> bool {
    [FILE, LOCK].iter().any(|name| folder.join(name).exists())
}

impl SavedProgress {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(FILE);
        let text = match warplab_text::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                return Ok(Self {
                    format: FORMAT,
                    exercises: BTreeMap::new(),
                    unknown: Map::new(),
                });
            }
            read => read.map_err(|cause| cannot("read", &path, cause))?,
        };
        let damaged = |cause: serde_json::Error| {
            Error::Input(format!(
                "{} is damaged: {cause}. Your answers are not in it: delete it, and \
                 `warplab learn check --all` finds out again what you have done",
                path.display()
            ))
        };
        let json: Value = serde_json::from_str(&text).map_err(damaged)?;
        if json["format"].as_u64().is_some_and(|format| format > FORMAT) {
            let path = path.display();
            return Err(Error::Input(format!("{path} is from a newer warplab; update warplab")));
        }
        serde_json::from_value(json).map_err(damaged)
    }

    /// Under a lock, since `watch` and `hint` often run side by side.
    pub fn update(folder: &Path, change: &mut dyn FnMut(&mut Self)) -> Result<(), Error> {
        let path = folder.join(LOCK);
        let lock = File::options().create(true).append(true).read(true).open(&path);
        let lock = lock.map_err(|cause| cannot("write", &path, cause))?;
        // Some network drives have no locks. The file is still replaced whole there.
        let _ = lock.lock();
        let mut progress = Self::read(folder)?;
        change(&mut progress);
        Ok(warplab_arrays::write_whole(&folder.join(FILE), |out| {
            serde_json::to_writer_pretty(&mut *out, &progress)?;
            writeln!(out)
        })?)
    }
}
