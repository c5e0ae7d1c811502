//! The manual says what the binary does. `WARPLAB_REFRESH=1 cargo test -p host --test cli docs`
//! rewrites its transcripts and pictures where they differ.

mod excerpt;
mod images;
mod links;
mod playground;
mod shell;
mod transcripts;

use crate::support::root;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The pages at the top and every page under `docs`, each with its text.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = WalkDir::new(root().join("docs")).sort_by_file_name();
    let files = docs.into_iter().map(|entry| entry.unwrap().into_path());
    let files =
        files.chain(["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(|it| root().join(it)));
    let pages = files.filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

struct Link<'a> {
    target: &'a str,
    title: Option<&'a str>,
}

/// The lines of a page that are not in a fenced block.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    let mut is_fenced = false;
    page.lines().filter(move |line| {
        is_fenced ^= line.trim_start().starts_with("```");
        !is_fenced
    })
}

/// Each `[text](target)` and `[text](target "title")`, images included.
fn links(page: &str) -> impl Iterator<Item = Link<'_>> {
    let outside_code = prose(page).flat_map(|line| line.split('`').step_by(2));
    outside_code.flat_map(|text| text.split("](").skip(1)).filter_map(|rest| {
        let (inside, _) = rest.split_once(')')?;
        Some(match inside.split_once(' ') {
            Some((target, title)) => Link { target, title: Some(title.trim_matches('"')) },
            None => Link { target: inside, title: None },
        })
    })
}

/// Holds a file to the text that it should have, or on request gives it that text.
fn hold(path: &Path, fresh: &str) -> Result<(), String> {
    let stored = fs::read_to_string(path).unwrap_or_default();
    if stored == fresh {
        return Ok(());
    }
    if std::env::var_os("WARPLAB_REFRESH").is_some_and(|value| value == "1") {
        return fs::write(path, fresh).map_err(|error| format!("{}: {error}", path.display()));
    }
    let same = stored.lines().zip(fresh.lines()).take_while(|(old, new)| old == new).count();
    let [old, new] = [&stored, fresh].map(|text| text.lines().nth(same).unwrap_or("its end"));
    Err(format!(
        "{}:{} is not what the binary gives; WARPLAB_REFRESH=1 rewrites it\n  \
         stored: {old:.200}\n  fresh:  {new:.200}",
        path.display(),
        same + 1
    ))
}

#[track_caller]
fn assert_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
