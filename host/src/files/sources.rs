//! The files that a compile reads, as far as can be told before it runs.

use super::identity::resolved;
use crate::failure::Failure;
use crate::kernels::find::{find_crate, is_crate, is_rust};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// No output has these, and what `exec` runs may compile any file that does.
const EXTENSIONS: [&str; 12] =
    ["rs", "toml", "lock", "ptx", "cu", "cuh", "c", "cc", "cpp", "h", "hpp", "py"];

/// What comes before a string that names another file, with the spaces taken out.
const INCLUDES: [&str; 4] = ["include!(", "include_str!(", "include_bytes!(", "#[path="];

pub fn has_source_extension(path: &Path) -> bool {
    path.extension().is_some_and(|found| EXTENSIONS.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

/// A kernel's file or a crate's code, its build record, and all that they include.
pub fn of(kernel: &Path) -> Result<BTreeSet<PathBuf>, Failure> {
    let mut waiting = vec![kernel.to_owned()];
    if is_crate(kernel) {
        let kernels = find_crate(kernel)?;
        // With a build script, its sources are all the files in its folder, earlier outputs too.
        waiting.extend(kernels.sources().filter(|file| is_rust(file)));
        waiting.push(kernels.ptx_path().with_extension("json"));
    } else if !is_rust(kernel) {
        waiting.push(kernel.with_extension("json"));
    }
    let mut found = BTreeSet::new();
    while let Some(file) = waiting.pop() {
        if file.is_file() && found.insert(resolved(&file)) && is_rust(&file) {
            waiting.extend(named_in(&file));
        }
    }
    Ok(found)
}

/// Its includes, and each place where one of its modules may lie.
fn named_in(file: &Path) -> Vec<PathBuf> {
    let text = warplab_text::read(file).unwrap_or_default();
    let pieces: Vec<&str> = text.split('"').collect();
    let included = pieces.windows(2).filter(|pair| {
        let code: String = pair[0].split_whitespace().collect();
        INCLUDES.iter().any(|start| code.trim_end_matches(['r', '#']).ends_with(start))
    });
    let mut named: Vec<_> = included.map(|pair| file.with_file_name(pair[1])).collect();
    for (module, _) in text.split("mod ").skip(1).filter_map(|rest| rest.split_once(';')) {
        for place in [file.with_file_name(module), file.with_extension("").join(module)] {
            named.extend([place.with_extension("rs"), place.join("mod.rs")]);
        }
    }
    named
}
