//! A kernel crate as the compiler sees it. What is hashed and what is compiled are one snapshot,
//! so no edit can reach the PTX without changing the hash.

mod files;
mod find;
pub(crate) mod manifest;
pub(crate) mod paths;
mod single;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

pub(crate) use self::files::Files;
use self::manifest::{Manifest, get};
use crate::error::{Error, Result};
use crate::record::Record;
use crate::{amend, digest};

/// A snapshot of a kernel crate and its path dependencies.
#[derive(Debug)]
pub struct KernelCrate {
    /// As the user gave it, for messages.
    pub(crate) dir: PathBuf,
    /// The same folder, as the system names it.
    pub(crate) root: PathBuf,
    name: String,
    /// By the package's folder as seen from `dir`; the kernel crate's own is at `""`.
    pub(crate) manifests: BTreeMap<String, Table>,
    pub(crate) files: Files,
    /// The file's name, if the crate is one file with no manifest of its own.
    pub(crate) single_file: Option<String>,
    /// The `Cargo.lock` of the user's workspace, if it has this crate.
    pub(crate) users_lock: Option<String>,
    /// The manifest's `[lints]`. They change no PTX, so they are not hashed.
    pub(crate) lints: Option<Value>,
}

impl KernelCrate {
    /// Reads the crate in `dir`. It starts no program and needs no compiler.
    pub fn open(dir: &Path) -> Result<Self> {
        let root = Path::new(".").join(dir).canonicalize().map_err(|cause| {
            Error::Input(format!("cannot open the crate {}: {cause}", dir.display()))
        })?;
        if root.is_file() {
            return Err(Error::Input(format!(
                "{} is a file, and a crate is a folder with a Cargo.toml. `warplab run` takes either",
                dir.display()
            )));
        }
        let (mut manifests, mut files) = (BTreeMap::new(), Files::new());
        let (mut users_lock, mut lints) = (None, None);
        let mut pending = vec![root.clone()];
        while let Some(package) = pending.pop() {
            let place = paths::relative(&root, &package);
            if manifests.contains_key(&place) {
                continue;
            }
            let manifest = Manifest::read(&package, place.is_empty())?;
            if place.is_empty() {
                (users_lock, lints) = (manifest.lock, manifest.lints);
            }
            let Manifest { table, path_dependencies, .. } = manifest;
            let has_build_script = package.join("build.rs").exists()
                || get(&table, &["package", "build"]).is_some_and(Value::is_str);
            files::add_package(&mut files, &root, &package, has_build_script)?;
            if let Some(lib) = get(&table, &["lib", "path"]).and_then(Value::as_str) {
                files::add_rust(&mut files, &root, paths::relative(&root, &package.join(lib)))?;
            }
            pending.extend(path_dependencies);
            manifests.insert(place, table);
        }
        let name = library_name(&manifests[""])?;
        let dir = dir.to_owned();
        Ok(Self { dir, root, name, manifests, files, single_file: None, users_lock, lints })
    }

    /// Covers the manifests and sources, and is the same from any path and with any line ends.
    pub fn source_hash(&self) -> String {
        let as_json = |table| {
            let mut json = serde_json::json!(table);
            json.sort_all_objects();
            json.to_string()
        };
        let manifests: Vec<_> =
            self.manifests.iter().map(|(place, table)| (place, as_json(table))).collect();
        let manifests = manifests.iter().map(|(place, json)| [place.as_bytes(), json.as_bytes()]);
        let files = self.files.iter().map(|(name, bytes)| [name.as_bytes(), bytes]);
        digest::of_parts(manifests.chain(files).flatten())
    }

