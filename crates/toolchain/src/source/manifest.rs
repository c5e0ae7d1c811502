//! Reduces a modern `Cargo.toml` to what decides the PTX, in words that cargo 1.63 can read.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::paths;
use crate::error::{Error, Result};
use crate::lock;

const DEPENDENCY_TABLES: [&str; 2] = ["dependencies", "build-dependencies"];

/// It shows editors what the compilers add to cuda_std. They take cuda_std itself.
const EDITORS_CUDA_STD: &str = "warplab-cuda-std";

/// A package's manifest, with nothing left to inherit.
pub(super) struct Manifest {
    pub(super) table: Table,
    /// The folders of its path dependencies.
    pub(super) path_dependencies: Vec<PathBuf>,
    /// The lock file of its workspace, if that has the package.
    pub(super) lock: Option<String>,
    pub(super) lints: Option<Value>,
}

/// A `Cargo.toml` as the user wrote it.
#[derive(Clone)]
struct Written {
    dir: PathBuf,
    table: Table,
}

impl Manifest {
    /// `dir` is canonical.
    pub(super) fn read(dir: &Path, is_kernel_crate: bool) -> Result<Self> {
        let own = Written::read(dir)?;
        let workspace = own.workspace()?;
        let mut reducer = Reducer { own: &own, workspace: &workspace, paths: Vec::new() };
        let mut table = reducer.dependency_tables(&own.table)?;
        table.insert("package".into(), reducer.package()?.into());
        table.extend(pick(&own.table, &["features"]));
        if let Some(Value::Table(lib)) = own.table.get("lib") {
            table.insert("lib".into(), pick(lib, &["name", "path", "proc-macro"]).into());
        }
        let mut targets = Table::new();
        for (condition, tables) in entries(own.table.get("target")) {
            let tables = tables.as_table().ok_or_else(|| own.fault("a [target] is no table"))?;
            targets.insert(condition.clone(), reducer.dependency_tables(tables)?.into());
        }
        if !targets.is_empty() {
            table.insert("target".into(), targets.into());
        }
        let name = get(&table, &["package", "name"]).and_then(Value::as_str).unwrap_or_default();
        let lock =
            is_kernel_crate.then(|| warplab_text::read(workspace.dir.join("Cargo.lock")).ok());
        let lock = lock.flatten().filter(|lock| lock::has_local_package(lock, name));
        if is_kernel_crate {
            let needed = lock.as_ref().map(|lock| lock::needed_by_downloads(lock, name));
            let is_direct = |name: &str| dependencies(&table).any(|(direct, _)| direct == name);
            let patches = reducer.patches(|name| match &needed {
                Some(needed) => needed.contains(name),
                None => own.dir == workspace.dir && !is_direct(name),
            })?;
            table.extend(
                Some(patches).filter(|it| !it.is_empty()).map(|it| ("patch".into(), it.into())),
            );
        }
        let lints = match own.table.get("lints") {
            Some(lints) if inherits(lints) => get(&workspace.table, &["workspace", "lints"]),
            lints => lints,
        };
        Ok(Self { table, path_dependencies: reducer.paths, lock, lints: lints.cloned() })
    }
}

impl Written {
    fn read(dir: &Path) -> Result<Self> {
        let path = dir.join("Cargo.toml");
        let text = warplab_text::read(&path).map_err(|cause| {
            Error::Input(format!("{} is no crate: cannot read Cargo.toml: {cause}", dir.display()))
        })?;
        let table =
            text.parse().map_err(|cause| Error::Input(format!("{}: {cause}", path.display())))?;
        Ok(Self { dir: dir.to_owned(), table })
    }

    /// The root of the package's workspace; the package itself if it has none.
    fn workspace(&self) -> Result<Self> {
        if let Some(root) = get(&self.table, &["package", "workspace"]).and_then(Value::as_str) {
            return Self::read(&self.dir.join(root));
        }
        let mut manifests = self.dir.ancestors().filter_map(|dir| Self::read(dir).ok());
        let root = manifests.find(|manifest| manifest.table.contains_key("workspace"));
        Ok(root.unwrap_or_else(|| self.clone()))
    }

    fn fault(&self, what: &str) -> Error {
        Error::Input(format!("{}: {what}", self.dir.join("Cargo.toml").display()))
    }
}

struct Reducer<'a> {
    own: &'a Written,
    workspace: &'a Written,
    paths: Vec<PathBuf>,
}

impl<'a> Reducer<'a> {
    fn package(&self) -> Result<Table> {
        let written = self.own.table.get("package").and_then(Value::as_table);
        let written = written.filter(|table| table.get("name").is_some_and(Value::is_str));
        let written = written.ok_or_else(|| {
            self.own.fault("it names no [package]; give the folder of the kernel crate itself")
        })?;
        let mut package = pick(written, &["name", "version", "edition", "build", "links"]);
        for (key, value) in package.iter_mut().filter(|(_, value)| inherits(value)) {
            *value = self.inherited("package", key)?.clone();
        }
        package.entry("version").or_insert("0.0.0".into());
        if let Some(settings) = get(written, &["metadata", "warplab"]) {
            let metadata = Table::from_iter([("warplab".to_owned(), settings.clone())]);
            package.insert("metadata".into(), metadata.into());
        }
        Ok(package)
    }

