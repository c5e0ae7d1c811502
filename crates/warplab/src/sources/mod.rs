//! Finds the text that a PTX line table points at, for findings and profiles.

mod parameters;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use warplab_sim::Outcome;
use warplab_sim::finding::{Finding, Source};

/// Anyone's PTX can name any path, so only what looks like a kernel's source is ever shown.
const EXTENSIONS: [&str; 12] =
    ["rs", "cu", "cuh", "c", "cc", "cpp", "cxx", "h", "hpp", "inl", "cl", "py"];
const LARGEST_FILE: u64 = 8 << 20;

#[derive(Debug)]
pub struct Sources {
    /// What messages call the PTX: usually its path.
    ptx_name: String,
    ptx: String,
    origin: Origin,
}

#[derive(Debug, Clone)]
pub enum Origin {
    /// Beside the PTX file, in the crate whose `ptx` folder holds it, or where the line table says.
    Disk,
    /// A crate that the binary carries, with the text of each file by its path in the crate.
    Carried { folder: &'static str, files: HashMap<String, &'static str> },
    /// A crate in this folder.
    Crate(PathBuf),
    /// One file that need not be on disk, with the path to show for it.
    Text { file: String, shown: String, text: String },
    /// Unknown, so only an absolute path is believed.
    Nowhere,
}

pub struct SourceFile<'a> {
    /// The path to show, from the working directory where the file is on disk.
    pub path: String,
    pub text: Cow<'a, str>,
}

impl Sources {
    pub fn new(ptx_name: &str, ptx: &str, origin: Origin) -> Self {
        Self { ptx_name: ptx_name.into(), ptx: ptx.into(), origin }
    }

    /// Gives the lines of the PTX their file's name, which the simulator does not know.
    pub fn name_ptx(&self, outcome: &mut Outcome) {
        let found = outcome.findings.iter_mut().flat_map(Finding::sources_mut);
        let counted = outcome.counters.lines.iter_mut().map(|line| &mut line.file);
        let files = found.map(|source| &mut source.file).chain(counted);
        files.for_each(|file| self.name_line(file));
    }

    /// The same for the file of one line.
    pub fn name_line(&self, file: &mut String) {
        if file == Source::PTX {
            file.clone_from(&self.ptx_name);
        }
    }

    /// The file that a finding or a line's counters name.
    pub fn open(&self, file: &str) -> Option<SourceFile<'_>> {
        if file == self.ptx_name {
            return Some(SourceFile { path: file.into(), text: self.ptx.as_str().into() });
        }
        match &self.origin {
            Origin::Carried { folder, files } => {
                let text = *files.get(file)?;
                Some(SourceFile { path: format!("{folder}/{file}"), text: text.into() })
            }
            Origin::Crate(folder) => read(&folder.join(file)),
            Origin::Text { file: name, shown, text } => {
                (file == name).then(|| SourceFile { path: shown.clone(), text: text.into() })
            }
            Origin::Nowhere => {
                Some(Path::new(file)).filter(|path| path.is_absolute()).and_then(read)
            }
            Origin::Disk => self.places(file).iter().find_map(|path| read(path)),
        }
    }

    fn places(&self, file: &str) -> Vec<PathBuf> {
        let beside = Path::new(&self.ptx_name).parent().unwrap_or(Path::new(""));
        let above = match beside.file_name() {
            Some(_) => beside.with_file_name(""),
            None => beside.join(".."),
        };
        // The last is for PTX that was compiled on another machine and copied with its source.
        let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
        vec![beside.join(file), above.join(file), file.into(), beside.join(name)]
    }
}

fn read(path: &Path) -> Option<SourceFile<'static>> {
    let is_source = EXTENSIONS.contains(&path.extension()?.to_str()?);
    path.metadata()
        .ok()
        .filter(|file| is_source && file.is_file() && file.len() <= LARGEST_FILE)?;
    let text = warplab_text::read(path).ok()?;
    let here = std::env::current_dir().unwrap_or_default();
    let shown = path.strip_prefix(here).unwrap_or(path).display().to_string();
    Some(SourceFile { path: shown.replace(std::path::MAIN_SEPARATOR, "/"), text: text.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_table_reaches_only_source_files() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["kernel.cu", "notes.txt"] {
            std::fs::write(folder.path().join(name), "text").unwrap();
        }
        let ptx = folder.path().join("kernel.ptx");
        let sources = Sources::new(ptx.to_str().unwrap(), "", Origin::Disk);
        assert_eq!(sources.open("C:\\elsewhere\\kernel.cu").unwrap().text, "text");
        assert!(sources.open("notes.txt").is_none());
    }
}
