//! How far a long simulation has got, on standard error: a bar on a terminal, else a line now and then.

use super::text::plain;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use warplab_grid::{counted, grouped};

const BEFORE_BAR: Duration = Duration::from_millis(500);
const BETWEEN_LINES: Duration = Duration::from_secs(5);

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
        let quiet_for = state.quiet_since.get_or_insert_with(Instant::now).elapsed();
        if quiet_for < BEFORE_BAR {
            return;
        }
        let text =
            || format!("{}, {} of {}", plain(kernel), grouped(done), counted(blocks, "block"));
        if std::io::stderr().is_terminal() {
            let bar = state.bar.get_or_insert_with(bar);
            bar.update(|bar| {
                bar.set_len(blocks);
                bar.set_pos(done);
            });
            bar.set_message(text());
        } else if quiet_for >= BETWEEN_LINES {
            super::note(&format!("simulating {}", text()));
            state.quiet_since = None;
        }
    }
}

fn bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("simulating [{bar:30}] {wide_msg}").expect("a valid template");
    ProgressBar::no_length()
        .with_style(style.progress_chars("=> "))
        .with_finish(ProgressFinish::AndClear)
}
