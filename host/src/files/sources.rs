//! The files that a compile reads, as far as can be told before it runs.

use super::identity::resolved;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// No output has these, and what `exec` runs may compile any file that does.
const EXTENSIONS: [&str; 12] =
    ["rs", "toml", "lock", "ptx", "cu", "cuh", "c", "cc", "cpp", "h", "hpp", "py"];

/// What comes before a string that names another file, with the spaces taken out.
const INCLUDES: [&str; 4] = ["include!(", "include_str!(", "include_bytes!(", "#[path="];

pub fn is_named_as_one(path: &Path) -> bool {
    path.extension().is_some_and(|found| EXTENSIONS.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

/// A kernel's file, or a crate's code, PTX and build record, and all that they include.
pub fn of(kernel: &Path) -> BTreeSet<PathBuf> {
    let folder = kernel.parent().filter(|_| kernel.ends_with("Cargo.toml")).unwrap_or(kernel);
    let under =
        |name| WalkDir::new(folder.join(name)).into_iter().flatten().map(|it| it.into_path());
    let is_record = |path: &PathBuf| path.with_extension("ptx").is_file();
    let mut waiting = vec![kernel.to_owned(), folder.join("build.rs")];
    waiting.extend(under("src").filter(|path| is_rust(path)).chain(under("ptx").filter(is_record)));

    let mut found = BTreeSet::new();
    while let Some(file) = waiting.pop() {
        if file.is_file() && found.insert(resolved(&file)) && is_rust(&file) {
            waiting.extend(named_in(&file));
        }
    }
    found
}

fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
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
