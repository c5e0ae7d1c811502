//! People name their project, and mean the crate of kernels in it.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::KernelCrate;
use super::manifest::dependencies;
use crate::error::{Error, Result};

/// How far below a project's root its kernel crate is looked for.
const DEPTH: usize = 3;

impl KernelCrate {
    /// The crate in `dir` if it is one of kernels, or else the only such crate below it.
    pub fn find(dir: &Path) -> Result<Self> {
        let named = Self::open(dir);
        if named.as_ref().is_ok_and(Self::has_kernels) {
            return named;
        }
        let mut inner: Vec<_> = inner_crates(dir).filter_map(|dir| Self::open(&dir).ok()).collect();
        inner.retain(Self::has_kernels);
        if inner.len() > 1 {
            let folders: Vec<_> = inner.iter().map(|it| it.dir.display().to_string()).collect();
            return Err(Error::Input(format!(
                "{} holds several crates of kernels; name one of {}",
                dir.display(),
                folders.join(", ")
            )));
        }
        inner.pop().map_or(named, Ok)
    }

    pub(crate) fn require_cuda_std(&self) -> Result<()> {
        if self.manifests.keys().any(|package| self.names_cuda_std(package)) {
            return Ok(());
        }
        let is_download = |entry: &toml::Value| entry.get("path").is_none();
        if self.has_kernels() && dependencies(&self.manifests[""]).any(|(_, it)| is_download(it)) {
            // One of them may bring cuda_std along.
            return Ok(());
        }
        Err(Error::Input(format!(
            "the crate `{}` does not depend on cuda_std; give the folder of the kernel crate",
            self.name
        )))
    }

    fn names_cuda_std(&self, package: &str) -> bool {
        dependencies(&self.manifests[package]).any(|(name, entry)| {
            entry.get("package").and_then(toml::Value::as_str).unwrap_or(name) == "cuda_std"
        })
    }

    fn has_kernels(&self) -> bool {
        let mut own = self.files.iter().filter(|(name, _)| self.package_of(name).is_empty());
        own.any(|(_, bytes)| {
            let mut lines = str::from_utf8(bytes).unwrap_or_default().lines().map(str::trim_start);
            lines.any(|line| line.starts_with("#[kernel") || line.starts_with("#[cuda_std::kernel"))
        })
    }
}

fn inner_crates(dir: &Path) -> impl Iterator<Item = PathBuf> {
    let may_hold_crates = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.file_type().is_dir() && !name.starts_with('.') && name != "target"
    };
    let folders = WalkDir::new(dir).min_depth(1).max_depth(DEPTH).sort_by_file_name().into_iter();
    let folders = folders.filter_entry(may_hold_crates).flatten().map(DirEntry::into_path);
    folders
        .filter(|folder| folder.join("Cargo.toml").is_file())
        .map(|folder| folder.strip_prefix(".").map(Path::to_owned).unwrap_or(folder))
}
