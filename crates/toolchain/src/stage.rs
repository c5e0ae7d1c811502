//! Lays a crate's snapshot out where a compiler can build it, and maps the paths back.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};
use walkdir::WalkDir;

use crate::disk;
use crate::error::Result;
use crate::source::{Files, KernelCrate};

/// A staged crate. It lies deep enough below `top` for every `../` of its sources.
pub(crate) struct Stage {
    top: PathBuf,
    pub(crate) root: PathBuf,
    /// The user's name for the crate's folder.
    origin: PathBuf,
    /// The text of all manifests, which decides the dependencies.
    pub(crate) manifests: String,
}

impl Stage {
    /// Makes `top` hold these files and no others. One that is already right is left alone, so
    /// cargo compiles a package again exactly when its files differ from the last build's.
    pub(crate) fn write(
        top: &Path,
        kernels: &KernelCrate,
        mut files: Files,
        manifests: &BTreeMap<String, Table>,
    ) -> Result<Self> {
        for (place, manifest) in manifests {
            let name = if place.is_empty() { String::new() } else { format!("{place}/") };
            files.insert(name + "Cargo.toml", manifest.to_string().into_bytes());
        }
        let ups = |name: &String| name.split('/').take_while(|&part| part == "..").count();
        let depth = files.keys().map(ups).max().unwrap_or(0);
        let folder = |depth| [top].into_iter().chain(vec![Path::new("_"); depth]).collect();
        let place = |name: &String| {
            let folder: PathBuf = folder(depth - ups(name));
            folder.join(name.split('/').skip(ups(name)).collect::<PathBuf>())
        };
        let wanted: BTreeMap<_, _> =
            files.iter().map(|(name, bytes)| (place(name), bytes)).collect();
        for entry in WalkDir::new(top).min_depth(1).contents_first(true).into_iter().flatten() {
            let is_wanted = if entry.file_type().is_dir() {
                wanted
                    .keys()
                    .any(|path| path.parent().is_some_and(|it| it.starts_with(entry.path())))
            } else {
                wanted.contains_key(entry.path())
            };
            if !is_wanted {
                disk::remove(entry.path())?;
            }
        }
        for (path, &bytes) in &wanted {
            if !fs::read(path).is_ok_and(|old| old == *bytes) {
                disk::write(path, bytes)?;
            }
        }
        let (origin, manifests) = (kernels.dir.clone(), format!("{manifests:?}"));
        Ok(Self { top: top.to_owned(), root: folder(depth), origin, manifests })
    }

    /// rustc's arguments to name each staged file by the way to it from the crate.
    pub(crate) fn remapping(&self) -> Vec<String> {
        let folders = self.root.ancestors().take_while(|dir| dir.starts_with(&self.top));
        let remap = |(up, dir): (usize, &Path)| {
            format!("--remap-path-prefix={}=.{}", dir.display(), "/..".repeat(up))
        };
        let mut arguments: Vec<_> = folders.enumerate().map(remap).collect();
        // Of two prefixes that match, rustc takes the later.
        arguments.reverse();
        arguments
    }

    /// Cargo's words, with the user's folder in place of the staged one.
    pub(crate) fn unstaged(&self, message: &str) -> String {
        message.replace(&*self.root.to_string_lossy(), &self.origin.to_string_lossy())
    }
}

pub(crate) fn set(manifest: &mut Table, table: &str, key: &str, value: impl Into<Value>) {
    if let Value::Table(table) = manifest.entry(table).or_insert(Table::new().into()) {
        table.insert(key.into(), value.into());
    }
}
