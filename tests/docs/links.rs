//! Every relative link leads to a file, and to a heading of it if it names one.

use super::{assert_none, links, pages, playground, prose};
use std::fs;
use std::path::Path;

#[test]
fn every_relative_link_resolves() {
    let mut faults = Vec::new();
    for (page, text) in pages() {
        let broken = links(&text).filter(|link| !resolves(&page, link.target));
        faults.extend(broken.map(|link| format!("{}: no {}", page.display(), link.target)));
    }
    assert_none(faults);
}

#[test]
fn a_missing_file_or_heading_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let (page, text) = (
        folder.path().join("a.md"),
        "## Numbers, `--json`\n[`a`](a.md#numbers---json) [b](b.md) [c](#code) `f[0](x)`\n\
         ```\n# code\n[d](d.md)\n```",
    );
    fs::write(&page, text).unwrap();
    let verdicts: Vec<_> = links(text).map(|link| resolves(&page, link.target)).collect();
    assert_eq!(verdicts, [true, false, false]);
}

fn resolves(page: &Path, target: &str) -> bool {
    let (file, heading) = target.split_once('#').unwrap_or((target, ""));
    let path = if file.is_empty() { page.into() } else { page.parent().unwrap().join(file) };
    match heading {
        _ if target.contains("://") || file.ends_with(playground::FILE) => true,
        "" => path.exists(),
        _ => fs::read_to_string(path).is_ok_and(|text| anchors(&text).any(|it| it == heading)),
    }
}

/// What GitHub calls the headings of a page.
fn anchors(page: &str) -> impl Iterator<Item = String> {
    prose(page).filter(|line| line.starts_with('#')).map(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&it| it.is_alphanumeric() || matches!(it, '-' | '_')).collect()
    })
}