    fn inherited(&self, table: &str, key: &str) -> Result<&'a Value> {
        get(&self.workspace.table, &["workspace", table, key]).ok_or_else(|| {
            self.own.fault(&format!("it inherits `{key}`, which [workspace.{table}] does not have"))
        })
    }

    fn dependency_tables(&mut self, parent: &Table) -> Result<Table> {
        let mut tables = Table::new();
        for kind in DEPENDENCY_TABLES.into_iter().filter(|kind| parent.contains_key(*kind)) {
            let mut table = Table::new();
            for (name, written) in entries(parent.get(kind)) {
                table.insert(name.clone(), self.dependency(name, written)?.into());
            }
            tables.insert(kind.into(), table.into());
        }
        Ok(tables)
    }

    fn dependency(&mut self, name: &str, written: &Value) -> Result<Table> {
        let mut base = &self.own.dir;
        let mut dependency = spelled_out(written);
        if inherits(written) {
            base = &self.workspace.dir;
            dependency = spelled_out(self.inherited("dependencies", name)?);
            add_to_inherited(&mut dependency, written);
        }
        let package = dependency.get("package").and_then(Value::as_str).unwrap_or(name);
        if package == EDITORS_CUDA_STD {
            let mut real = spelled_out(&"=0.2.2".into());
            real.extend((name != "cuda_std").then(|| ("package".into(), "cuda_std".into())));
            return Ok(real);
        }
        let origin = dependency.get("git").and_then(Value::as_str).unwrap_or("crates-io");
        let patch = get(&self.workspace.table, &["patch", origin, package]);
        if let Some(patch) = patch.filter(|_| !dependency.contains_key("path")) {
            base = &self.workspace.dir;
            dependency.retain(|key, _| !["git", "rev", "branch", "tag"].contains(&key));
            dependency.extend(spelled_out(patch));
        }
        self.with_own_path(name, dependency, base)
    }

    /// The workspace's patches that are wanted. A direct dependency has taken in its own already.
    fn patches(&mut self, is_wanted: impl Fn(&str) -> bool) -> Result<Table> {
        let (workspace, mut patches) = (self.workspace, Table::new());
        for (origin, written) in entries(workspace.table.get("patch")) {
            let mut table = Table::new();
            for (name, patch) in entries(Some(written)).filter(|(name, _)| is_wanted(name)) {
                let patch = self.with_own_path(name, spelled_out(patch), &workspace.dir)?;
                table.insert(name.clone(), patch.into());
            }
            patches.extend((!table.is_empty()).then(|| (origin.clone(), table.into())));
        }
        Ok(patches)
    }

    /// Makes a path that starts from `base` start from the package.
    fn with_own_path(&mut self, name: &str, mut dependency: Table, base: &Path) -> Result<Table> {
        if let Some(Value::String(path)) = dependency.get_mut("path") {
            let dir = base.join(&*path).canonicalize().map_err(|cause| {
                self.own.fault(&format!("cannot find dependency `{name}` at {path}: {cause}"))
            })?;
            *path = paths::relative(&self.own.dir, &dir);
            self.paths.push(dir);
        }
        Ok(dependency)
    }
}

/// A member may add features to an inherited dependency, and make it optional.
fn add_to_inherited(dependency: &mut Table, written: &Value) {
    if let Some(optional) = written.get("optional") {
        dependency.insert("optional".into(), optional.clone());
    }
    if let Some(Value::Array(more)) = written.get("features")
        && let Value::Array(all) = dependency.entry("features").or_insert(Value::Array(Vec::new()))
    {
        all.extend(more.iter().cloned());
    }
}

fn spelled_out(dependency: &Value) -> Table {
    match dependency {
        Value::Table(table) => table.clone(),
        version => Table::from_iter([("version".to_owned(), version.clone())]),
    }
}

fn inherits(value: &Value) -> bool {
    value.get("workspace").and_then(Value::as_bool) == Some(true)
}

fn pick(table: &Table, keys: &[&str]) -> Table {
    keys.iter().filter_map(|&key| Some((key.to_owned(), table.get(key)?.clone()))).collect()
}

fn entries(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten()
}

/// Every dependency in a reduced manifest, those of one target too, by its name.
pub(crate) fn dependencies(manifest: &Table) -> impl Iterator<Item = (&String, &Value)> {
    let targets = entries(manifest.get("target")).filter_map(|(_, tables)| tables.as_table());
    let parents = [manifest].into_iter().chain(targets);
    parents
        .flat_map(|parent| DEPENDENCY_TABLES.into_iter().flat_map(|kind| entries(parent.get(kind))))
}

/// The value at a dotted key.
pub(crate) fn get<'a>(table: &'a Table, keys: &[&str]) -> Option<&'a Value> {
    let (first, rest) = keys.split_first()?;
    rest.iter().try_fold(table.get(*first)?, |value, key| value.get(key))
}
