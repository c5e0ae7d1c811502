//! A command on a pseudo-terminal, and the screen that a user would see.

use nix::pty::{Winsize, openpty};
use nix::sys::signal::{Signal, kill};
use nix::sys::termios::{Termios, tcgetattr};
use nix::unistd::Pid;
use std::fs::File;
use std::io::{Read, Write};
use std::num::NonZero;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(120);
const END: &str = "[the end]";

pub struct Pty {
    child: Child,
    keyboard: File,
    /// The command's side, whose modes must end as they began.
    line: OwnedFd,
    modes: Termios,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
}

fn size(columns: u16, rows: u16) -> Winsize {
    Winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 }
}

fn cells(count: u16) -> NonZero<u16> {
    NonZero::new(count).unwrap()
}

impl Pty {
    /// Of 80 by 24, with colours.
    pub fn start(mut command: Command) -> Self {
        let pty = openpty(&size(80, 24), None).unwrap();
        let (line, keyboard) = (pty.slave, File::from(pty.master));
        let end = || line.try_clone().unwrap();
        command
            .stdin(end())
            .stdout(end())
            .stderr(end())
            .env("TERM", "xterm")
            .env_remove("NO_COLOR");
        let control = || {
            // SAFETY: neither call takes a pointer.
            let failed =
                unsafe { libc::setsid() < 0 || libc::ioctl(0, libc::TIOCSCTTY as _, 0) < 0 };
            if failed { Err(std::io::Error::last_os_error()) } else { Ok(()) }
        };
        // SAFETY: `control` allocates nothing, and makes only calls that are safe after a fork.
        unsafe { command.pre_exec(control) };
        let (sender, output) = mpsc::channel();
        let mut display = keyboard.try_clone().unwrap();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = display.read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        let (modes, emulator) =
            (tcgetattr(&line).unwrap(), vt100::Parser::new(cells(24), cells(80), 0));
        Self { child: command.spawn().unwrap(), keyboard, line, modes, output, emulator }
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.emulator.screen_mut().set_size(cells(rows), cells(columns));
        // SAFETY: this request reads one `Winsize`, which outlives the call.
        let result =
            unsafe { libc::ioctl(self.line.as_raw_fd(), libc::TIOCSWINSZ, &size(columns, rows)) };
        assert_eq!(result, 0);
    }

    pub fn send(&self, signal: Signal) {
        kill(Pid::from_raw(self.child.id() as i32), signal).unwrap();
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.emulator.screen()
    }

    /// The screen, once it shows all these phrases, wherever their lines are broken.
    #[track_caller]
    pub fn wait_for(&mut self, phrases: &[&str]) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let contents = self.screen().contents();
            if phrases.iter().all(|phrase| super::unfolded(&contents).contains(phrase)) {
                return contents;
            }
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) => self.emulator.process(&bytes),
                Err(_) => panic!("no {phrases:?} in:\n{contents}"),
            }
        }
    }

    /// Waits for the command's end, after which the terminal must be as it was found.
    #[track_caller]
    pub fn ends(&mut self) -> ExitStatus {
        let deadline = Instant::now() + PATIENCE;
        while self.child.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "it has not ended:\n{}", self.screen().contents());
            std::thread::sleep(Duration::from_millis(10));
        }
        let status = self.child.wait().unwrap();
        File::from(self.line.try_clone().unwrap()).write_all(END.as_bytes()).unwrap();
        self.wait_for(&[END]);
        let screen = self.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(tcgetattr(&self.line).unwrap(), self.modes);
        status
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
