//! What the simulated card and a browser's tab can run, and how a refusal is put.

use warplab::Kernel;
use warplab_grid::{Launch, Limits, grouped};
use warplab_sim::Config;

/// Seconds of work for a small kernel. A launch within it can still be stopped.
const MOST_THREADS: u128 = 1 << 24;

pub fn of_card() -> Limits {
    Config::default().arch.limits()
}

pub fn resident_threads() -> u32 {
    Config::default().sms * of_card().threads_per_sm
}

/// The library's remedies name flags, which are fields here.
pub fn refusal(error: warplab::Error) -> String {
    error.to_string().replace(" --", " ")
}

/// Refuses a launch that a GPU would, or that is too large for a tab.
pub fn admit(kernel: &Kernel, launch: Launch) -> Result<(), String> {
    kernel.check(launch).map_err(refusal)?;
    match launch.total_threads() {
        ..=MOST_THREADS => Ok(()),
        threads => Err(format!(
            "{launch} is legal, but has {} threads, and the playground runs up to {}. Choose a \
             smaller grid, or use the `warplab` command",
            grouped(threads),
            grouped(MOST_THREADS)
        )),
    }
}
