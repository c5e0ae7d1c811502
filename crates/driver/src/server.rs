//! Answers the library's calls, with a thread and a simulator for each process.

use crate::protocol::SOCKET_VARIABLE;
use crate::session::{Client, Session, Shared};
use crate::{Ledger, Library, Progress, Settings};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs, mem, thread};
use tempfile::TempDir;

const SOCKET: &str = "socket";
/// As much as the main thread has, where other commands run the simulator.
const STACK_BYTES: usize = 8 << 20;

pub struct Server {
    /// Only this user can enter it, and so reach the socket.
    folder: TempDir,
    library: Library,
    shared: Arc<Shared>,
}

impl Server {
    /// Serves until the process ends.
    pub fn start(library: Library, settings: Settings) -> io::Result<Self> {
        // A socket's path holds about 100 bytes, which TMPDIR may use up.
        let (folder, listener) = listen(&env::temp_dir()).or_else(|_| listen(Path::new("/tmp")))?;
        let shared = Arc::new(Shared::new(settings));
        let accepted = shared.clone();
        thread::Builder::new().spawn(move || accept(&listener, &accepted))?;
        Ok(Self { folder, library, shared })
    }

    /// Makes `command`, and all that it starts, use this server as their CUDA driver.
    pub fn attach(&self, command: &mut Command) {
        self.library.offer_to(command);
        command.env(SOCKET_VARIABLE, self.folder.path().join(SOCKET));
    }

    pub fn progress(&self) -> Progress {
        self.shared.progress().clone()
    }

    /// Each call is entered before it is answered, so this is complete once the programs have ended.
    pub fn finish(self) -> Ledger {
        mem::take(&mut self.shared.ledger())
    }
}

fn listen(parent: &Path) -> io::Result<(TempDir, UnixListener)> {
    let private = fs::Permissions::from_mode(0o700);
    let folder =
        tempfile::Builder::new().prefix("warplab-").permissions(private).tempdir_in(parent)?;
    let listener = UnixListener::bind(folder.path().join(SOCKET))?;
    Ok((folder, listener))
}

fn accept(listener: &UnixListener, shared: &Arc<Shared>) {
    for stream in listener.incoming() {
        let Ok(stream) = stream else {
            // Out of descriptors: the caller waits until another process has ended.
            thread::sleep(Duration::from_millis(50));
            continue;
        };
        let shared = shared.clone();
        // With no thread the stream closes, and the program's call fails.
        let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || serve(stream, shared));
    }
}

/// Ends with an error when the process does.
fn serve(stream: UnixStream, shared: Arc<Shared>) -> io::Result<()> {
    Session::new(shared, Client::new(stream.try_clone()?, stream)).serve()
}
