//! File operations that name the file when they fail, and that are safe to repeat.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use crate::error::{AtPath, Result};

/// On Windows a virus scanner holds a new file for a while, and no one can move it meanwhile.
const PATIENCE: Duration = Duration::from_secs(if cfg!(windows) { 30 } else { 0 });

pub(crate) fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).at("read", path)
}

pub(crate) fn create_dir(path: &Path) -> Result<()> {
    fs::create_dir_all(path).at("create", path)
}

/// Writes whole or not at all, and makes the folders above.
pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    create_parent(path)?;
    let mut new = tempfile::Builder::new();
    // The usual permissions of a new file, less the user's mask.
    #[cfg(unix)]
    new.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut file = new.prefix("partial-").tempfile_in(folder).at("write", path)?;
    file.write_all(contents.as_ref()).at("write", path)?;
    let partial = file.into_temp_path();
    rename(&partial, path).at("write", path)
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retried(PATIENCE, || fs::rename(from, to))
}

fn retried(patience: Duration, mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    /// Windows's "the file is being used by another process".
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |cause: &io::Error| {
        cause.kind() == ErrorKind::PermissionDenied
            || cause.raw_os_error() == Some(SHARING_VIOLATION)
    };
    let start = Instant::now();
    loop {
        match attempt() {
            Err(cause) if is_held(&cause) && start.elapsed() < patience => {
                thread::sleep(Duration::from_millis(20) + start.elapsed() / 2);
            }
            outcome => return outcome,
        }
    }
}

pub(crate) fn edit(path: &Path, change: impl FnOnce(String) -> String) -> Result<()> {
    write(path, change(read(path)?))
}

/// Removes a file, a link or a whole folder, if it is there.
pub(crate) fn remove(path: &Path) -> Result<()> {
    retried(PATIENCE, || match fs::symlink_metadata(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        _ => fs::remove_file(path),
    })
    .at("remove", path)
}

pub(crate) fn temporary_dir() -> Result<tempfile::TempDir> {
    tempfile::tempdir().at("create a folder in", &std::env::temp_dir())
}

pub(crate) fn fresh_dir(path: &Path) -> Result<()> {
    remove(path)?;
    create_dir(path)
}

/// Moves `from` to `to`, in place of whatever is there.
pub(crate) fn replace(from: &Path, to: &Path) -> Result<()> {
    remove(to)?;
    create_parent(to)?;
    rename(from, to).at("move", from)
}

/// Gives `from` a second name, in place of whatever is there.
pub(crate) fn hard_link(from: &Path, to: &Path) -> Result<()> {
    remove(to)?;
    create_parent(to)?;
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop)).at("copy", from)
}

/// The same for every file in the folder `from`.
pub(crate) fn hard_link_all(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).follow_links(true) {
        let entry = entry.map_err(io::Error::from).at("list", from)?;
        if let (true, Ok(name)) = (entry.file_type().is_file(), entry.path().strip_prefix(from)) {
            hard_link(&entry.path().canonicalize().at("find", entry.path())?, &to.join(name))?;
        }
    }
    Ok(())
}

/// The paths in `dir`, sorted.
pub(crate) fn list(dir: &Path) -> Result<Vec<std::path::PathBuf>> {
    let entries = WalkDir::new(dir).min_depth(1).max_depth(1).sort_by_file_name().into_iter();
    entries.map(|entry| Ok(entry?.into_path())).collect::<std::io::Result<_>>().at("list", dir)
}

/// Takes the lock at `path` until the file is dropped. Calls `on_wait` if another process has it.
pub(crate) fn lock(path: &Path, on_wait: impl FnOnce()) -> Result<File> {
    create_parent(path)?;
    let options = File::options().create(true).read(true).append(true).clone();
    let file = options.open(path).at("open", path)?;
    if file.try_lock().is_err() {
        on_wait();
        file.lock().at("lock", path)?;
    }
    Ok(file)
}

fn create_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), create_dir)
}

#[cfg(unix)]
pub(crate) fn symlink(target: &Path, link: &Path) -> Result<()> {
    remove(link)?;
    std::os::unix::fs::symlink(target, link).at("create", link)
}

#[cfg(unix)]
pub(crate) fn make_executable(path: &Path) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).at("set the mode of", path)
}

/// No route that Windows can take uses links.
#[cfg(not(unix))]
pub(crate) fn symlink(_target: &Path, link: &Path) -> Result<()> {
    Err(ErrorKind::Unsupported.into()).at("create", link)
}

#[cfg(not(unix))]
pub(crate) fn make_executable(_path: &Path) -> Result<()> {
    Ok(())
}

/// Links the files of `from` that have one of these extensions into `to`.
pub(crate) fn link_libraries(from: &Path, extensions: &[&str], to: &Path) -> Result<()> {
    for file in list(from)? {
        if file.extension().is_some_and(|found| extensions.iter().any(|&wanted| found == wanted)) {
            hard_link(&file, &to.join(file.file_name().unwrap_or_default()))?;
        }
    }
    Ok(())
}

/// Leaves an equal file alone, so that nothing which watches it is woken.
pub(crate) fn update(path: &Path, text: &str) -> Result<()> {
    if fs::read_to_string(path).is_ok_and(|old| old == text) { Ok(()) } else { write(path, text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_that_is_held_is_tried_again() {
        let tries = |patience, faults: &[ErrorKind]| {
            let mut faults = faults.iter();
            let outcome = retried(patience, || faults.next().map_or(Ok(()), |&it| Err(it.into())));
            outcome.map_err(|cause| cause.kind())
        };
        let (held, long) = (ErrorKind::PermissionDenied, Duration::from_secs(600));
        assert_eq!(tries(long, &[held, held]), Ok(()));
        assert_eq!(tries(long, &[held, ErrorKind::NotFound]), Err(ErrorKind::NotFound));
        assert_eq!(tries(Duration::ZERO, &[held]), Err(held));
    }
}
