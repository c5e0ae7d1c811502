//! Runs the command to its end, with the driver attached.

use crate::failure::Failure;
use crate::render;
use std::ffi::{OsString, c_int};
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use tempfile::TempDir;
use warplab_driver::{Ledger, Library, Server, Settings};
use warplab_toolchain::Toolchain;

/// Gives the command's exit code as a shell would, and what the driver saw.
pub fn supervise(
    words: &[OsString],
    settings: Settings,
    reserve_stdout: bool,
) -> Result<(u8, Ledger), Failure> {
    let cannot =
        |error| Failure::Environment(format!("cannot start the simulated driver: {error}"));
    let (library, _scratch) = unpack().map_err(cannot)?;
    let server = Server::start(library, settings).map_err(cannot)?;

    let mut command = Command::new(&words[0]);
    server.attach(command.args(&words[1..]));
    if reserve_stdout {
        command.stdout(io::stderr());
    }
    let status = command
        .spawn()
        .and_then(|child| super::progress::during(&server, || wait(child)))
        .map_err(|error| {
            let program = words[0].display();
            Failure::Input(format!(
                "cannot run `{program}`: {error}. Check its spelling and the PATH"
            ))
        })?;
    let code = status.code().or(status.signal().map(|signal| 128 + signal));
    Ok((code.map_or(1, |code| code as u8), server.finish()))
}

/// Into the cache, or else into a folder that lasts as long as the second value.
fn unpack() -> io::Result<(Library, Option<TempDir>)> {
    let cache = Toolchain::locate().map_err(io::Error::other);
    cache.and_then(|toolchain| Library::unpack(toolchain.cache())).map(|library| (library, None)).or_else(|error| {
        render::note(&format!(
            "the cache folder cannot hold the driver ({error}), so cargo will rebuild cust on each run. \
             Name another in WARPLAB_CACHE"
        ));
        let scratch = tempfile::tempdir()?;
        Ok((Library::unpack(scratch.path())?, Some(scratch)))
    })
}

/// A signal to stop goes to the command, and the findings so far are still reported.
fn wait(mut child: Child) -> io::Result<ExitStatus> {
    const STOPS: [c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];
    static CHILD: AtomicI32 = AtomicI32::new(0);

    extern "C" fn pass_on(signal: c_int, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
        // SAFETY: the system gives a valid `info`, and `kill` may be called in a handler.
        unsafe {
            // What the terminal sends has reached the command already.
            if (*info).si_code != libc::SI_KERNEL {
                libc::kill(CHILD.load(Relaxed), signal);
            }
        }
    }

    fn swap(signal: c_int, action: &libc::sigaction) -> libc::sigaction {
        let mut old = *action;
        // SAFETY: both pointers are valid, and the handler is `pass_on` or one that was there before.
        unsafe { libc::sigaction(signal, action, &mut old) };
        old
    }

    CHILD.store(child.id() as i32, Relaxed);
    // SAFETY: zeros are an action with no flags and an empty mask.
    let mut action: libc::sigaction = unsafe { std::mem::zeroed() };
    action.sa_sigaction = pass_on as *const () as usize;
    action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
    let before = STOPS.map(|signal| (signal, swap(signal, &action)));
    let status = child.wait();
    for (signal, action) in &before {
        swap(*signal, action);
    }
    status
}
