//! Finds the file behind PTX that a program loads from memory.
//!
//! Its line table names `src/lib.rs` and no more, so only that file's place leads to the source.

use crate::kernels::record::registers_beside;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use walkdir::{DirEntry, WalkDir};
use warplab::internal::{Origin, Sources};
use warplab_driver::{KernelFacts, Locate, Provenance};
use warplab_grid::Arch;

/// The command may have been started in a home folder, which is too large to search.
const DEEPEST: usize = 6;
const MOST_ENTRIES: usize = 50_000;

pub fn locator(arch: Arch) -> Locate {
    let (here, nameless) = (std::env::current_dir().unwrap_or_default(), AtomicU32::new(0));
    Box::new(move |text, module, path| {
        let path = path.map(Path::to_owned).or_else(|| search(&here, text));
        let name = match &path {
            Some(path) => path.strip_prefix(&here).unwrap_or(path).display().to_string(),
            None => format!("<module {}>", nameless.fetch_add(1, Relaxed) + 1),
        };
        let is_file = path.is_some();
        let counts = path.and_then(|path| registers_beside(&path, text));
        let sources = sources(&name, "", is_file);
        let facts = |kernel: &str| {
            let registers =
                counts.as_ref().and_then(|counts| counts.get(kernel)?.get(&arch.to_string()));
            KernelFacts {
                registers: registers.copied(),
                parameters: sources.ptx_parameter_names(module, kernel).unwrap_or_default(),
            }
        };
        let kernels =
            module.kernels().map(|(_, kernel)| (kernel.name.clone(), facts(&kernel.name)));
        Provenance { kernels: kernels.collect(), name, is_file }
    })
}

/// With no file to start from, only an absolute path is believed. The working directory's
/// `src/lib.rs` is more likely the host's than the kernel's.
pub fn sources(name: &str, text: &str, is_file: bool) -> Sources {
    Sources::new(name, text, if is_file { Origin::Disk } else { Origin::Nowhere })
}

/// Under the working directory, and then in the rest of its cargo workspace.
fn search(here: &Path, text: &str) -> Option<PathBuf> {
    let workspace =
        here.ancestors().skip(1).filter(|folder| folder.join("Cargo.toml").is_file()).last();
    let is_copy = |entry: &DirEntry| {
        // Read with other line ends, a file changes its size by less than half.
        let sizes = text.len() as u64 / 2..=text.len() as u64 * 2;
        entry.path().extension().is_some_and(|extension| extension == "ptx")
            && entry.metadata().is_ok_and(|file| file.is_file() && sizes.contains(&file.len()))
            && warplab_text::read(entry.path()).is_ok_and(|found| found.lines().eq(text.lines()))
    };
    [Some(here), workspace].into_iter().flatten().find_map(|root| {
        let entries = WalkDir::new(root).max_depth(DEEPEST).sort_by_file_name().into_iter();
        let entries = entries.filter_entry(may_hold_sources).take(MOST_ENTRIES).flatten();
        // Of several copies, the one with a build record lies beside its source.
        let copies = entries.filter(is_copy).map(DirEntry::into_path);
        copies.min_by_key(|path| registers_beside(path, text).is_none())
    })
}

fn may_hold_sources(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "node_modules")
}
