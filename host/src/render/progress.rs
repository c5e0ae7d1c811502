//! How far long work has got, on standard error: a bar on a terminal, else a line now and then.

use super::text::{bytes, plain};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::IsTerminal;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{LazyLock, Mutex};
use std::thread;
use std::time::{Duration, Instant};
use warplab_grid::{counted, grouped};

const BEFORE_BAR: Duration = Duration::from_millis(500);
const BETWEEN_LINES: Duration = Duration::from_secs(5);
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// Asked once, since a launch whose blocks wait reports after every few instructions.
static ON_TERMINAL: LazyLock<bool> = LazyLock::new(|| std::io::stderr().is_terminal());

/// The bar goes when this is dropped.
#[derive(Default)]
pub struct SimulationBar(Mutex<State>);

#[derive(Default)]
struct State {
    /// The first call, or the last that wrote a line.
    quiet_since: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl SimulationBar {
    pub fn show(&self, kernel: &str, done: u64, blocks: u64) {
        // Another core is showing nearly the same figure.
        let Ok(mut state) = self.0.try_lock() else { return };
        state.show("simulating", Some((done, blocks)), || {
            format!("{}, {} of {}", plain(kernel), grouped(done), counted(blocks, "block"))
        });
    }
}

/// Bytes or items done, which any core may add to.
#[derive(Default)]
pub struct Done(AtomicU64);

impl Done {
    pub fn add(&self, bytes: usize) {
        self.0.fetch_add(bytes as u64, Relaxed);
    }
}

/// Runs work that counts its way through `total` bytes.
pub fn counting<T>(doing: &str, total: u64, work: impl FnOnce(&Done) -> T) -> T {
    let done = Done::default();
    let show = |state: &mut State| {
        let done = done.0.load(Relaxed);
        state.show(doing, Some((done, total)), || format!("{} of {}", bytes(done), bytes(total)));
    };
    watched(show, || work(&done))
}

/// Runs work that counts its way through `total` of some `noun`.
pub fn tallying<T>(doing: &str, total: u64, noun: &str, work: impl FnOnce(&Done) -> T) -> T {
    let done = Done::default();
    let show = |state: &mut State| {
        let done = done.0.load(Relaxed);
        state.show(doing, Some((done, total)), || format!("{done} of {}", counted(total, noun)));
    };
    watched(show, || work(&done))
}

/// Runs work that cannot say how far it has got.
pub fn waiting<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let so_far = || format!("for {} s", start.elapsed().as_secs());
    watched(|state| state.show(doing, None, so_far), work)
}

fn watched<T>(show: impl Fn(&mut State) + Send, work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let (_at_work, ended) = mpsc::channel::<()>();
        // With no thread to spare, the work goes on unwatched.
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            let mut state = State { quiet_since: Some(Instant::now()), bar: None };
            while ended.recv_timeout(BETWEEN_LOOKS) == Err(RecvTimeoutError::Timeout) {
                show(&mut state);
            }
        });
        work()
    })
}

impl State {
    /// `share` is what is done, and the whole.
    fn show(&mut self, doing: &str, share: Option<(u64, u64)>, text: impl Fn() -> String) {
        let quiet_for = self.quiet_since.get_or_insert_with(Instant::now).elapsed();
        if quiet_for < BEFORE_BAR {
            return;
        }
        if *ON_TERMINAL {
            let bar = self.bar.get_or_insert_with(|| bar(doing, share.is_some()));
            if let Some((done, whole)) = share {
                bar.update(|bar| {
                    bar.set_len(whole);
                    bar.set_pos(done);
                });
            }
            bar.set_message(text());
        } else if quiet_for >= BETWEEN_LINES {
            super::note(&format!("{doing} {}", text()));
            self.quiet_since = None;
        }
    }
}

fn bar(doing: &str, has_end: bool) -> ProgressBar {
    let template = if has_end { "{prefix} [{bar:30}] {wide_msg}" } else { "{prefix} {wide_msg}" };
    let style = ProgressStyle::with_template(template).expect("a valid template");
    ProgressBar::no_length()
        .with_style(style.progress_chars("=> "))
        .with_prefix(plain(doing))
        .with_finish(ProgressFinish::AndClear)
}
