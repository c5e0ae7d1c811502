//! Whether two paths lead to one file, which need not exist yet.

use std::fs;
use std::path::{self, Component, Path, PathBuf};

/// As many as Linux follows. A loop is left for the write to report.
const MOST_LINKS: u32 = 40;

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    // This sees through hard links and letter case, but opens both, which a pipe must be spared.
    let is_one = || a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false);
    resolved(a) == resolved(b) || is_one()
}

/// As `canonicalize` would give it once the file and its folders were made.
pub fn resolved(path: &Path) -> PathBuf {
    let mut links = MOST_LINKS;
    follow(&path::absolute(path).unwrap_or(path.into()), &mut links)
}

fn follow(path: &Path, links: &mut u32) -> PathBuf {
    let mut done = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            done.pop();
            continue;
        }
        done.push(component);
        if let (1.., Ok(target)) = (*links, fs::read_link(&done)) {
            *links -= 1;
            done.pop();
            done = follow(&done.join(target), links);
        }
    }
    done
}
