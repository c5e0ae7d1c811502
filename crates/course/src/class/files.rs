//! Reads a folder or a zip, with the zips inside it, into a list of files.
//!
//! A name in an archive is only ever a label: nothing is written under it, and no link is followed.

use crate::exercises::{Error, cannot};
use crate::tokens;
use std::fs;
use std::io::{self, BufReader, Read};
use std::path::Path;
use walkdir::WalkDir;
use warplab_grid::grouped;
use zip::ZipArchive;

const MOST_SOURCE_BYTES: u64 = 1 << 20;
/// Of zips inside zips, counted from a learner's own.
const MOST_DEPTH: usize = 3;

/// What an archive may still hold.
#[derive(Clone, Copy)]
struct Allowance {
    bytes: u64,
    entries: u64,
}

/// For the archive that was named, without the zips inside it.
const EXPORT: Allowance = Allowance { bytes: 1 << 30, entries: 100_000 };
/// For each zip in the export, together with those inside it.
const UPLOAD: Allowance = Allowance { bytes: 256 << 20, entries: 20_000 };

pub struct File {
    /// The way to it from the root. A zip on the way counts as a folder.
    pub path: Vec<String>,
    /// The same from the working directory.
    pub shown: String,
    pub content: Content,
}

pub enum Content {
    Source {
        text: String,
        kernels: Vec<String>,
    },
    /// So that a learner who handed in nothing is still listed.
    Folder,
    /// With the reason.
    Unread(String),
}

impl File {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder)
    }
}

pub fn read(root: &Path) -> Result<Vec<File>, Error> {
    let mut reader = Reader { root, files: Vec::new() };
    let about = root.metadata().map_err(|cause| cannot("read", root, cause))?;
    if about.is_dir() {
        fs::read_dir(root).map_err(|cause| cannot("read the folder", root, cause))?;
        reader.folder();
    } else {
        let file = fs::File::open(root).map_err(|cause| cannot("read", root, cause))?;
        reader.archive(file, &[], &mut EXPORT.clone(), 0).map_err(|why| {
            Error::Input(format!("{} is {why}. Unpack it, and grade the folder", root.display()))
        })?;
    }
    reader.files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(reader.files)
}

struct Reader<'a> {
    root: &'a Path,
    files: Vec<File>,
}

