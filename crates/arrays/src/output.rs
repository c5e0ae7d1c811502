//! Writing files whole or not at all.

use super::array::View;
use super::draft::Draft;
use super::error::Problem;
use super::{Array, DataError, ElementType, Order, npy, text};
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub(super) enum Format {
    Npy,
    Text { separator: char },
}

/// Finds out, before any long work, whether an array with `rank` axes can be written to `path`.
pub fn check_output(path: &Path, rank: usize) -> Result<(), DataError> {
    format_for(path, rank)?;
    check_writable(path)
}

/// The same for a file of any kind.
pub fn check_writable(path: &Path) -> Result<(), DataError> {
    if is_stream(path) {
        return Ok(());
    }
    draft_for(path).map(drop).map_err(|error| Problem::Write(error).at(path))
}

/// Writes in the format that the extension names.
pub fn write(path: &Path, array: &Array) -> Result<(), DataError> {
    let bytes = bytemuck::cast_slice(&array.values);
    write_view(
        path,
        &View { element: ElementType::F32, bytes, shape: &array.shape, order: array.order },
    )
}

/// Writes little-endian elements that are in C order.
pub fn write_buffer(
    path: &Path,
    element: ElementType,
    bytes: &[u8],
    shape: &[u64],
) -> Result<(), DataError> {
    write_view(path, &View { element, bytes, shape, order: Order::C })
}

/// Replaces the file only once all of `contents` is on disk. A symbolic link is followed, and an
/// existing file keeps its permissions.
pub fn write_whole(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), DataError> {
    replace(path, Box::new(contents)).map_err(|error| Problem::Write(error).at(path))
}

/// Makes a file with all of `contents` or not at all. False if something has that name already.
pub fn write_new(path: &Path, contents: &[u8]) -> Result<bool, DataError> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let made = draft_for(path).and_then(|(draft, target)| {
        draft.file().write_all(contents)?;
        draft.finish()?.persist_noclobber(target).map_err(|failed| failed.error)
    });
    match made {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
            Err(Problem::Write(error).at(path))
        }
        made => Ok(made.is_ok()),
    }
}

fn write_view(path: &Path, view: &View) -> Result<(), DataError> {
    let format = format_for(path, view.shape.len())?;
    write_whole(path, |out| match format {
        Format::Npy => npy::write(out, view),
        Format::Text { separator } => text::write(out, view, separator),
    })
}

pub(super) fn format_for(path: &Path, rank: usize) -> Result<Format, DataError> {
    let separator = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("npy") => return Ok(Format::Npy),
        Some("csv") => ',',
        Some("tsv") => '\t',
        Some("txt") => ' ',
        _ => return Err(Problem::from("end the name with .npy, .csv, .tsv or .txt").at(path)),
    };
    if rank > 2 {
        let cause =
            format!("text holds rows and columns, but this array has {rank} axes; use .npy");
        return Err(Problem::Invalid(cause).at(path));
    }
    Ok(Format::Text { separator })
}

type Contents<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

fn replace(path: &Path, contents: Contents) -> io::Result<()> {
    let fill = |file: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        contents(&mut out)?;
        out.flush()
    };
    if is_stream(path) {
        // Opened anew, a file behind these two would have a position of its own.
        return match descriptor(path) {
            Some(1) => fill(&mut io::stdout()),
            Some(2) => fill(&mut io::stderr()),
            _ => fill(&mut fs::OpenOptions::new().append(true).open(path)?),
        };
    }
    let (draft, target) = draft_for(path)?;
    fill(&mut draft.file())?;
    draft.finish()?.persist(target).map_err(|failed| failed.error)
}

/// A pipe, a device or an open descriptor, which must be written to and never replaced.
pub fn is_stream(path: &Path) -> bool {
    descriptor(path).is_some()
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// The descriptor that a path such as `/dev/stdout` stands for, whatever file is open there.
fn descriptor(path: &Path) -> Option<u32> {
    links(path).find_map(|step| match step.to_str()? {
        "/dev/stdout" => Some(1),
        "/dev/stderr" => Some(2),
        name => name.strip_prefix("/dev/fd/").or(name.strip_prefix("/proc/self/fd/"))?.parse().ok(),
    })
}

/// A temporary file, and the file beside it that it is to become.
pub(super) fn draft_for(path: &Path) -> io::Result<(Draft, PathBuf)> {
    let target = follow_links(path)?;
    let folder = target.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let existing = fs::metadata(&target).ok();
    match &existing {
        _ if target.to_string_lossy().ends_with(std::path::is_separator) => {
            return Err(io::Error::other("it is a folder"));
        }
        Some(old) if old.is_dir() => return Err(io::Error::other("it is a folder")),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ if !folder.is_dir() => {
            return Err(io::Error::other(format!("there is no folder {}", folder.display())));
        }
        _ => {}
    }
    let draft = Draft::new_in(folder).map_err(|error| {
        // Even a file that is itself writable needs this, which the system's words do not show.
        io::Error::other(format!("no file can be made in {}: {error}", folder.display()))
    })?;
    if let Some(old) = existing {
        draft.file().set_permissions(old.permissions())?;
    }
    Ok((draft, target))
}

/// Unlike `canonicalize`, this follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let end = links(path).last().filter(|end| !end.is_symlink());
    end.ok_or_else(|| io::Error::other("its symbolic links form a loop"))
}

/// The path, and each that its symbolic links lead to, as far as Linux would follow them.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(41)
}
