//! The cache folder that holds both compilers.

use std::env;
use std::path::{self, Component, Path, PathBuf};

use crate::error::AtPath;
use crate::full::Full;
use crate::light::Light;
use crate::limits::Limits;
use crate::{Compiler, Error, Result};

/// The compilers in one cache folder, installed or not.
#[derive(Debug, Clone)]
pub struct Toolchain {
    cache: PathBuf,
    /// Set when it is confined.
    pub(crate) limits: Option<Limits>,
}

impl Toolchain {
    /// The folder that `WARPLAB_CACHE` names, or else `warplab` in the user's cache folder.
    pub fn locate() -> Result<Self> {
        let variable =
            |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let users_cache = if cfg!(windows) {
            variable("LOCALAPPDATA")
        } else if cfg!(target_os = "macos") {
            env::home_dir().map(|home| home.join("Library/Caches"))
        } else {
            variable("XDG_CACHE_HOME").or(env::home_dir().map(|home| home.join(".cache")))
        };
        let cache = variable("WARPLAB_CACHE").or(users_cache.map(|dir| dir.join("warplab")));
        Self::at(&cache.ok_or_else(|| {
            Error::Environment("this user has no cache folder; name one in WARPLAB_CACHE".into())
        })?)
    }

    pub fn at(cache: &Path) -> Result<Self> {
        // Cargo takes `..` out of the paths that it reports, and they are compared with ours.
        let mut plain = PathBuf::new();
        for part in path::absolute(cache).at("find", cache)?.components() {
            if part == Component::ParentDir {
                plain.pop();
            } else {
                plain.push(part);
            }
        }
        Ok(Self { cache: plain, limits: None })
    }

    /// For a learner's answer: a single file compiles with nothing beside it. The light compiler
    /// also keeps to a time and a memory limit, and refuses a file that reads outside itself.
    pub fn confined(self) -> Self {
        Self { limits: Some(Limits::FOR_AN_ANSWER), ..self }
    }

    pub fn cache(&self) -> &Path {
        &self.cache
    }

    pub(crate) fn dir(&self, compiler: Compiler) -> PathBuf {
        self.cache.join(match compiler {
            Compiler::Full => "full",
            // Release 0.1.0 has `light`, in another layout.
            Compiler::Light => "light-2",
        })
    }

    pub(crate) fn full(&self) -> Full {
        Full { dir: self.dir(Compiler::Full) }
    }

    pub(crate) fn light(&self) -> Light {
        Light { dir: self.dir(Compiler::Light), limits: self.limits }
    }
}
