//! Cargo's lock files: which versions a build starts from, and which it ends with.

use std::collections::BTreeSet;

use toml::{Table, Value};

/// cuda_std and everything below it, at versions known to work.
pub(crate) const PINNED: &str = include_str!("../assets/kernel-dependencies/Cargo.lock");

/// What rust-cuda's git version needs besides: it takes any glam, and does not build with the newest.
pub(crate) const PINNED_FOR_GIT: &str = include_str!("../assets/kernel-dependencies/git.lock");

/// The user keeps a lock that holds more than the pinned crates, so that their next build picks
/// the same versions.
pub(crate) fn worth_keeping(lock: String) -> Option<String> {
    adds_to(&lock, PINNED).then_some(lock)
}

/// One lock file from several. Of those that name a crate, the first has the say.
pub(crate) fn merged<'a>(locks: impl IntoIterator<Item = &'a str>) -> String {
    let (mut all, mut version) = (Vec::<Value>::new(), None);
    for lock in locks {
        version = version.or(lock.parse::<Table>().ok().and_then(|mut it| it.remove("version")));
        let is_new = |new: &Value| all.iter().all(|old| old.get("name") != new.get("name"));
        let new: Vec<_> = packages(lock).into_iter().filter(is_new).collect();
        all.extend(new);
    }
    let version = version.map(|version| ("version".to_owned(), version));
    Table::from_iter(version.into_iter().chain([("package".to_owned(), all.into())])).to_string()
}

/// Whether each downloaded crate of `used` that `wanted` names is at a version which it wants.
pub(crate) fn agrees(used: &str, wanted: &str) -> bool {
    let wanted = downloads(wanted);
    let is_named = |download: &&Download| wanted.iter().any(|other| other.name == download.name);
    downloads(used).iter().filter(is_named).all(|download| wanted.contains(download))
}

pub(crate) fn has_local_package(lock: &str, name: &str) -> bool {
    let is_named = |package: &Value| package.get("name").and_then(Value::as_str) == Some(name);
    packages(lock).iter().any(|package| is_named(package) && package.get("source").is_none())
}

/// The names of the crates that the package `root` needs through a downloaded one.
pub(crate) fn needed_by_downloads(lock: &str, root: &str) -> BTreeSet<String> {
    let packages = packages(lock);
    let (mut needed, mut seen) = (BTreeSet::new(), BTreeSet::new());
    let mut pending = vec![root];
    while let Some(name) = pending.pop() {
        let is_named = |package: &&Value| package.get("name").and_then(Value::as_str) == Some(name);
        for package in packages.iter().filter(is_named) {
            let entries =
                package.get("dependencies").and_then(Value::as_array).into_iter().flatten();
            for dependency in entries.filter_map(|entry| entry.as_str()?.split(' ').next()) {
                needed.extend(package.get("source").map(|_| dependency.to_owned()));
                pending.extend(seen.insert(dependency).then_some(dependency));
            }
        }
    }
    needed
}

/// A crate from a registry or from git.
#[derive(PartialEq, serde::Deserialize)]
pub(crate) struct Download {
    pub(crate) name: String,
    pub(crate) version: String,
    source: String,
}

pub(crate) fn downloads(lock: &str) -> Vec<Download> {
    packages(lock).into_iter().filter_map(|package| package.try_into().ok()).collect()
}

pub(crate) fn adds_to(lock: &str, base: &str) -> bool {
    let known = downloads(base);
    downloads(lock).iter().any(|download| !known.contains(download))
}

fn packages(lock: &str) -> Vec<Value> {
    match lock.parse::<Table>().unwrap_or_default().remove("package") {
        Some(Value::Array(packages)) => packages,
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lock(crates: &[(&str, &str)]) -> String {
        let entry = |(name, version): &(&str, &str)| {
            format!("[[package]]\nname = '{name}'\nversion = '{version}'\nsource = 'registry'\n")
        };
        crates.iter().map(entry).collect()
    }

    #[test]
    fn the_first_lock_has_the_say_and_the_others_fill_its_gaps() {
        let users = lock(&[("syn", "1.0.0"), ("syn", "2.0.0")]);
        let all = merged([&*users, &lock(&[("syn", "1.0.9"), ("vek", "0.1.0")])]);
        let versions: Vec<_> = downloads(&all).into_iter().map(|it| it.version).collect();
        assert_eq!(versions, ["1.0.0", "2.0.0", "0.1.0"]);
        assert!(agrees(&all, &users));
        assert!(!agrees(&lock(&[("syn", "1.0.9")]), &users));
    }
}
