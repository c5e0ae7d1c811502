//! The JSON file beside a crate's PTX: what it was built from, and what its kernels use.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::compiler::Compiler;
use crate::error::{Error, Result};
use crate::options::Options;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The version of this format.
    pub version: u32,
    /// The compiler that wrote the PTX.
    pub compiler: String,
    /// What was chosen on the command line.
    #[serde(default, skip_serializing_if = "Options::is_default")]
    pub options: Options,
    /// [`crate::KernelCrate::source_hash`] at the time of the build.
    pub source_hash: String,
    /// SHA-256 of each source and manifest less its carriage returns, by its path from the crate.
    /// With these, a build script can tell stale PTX where there is no warplab.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// SHA-256 of the PTX, with LF line ends.
    pub ptx_hash: String,
    /// ptxas's figures, by kernel and then by architecture (`sm_90`).
    pub kernels: BTreeMap<String, BTreeMap<String, Resources>>,
}

/// What one kernel uses on one architecture.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resources {
    /// Per thread.
    pub registers: u32,
    /// Static shared memory per block.
    pub shared_bytes: u32,
    /// Bytes that a thread stores to local memory for want of registers.
    pub spill_bytes: u32,
}

impl Record {
    pub const VERSION: u32 = 1;

    pub fn parse(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let damaged = |cause| {
            Error::Input(format!("the build record is damaged ({cause}); run `warplab build`"))
        };
        match serde_json::from_str::<Versioned>(json).map_err(damaged)?.version {
            Self::VERSION => serde_json::from_str(json).map_err(damaged),
            other => Err(Error::Input(format!(
                "the build record has version {other} and this warplab reads version {}; \
                 update warplab or run `warplab build`",
                Self::VERSION
            ))),
        }
    }

    /// The record in the folder of that PTX file, if there is a sound one.
    pub(crate) fn beside(ptx: &Path) -> Option<Self> {
        Self::parse(&warplab_text::read(ptx.with_extension("json")).ok()?).ok()
    }

    pub fn built_by(&self) -> Compiler {
        Compiler::described(&self.compiler)
    }

    /// Whether this is the record of that PTX, whose lines end in LF.
    pub fn describes(&self, ptx: &str) -> bool {
        self.ptx_hash == crate::digest::of_bytes(ptx.as_bytes())
    }

    /// The figures of `kernel` on an architecture such as `sm_90`, if ptxas was asked about it.
    pub fn resources(&self, kernel: &str, architecture: &str) -> Option<Resources> {
        self.kernels.get(kernel)?.get(architecture).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_version_1() {
        let record = Record::parse(
            r#"{"version": 1, "compiler": "c", "source_hash": "s", "ptx_hash": "p", "kernels":
                {"scale": {"sm_90": {"registers": 8, "shared_bytes": 4, "spill_bytes": 0}}}}"#,
        )
        .unwrap();
        let expected = Resources { registers: 8, shared_bytes: 4, spill_bytes: 0 };
        assert_eq!(record.resources("scale", "sm_90"), Some(expected));
        assert_eq!(record.resources("scale", "sm_120"), None);
    }

    #[test]
    fn a_later_version_is_named_rather_than_misread() {
        let message = Record::parse(r#"{"version": 2}"#).unwrap_err().to_string();
        assert!(message.contains("has version 2"), "{message}");
    }
}
