//! Finds the files that a package is compiled from.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::paths;
use crate::{Error, Result};

/// Contents by path from the kernel crate's folder.
pub(crate) type Files = BTreeMap<String, Vec<u8>>;

/// What stands in a package's own folder and is no part of its library.
const NOT_SOURCES: [&str; 7] =
    ["target", "ptx", "tests", "benches", "examples", "Cargo.toml", "Cargo.lock"];

/// How Rust source names another file, and how that file is read.
const REFERENCES: [(&str, Kind); 4] = [
    ("#[path", Kind::Rust),
    ("include!", Kind::Rust),
    ("include_str!", Kind::Text),
    ("include_bytes!", Kind::Bytes),
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Rust,
    Text,
    Bytes,
}

/// Adds the `.rs` files of `package` and the files they name. A build script may read anything,
/// so a package with one brings all its files.
pub(super) fn add_package(
    files: &mut Files,
    root: &Path,
    package: &Path,
    has_build_script: bool,
) -> Result<()> {
    let walk = WalkDir::new(package).follow_links(true).min_depth(1).sort_by_file_name();
    // What cannot be listed, such as a dangling link, is not staged either: rustc names it.
    for entry in walk.into_iter().filter_entry(may_hold_source).flatten() {
        let is_rust = entry.path().extension().is_some_and(|extension| extension == "rs");
        if entry.file_type().is_file() && (is_rust || has_build_script) {
            let kind = if is_rust { Kind::Rust } else { Kind::Bytes };
            add(files, root, paths::relative(root, entry.path()), kind)?;
        }
    }
    Ok(())
}

/// Adds one Rust file and the files it names.
pub(super) fn add_rust(files: &mut Files, root: &Path, name: String) -> Result<()> {
    add(files, root, name, Kind::Rust)
}

fn may_hold_source(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_nested_crate = entry.file_type().is_dir() && entry.path().join("Cargo.toml").exists();
    let is_set_aside = entry.depth() == 1 && NOT_SOURCES.contains(&&*name);
    !(name.starts_with('.') || is_nested_crate || is_set_aside)
}

fn add(files: &mut Files, root: &Path, name: String, kind: Kind) -> Result<()> {
    if files.contains_key(&name) {
        return Ok(());
    }
    let path = root.join(&name);
    let bytes = fs::read(&path)
        .map_err(|cause| Error::Input(format!("cannot read {}: {cause}", path.display())))?;
    if kind == Kind::Bytes {
        files.insert(name, bytes);
        return Ok(());
    }
    let text = warplab_text::decode(&bytes);
    files.insert(name.clone(), text.clone().into_bytes());
    let modules = modules(&name, &text).map(|file| (file, Kind::Rust));
    let references = references(&text).map(|(file, kind)| (file.to_owned(), kind));
    for (reference, kind) in references.chain(modules).filter(|_| kind == Kind::Rust) {
        let named = paths::tidy(&format!("{name}/../{reference}"));
        if root.join(&named).is_file() {
            add(files, root, named, kind)?;
        }
    }
    Ok(())
}

/// Each place where a module of the file `name` may lie, from that file's folder.
fn modules<'a>(name: &'a str, source: &'a str) -> impl Iterator<Item = String> + 'a {
    let stem = name.rsplit('/').next().unwrap_or_default().trim_end_matches(".rs");
    let declared = source.split("mod ").skip(1).filter_map(|rest| Some(rest.split_once(';')?.0));
    let is_name = |word: &&str| word.chars().all(|c| c.is_alphanumeric() || c == '_');
    declared.filter(is_name).flat_map(move |module| {
        let places = [module.to_owned(), format!("{stem}/{module}")];
        places.into_iter().flat_map(|place| [format!("{place}.rs"), format!("{place}/mod.rs")])
    })
}

fn references(source: &str) -> impl Iterator<Item = (&str, Kind)> {
    REFERENCES.into_iter().flat_map(move |(marker, kind)| {
        source.split(marker).skip(1).filter_map(move |after| {
            let literal = after.trim_start_matches(|c: char| c.is_whitespace() || "(=".contains(c));
            let path = literal.strip_prefix('"')?.split('"').next()?;
            Path::new(path).is_relative().then_some((path, kind))
        })
    })
}
