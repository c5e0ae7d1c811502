//! Takes the terminal over, and gives it back as it was however the process ends.

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::terminal::{
    self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{execute, queue};
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Whether the terminal is ours. Whoever changes that, or draws, holds the lock meanwhile.
static IS_TAKEN: Mutex<bool> = Mutex::new(false);

#[derive(Clone, Copy, PartialEq)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

/// Whether keys can be read and a screen drawn.
pub fn is_there() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}

pub struct Terminal {
    /// What the screen shows, if that is known.
    shown: Option<(Size, Vec<String>)>,
}

impl Terminal {
    pub fn open() -> io::Result<Self> {
        #[cfg(unix)]
        signals::give_back_before_ending()?;
        // Or the message would go with the screen that it was printed on.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if let Ok(mut is_taken) = IS_TAKEN.try_lock() {
                give_back(&mut is_taken);
            }
            report(panic);
        }));
        let terminal = Self { shown: None };
        take().map(|()| terminal)
    }

    /// A terminal that does not know its size is taken to have the usual one.
    pub fn size(&self) -> Size {
        let known = terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0);
        let (columns, rows) = known.unwrap_or((80, 24));
        Size { columns: columns.into(), rows: rows.into() }
    }

    pub fn show(&mut self, size: Size, rows: Vec<String>) -> io::Result<()> {
        let is_taken = lock();
        let screen = (size, rows);
        if !*is_taken || self.shown.as_ref() == Some(&screen) {
            return Ok(());
        }
        let has_colour =
            anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
        let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout());
        for (number, row) in (0..).zip(&screen.1) {
            queue!(out, MoveTo(0, number), Clear(ClearType::CurrentLine))?;
            match has_colour {
                true => write!(out, "{row}{}", anstyle::Reset)?,
                false => write!(out, "{}", anstream::adapter::strip_str(row))?,
            }
        }
        self.shown = Some(screen);
        out.flush()
    }

    /// After something else may have written on it.
    pub fn forget_screen(&mut self) {
        self.shown = None;
    }

    /// Runs work that uses the terminal as any program would.
    pub fn lend<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        give_back(&mut lock());
        let result = work();
        self.forget_screen();
        take().map(|()| result)
    }

    /// Does what Ctrl-Z does while keys are not read one by one.
    pub fn suspend(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        self.lend(|| signals::send_to_job(nix::sys::signal::SIGTSTP))?;
        Ok(())
    }

    /// The same for Ctrl-C, which ends a compiler that is at work too.
    pub fn interrupt(&mut self) -> ! {
        give_back(&mut lock());
        #[cfg(unix)]
        {
            signals::send_to_job(nix::sys::signal::SIGINT);
            let _ = signal_hook::low_level::emulate_default_handler(libc::SIGINT);
        }
        std::process::exit(130)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back(&mut lock());
    }
}

/// While this lives, Ctrl-C is the debugger's to answer.
pub struct Debugging;

impl Debugging {
    pub fn begin() -> Self {
        #[cfg(unix)]
        signals::IS_DEBUGGING.store(true, std::sync::atomic::Ordering::Relaxed);
        Self
    }
}

impl Drop for Debugging {
    fn drop(&mut self) {
        #[cfg(unix)]
        signals::IS_DEBUGGING.store(false, std::sync::atomic::Ordering::Relaxed);
    }
}

fn lock() -> MutexGuard<'static, bool> {
    IS_TAKEN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn take() -> io::Result<()> {
    let mut is_taken = lock();
    terminal::enable_raw_mode()?;
    *is_taken = true;
    execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, Hide)
}

/// If the terminal is gone, there is nobody to tell.
fn give_back(is_taken: &mut bool) {
    if std::mem::take(is_taken) {
        let _ = execute!(io::stdout(), Show, EnableLineWrap, LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

#[cfg(unix)]
mod signals {
    use nix::sys::signal::{Signal, kill};
    use nix::sys::termios::{SetArg, tcgetattr, tcsetattr};
    use nix::unistd::Pid;
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use std::io::{self, Write};
    use std::sync::atomic::{AtomicBool, Ordering};

    pub static IS_DEBUGGING: AtomicBool = AtomicBool::new(false);
    const END_BRACKETED_PASTE: &[u8] = b"\x1b[?2004l";

    pub fn give_back_before_ending() -> io::Result<()> {
        let modes = tcgetattr(io::stdin())?;
        let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        let ends = |&signal: &i32| signal != SIGINT || !IS_DEBUGGING.load(Ordering::Relaxed);
        let wait = move || {
            let Some(signal) = signals.forever().find(ends) else { return };
            // The lock is kept, so that nothing takes the terminal again.
            let mut is_taken = super::lock();
            super::give_back(&mut is_taken);
            // The debugger's prompt has modes of its own.
            let _ = tcsetattr(io::stdin(), SetArg::TCSANOW, &modes);
            let _ = io::stdout().write_all(END_BRACKETED_PASTE).and_then(|()| io::stdout().flush());
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        };
        std::thread::Builder::new().spawn(wait).map(drop)
    }

    /// To this process's group, as the terminal would.
    pub fn send_to_job(signal: Signal) {
        let _ = kill(Pid::from_raw(0), signal);
    }
}
