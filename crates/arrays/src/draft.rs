//! A file that is being written, and gets its name only when it is whole.
//!
//! On Linux it has no name at all until then, so the system removes it however the process ends.
//! Elsewhere, and on a file system that cannot do that, a killed process leaves it in plain sight.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use tempfile::{Builder, NamedTempFile, TempPath};

pub enum Draft {
    Nameless { file: File, folder: PathBuf },
    Named(NamedTempFile),
}

impl Draft {
    pub fn new_in(folder: &Path) -> io::Result<Self> {
        match nameless::create(folder) {
            Ok(file) => Ok(Self::Nameless { file, folder: folder.to_owned() }),
            // Opened plainly, a new file gets the user's umask, where tempfile would make it private.
            Err(_) => names().make_in(folder, |name| File::create_new(name)).map(Self::Named),
        }
    }

    pub fn file(&self) -> &File {
        match self {
            Self::Nameless { file, .. } => file,
            Self::Named(named) => named.as_file(),
        }
    }

    /// Waits for the disk, and gives the path to persist.
    pub fn finish(self) -> io::Result<TempPath> {
        self.file().sync_all()?;
        Ok(match self {
            // A link cannot replace a file, so it takes a name of its own first.
            Self::Nameless { file, folder } => {
                names().make_in(folder, |name| nameless::link(&file, name))?.into_temp_path()
            }
            Self::Named(named) => named.into_temp_path(),
        })
    }
}

fn names() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix("warplab-").suffix(".partial");
    builder
}

#[cfg(target_os = "linux")]
mod nameless {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags};
    use std::fs::{self, File};
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    pub fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?.into();
        // With no /proc, it could never be linked.
        fs::metadata(handle(&file)).map(|_| file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use std::fs::File;
    use std::io::{self, ErrorKind::Unsupported};
    use std::path::Path;

    pub fn create(_folder: &Path) -> io::Result<File> {
        Err(Unsupported.into())
    }

    pub fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(Unsupported.into())
    }
}