    /// For [`Record::files`].
    pub(crate) fn file_hashes(&self) -> BTreeMap<String, String> {
        let manifests =
            self.manifests.keys().map(|place| paths::tidy(&format!("./{place}/Cargo.toml")));
        let hashed = |name: String| {
            let mut bytes = std::fs::read(self.root.join(&name)).ok()?;
            bytes.retain(|&byte| byte != b'\r');
            Some((name, digest::of_bytes(&bytes)))
        };
        self.files.keys().cloned().chain(manifests).filter_map(hashed).collect()
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// `DIR/ptx/<library name>.ptx`
    pub fn ptx_path(&self) -> PathBuf {
        self.dir.join("ptx").join(format!("{}.ptx", self.name))
    }

    /// The PTX and its record, if they exist, belong together and come from these sources.
    pub fn fresh_ptx(&self) -> Option<(String, Record)> {
        self.fresh_ptx_at(&self.ptx_path())
    }

    pub(crate) fn fresh_ptx_at(&self, path: &Path) -> Option<(String, Record)> {
        let (record, ptx) = (Record::beside(path)?, warplab_text::read(path).ok()?);
        let is_fresh = record.source_hash == self.source_hash() && record.describes(&ptx);
        is_fresh.then_some((ptx, record))
    }

    /// The files that the crate is compiled from.
    pub fn sources(&self) -> impl Iterator<Item = PathBuf> {
        let has_manifests = self.single_file.is_none();
        let packages = self.manifests.keys().filter(move |_| has_manifests);
        let manifests = packages.map(|place| self.dir.join(place).join("Cargo.toml"));
        self.files.keys().map(|name| self.dir.join(name)).chain(manifests)
    }

    /// The folder of the package that holds a file.
    fn package_of(&self, file: &str) -> &str {
        let holds = |place: &&String| file.starts_with(&format!("{place}/"));
        self.manifests.keys().filter(holds).max_by_key(|place| place.len()).map_or("", |it| it)
    }

    /// The way to a file from the `src` of a cuda_std that is a path dependency.
    fn in_cuda_std<'a>(&self, file: &'a str) -> Option<&'a str> {
        let package = self.package_of(file);
        let name = get(&self.manifests[package], &["package", "name"])?.as_str();
        file.strip_prefix(package)?.strip_prefix("/src/").filter(|_| name == Some("cuda_std"))
    }

    /// Whether a package may be GPU code: it is no macro, and no build script depends on it.
    pub(crate) fn is_for_gpu(&self, package: &str) -> bool {
        let is_macro = get(&self.manifests[package], &["lib", "proc-macro"]).is_some();
        let name = get(&self.manifests[package], &["package", "name"]).and_then(Value::as_str);
        let builds_with_it =
            |other| get(other, &["build-dependencies", name.unwrap_or("")]).is_some();
        !is_macro && !self.manifests.values().any(builds_with_it)
    }

    /// Findings point at these, and not into a library.
    pub(crate) fn is_users_file(&self, file: &str) -> bool {
        self.files.contains_key(file) && self.in_cuda_std(file).is_none()
    }

    /// The files as a compiler reads them: these `packages` with no header, and a cuda_std that is
    /// a path dependency through `amend_cuda_std`.
    pub(crate) fn amended_files(
        &self,
        packages: &[&str],
        amend_cuda_std: fn(&str, &str) -> String,
    ) -> Files {
        let roots: Vec<_> = packages.iter().map(|package| self.root_file(package)).collect();
        let amended = |name: &String, bytes: &[u8]| {
            let mut text = str::from_utf8(bytes).ok()?.to_owned();
            if roots.contains(name) {
                text = amend::without_supplied_attributes(&text);
            }
            Some(self.in_cuda_std(name).map(|file| amend_cuda_std(file, &text)).unwrap_or(text))
        };
        let file = |(name, bytes): (&String, &Vec<u8>)| {
            (name.clone(), amended(name, bytes).map_or_else(|| bytes.clone(), String::into_bytes))
        };
        self.files.iter().map(file).collect()
    }

    /// The name of the file that a package's library starts in.
    fn root_file(&self, package: &str) -> String {
        let path = get(&self.manifests[package], &["lib", "path"]).and_then(Value::as_str);
        paths::tidy(&format!("./{package}/{}", path.unwrap_or("src/lib.rs")))
    }
}

fn library_name(manifest: &Table) -> Result<String> {
    let name = get(manifest, &["lib", "name"]).or(get(manifest, &["package", "name"]));
    let name = name.and_then(Value::as_str).unwrap_or_default().replace('-', "_");
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return Err(Error::Input(format!(
            "`{name}` cannot name a crate; use letters, digits, `-` and `_` in Cargo.toml"
        )));
    }
    Ok(name)
}
