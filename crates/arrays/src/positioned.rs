//! Reads and writes at a given place in a file, so that threads can share one handle.

use std::fs::File;
use std::io;

#[cfg(unix)]
pub fn read(file: &File, at: u64, bytes: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, at)
}

#[cfg(unix)]
pub fn write(file: &File, at: u64, bytes: &[u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, at)
}

#[cfg(windows)]
pub fn read(file: &File, at: u64, bytes: &mut [u8]) -> io::Result<()> {
    io::Read::read_exact(&mut Cursor { file, at }, bytes)
}

#[cfg(windows)]
pub fn write(file: &File, at: u64, bytes: &[u8]) -> io::Result<()> {
    io::Write::write_all(&mut Cursor { file, at }, bytes)
}

#[cfg(windows)]
struct Cursor<'a> {
    file: &'a File,
    at: u64,
}

#[cfg(windows)]
impl io::Read for Cursor<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        std::os::windows::fs::FileExt::seek_read(self.file, bytes, self.at)
            .inspect(|&count| self.at += count as u64)
    }
}

#[cfg(windows)]
impl io::Write for Cursor<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        std::os::windows::fs::FileExt::seek_write(self.file, bytes, self.at)
            .inspect(|&count| self.at += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