impl Reader<'_> {
    fn add(&mut self, path: Vec<String>, content: Content) {
        let shown = self.root.join(path.join(std::path::MAIN_SEPARATOR_STR)).display().to_string();
        self.files.push(File { path, shown, content });
    }

    fn folder(&mut self) {
        let root = self.root;
        let parts = |path: &Path| -> Vec<String> {
            let inner = path.strip_prefix(root).unwrap_or(path);
            inner.iter().map(|part| warplab_text::decode(part.as_encoded_bytes())).collect()
        };
        let walk = WalkDir::new(root).min_depth(1).into_iter();
        for entry in walk.filter_entry(|entry| first_litter(&parts(entry.path())).is_none()) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().map(parts).unwrap_or_default();
                    self.add(path, Content::Unread(unreadable(error.into())));
                    continue;
                }
            };
            let (path, kind) = (parts(entry.path()), entry.file_type());
            let open = || fs::File::open(entry.path()).map_err(unreadable);
            let content = if kind.is_dir() {
                Ok(Content::Folder)
            } else if !kind.is_file() {
                Err(LINK.into())
            } else if is_zip(&path) {
                open().and_then(|file| self.archive(file, &path, &mut UPLOAD.clone(), 1))
            } else {
                open().and_then(|file| source(&path, file))
            };
            self.add(path, content.unwrap_or_else(Content::Unread));
        }
    }

    /// Adds the files of the zip at `place`. The export itself has a `depth` of 0.
    fn archive(
        &mut self,
        file: fs::File,
        place: &[String],
        allowance: &mut Allowance,
        depth: usize,
    ) -> Result<Content, String> {
        let damaged = |cause| format!("no zip that can be read ({cause})");
        let mut zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        let whole = if depth == 0 { EXPORT } else { UPLOAD };
        allowance.entries = (allowance.entries.checked_sub(zip.len() as u64))
            .ok_or(format!("over the limit of {} files", grouped(whole.entries)))?;
        let (mut names, mut sizes) = (Vec::new(), Vec::new());
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(damaged)?;
            names.extend(entry.name_raw().iter().map(|&byte| byte.max(b' ')).chain([b'\n']));
            sizes.push((entry.size(), entry.is_symlink()));
        }
        // Windows writes names in its own code page, which is easier to tell from many than from one.
        let names = warplab_text::decode(&names);
        let mut wanted = Vec::new();
        for (index, (name, (size, is_link))) in names.lines().zip(sizes).enumerate() {
            let parts = name.split(['/', '\\']).filter(|part| !["", "."].contains(part));
            let path: Vec<_> = place.iter().cloned().chain(parts.map(String::from)).collect();
            if let Some(litter) = first_litter(&path) {
                // The folder around it may be a learner's, who is still to be listed.
                if litter > place.len() {
                    wanted.push((index, path[..litter].to_vec(), 0, false, true));
                }
            } else if path.len() > place.len() {
                allowance.bytes = (allowance.bytes.checked_sub(size))
                    .ok_or(format!("over the limit of {} MiB unpacked", whole.bytes >> 20))?;
                wanted.push((index, path, size, is_link, name.ends_with(['/', '\\'])));
            }
        }
        for (index, mut path, size, is_link, is_folder) in wanted {
            let content = if path.iter().any(|part| part == "..") {
                // As one name, it cannot pass for another learner's file.
                let name = path.split_off(place.len()).join("/");
                path.push(name);
                Err("named with `..`, which leads out of its archive".into())
            } else if is_folder {
                Ok(Content::Folder)
            } else if is_link {
                Err(LINK.into())
            } else {
                // No more than the size that was allowed for, whatever it unpacks to.
                let entry = zip.by_index(index).map(|entry| entry.take(size.saturating_add(1)));
                entry
                    .map_err(|cause| format!("not unpacked ({cause})"))
                    .and_then(|entry| self.entry(&path, Exactly(entry, size), allowance, depth))
            };
            self.add(path, content.unwrap_or_else(Content::Unread));
        }
        Ok(Content::Folder)
    }

    fn entry(
        &mut self,
        path: &[String],
        mut entry: impl Read,
        allowance: &mut Allowance,
        depth: usize,
    ) -> Result<Content, String> {
        if !is_zip(path) {
            return source(path, entry);
        }
        if depth == MOST_DEPTH {
            return Err(format!("over the limit of {MOST_DEPTH} zips, one inside another"));
        }
        let mut copy = tempfile::tempfile().map_err(unreadable)?;
        io::copy(&mut entry, &mut copy).map_err(unreadable)?;
        let mut its_own = UPLOAD;
        self.archive(copy, path, if depth == 0 { &mut its_own } else { allowance }, depth + 1)
    }
}

/// Fails once an entry gives more bytes than its archive said that it has.
struct Exactly<R>(R, u64);

impl<R: Read> Read for Exactly<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        let too_long = || io::Error::other("it is larger than its archive says");
        self.1 = self.1.checked_sub(count as u64).ok_or_else(too_long)?;
        Ok(count)
    }
}

const LINK: &str = "a link or a device, which is never followed";

fn unreadable(cause: io::Error) -> String {
    format!("unreadable ({cause})")
}

fn source(path: &[String], file: impl Read) -> Result<Content, String> {
    match extension(path).as_str() {
        // Editors and browsers add `.txt`, or drop the extension.
        "rs" | "txt" | "" => {}
        "7z" | "rar" | "tar" | "gz" | "tgz" | "xz" | "bz2" => {
            return Err("an archive that is no zip; unpack it".into());
        }
        "bak" => return Err("a backup".into()),
        _ => return Err("not Rust source".into()),
    }
    let mut bytes = Vec::new();
    file.take(MOST_SOURCE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MOST_SOURCE_BYTES {
        return Err(format!("over the limit of {} MiB of source", MOST_SOURCE_BYTES >> 20));
    }
    // rustc would take a file with old Mac line ends for one long comment.
    let text = warplab_text::decode(&bytes).replace('\r', "\n");
    let kernels = tokens::kernels(&text).into_iter().map(|(_, name)| name.into()).collect();
    Ok(Content::Source { kernels, text })
}

fn extension(path: &[String]) -> String {
    let parts = path.last().and_then(|name| name.rsplit_once('.'));
    parts.unwrap_or_default().1.to_ascii_lowercase()
}

fn is_zip(path: &[String]) -> bool {
    extension(path) == "zip"
}

/// The first part that an operating system, git or cargo has left about. At the top, `target` may be someone's name.
fn first_litter(path: &[String]) -> Option<usize> {
    path.iter().enumerate().position(|(depth, part)| {
        (part.starts_with('.') && part != "..")
            || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&part.as_str())
            || (part == "target" && depth > 0)
    })
}
