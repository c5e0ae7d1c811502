//! The two compilers by name, and what either one gives.

use std::fmt;

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Compiler {
    /// rustc_codegen_nvvm on Rust 1.63, through cuda_builder.
    Full,
    /// The GPU target of Rust 1.95 itself.
    Light,
}

impl Compiler {
    /// Named in every record. Change it with anything that changes the PTX of unchanged sources.
    pub(crate) const fn description(self) -> &'static str {
        match self {
            Self::Full => "rustc_codegen_nvvm 0.3.0, Rust 1.63.0, libnvvm 11.8, warplab 3",
            Self::Light => "nvptx64-nvidia-cuda, Rust 1.95.0, LLVM 22, warplab 1",
        }
    }

    /// The compiler behind a description, of this release or another.
    pub(crate) fn described(description: &str) -> Self {
        if description.starts_with("rustc_codegen_nvvm") { Self::Full } else { Self::Light }
    }
}

impl fmt::Display for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Full => "the full compiler (rustc_codegen_nvvm)",
            Self::Light => "the light compiler (rustc's own GPU target)",
        })
    }
}

pub(crate) struct Output {
    pub(crate) ptx: String,
    /// rustc's warnings, at the user's files.
    pub(crate) warnings: String,
    /// The lock file, if it holds more than the pinned crates.
    pub(crate) lock: Option<String>,
}
