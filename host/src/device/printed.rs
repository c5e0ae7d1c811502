//! Catches what a kernel prints, which the driver writes straight to the process's standard output.

use std::io;

/// Runs `action`, and gives what it wrote to standard output.
#[cfg(unix)]
pub fn printed_during(action: &mut dyn FnMut()) -> io::Result<String> {
    use std::io::{Read, Seek};
    use std::os::fd::{AsFd, AsRawFd};

    fn send_output_to(file: &impl AsRawFd) -> io::Result<()> {
        // SAFETY: null asks C to flush all its streams, and both descriptors are open.
        let status = unsafe {
            libc::fflush(std::ptr::null_mut());
            libc::dup2(file.as_raw_fd(), libc::STDOUT_FILENO)
        };
        if status < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    let (original, mut file) = (io::stdout().as_fd().try_clone_to_owned()?, tempfile::tempfile()?);
    send_output_to(&file)?;
    action();
    send_output_to(&original)?;
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The Windows driver has a C runtime of its own, out of our reach, so it prints where it likes.
#[cfg(not(unix))]
pub fn printed_during(action: &mut dyn FnMut()) -> io::Result<String> {
    action();
    Ok(String::new())
}
