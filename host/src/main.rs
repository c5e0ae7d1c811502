//! `warplab`: write, run, check and learn CUDA kernels in Rust.

mod arguments;
mod cli;
mod commands;
mod device;
mod failure;
mod files;
mod kernels;
mod memory;
mod options;
mod parse;
mod picture;
mod render;
mod trace;
mod workload;

use std::process::ExitCode;

fn main() -> ExitCode {
    let cli = match cli::parse() {
        Ok(cli) => cli,
        Err(usage) => return render::usage(&usage, cli::asks_for_json()),
    };
    if cli.is_launch_command() {
        // SAFETY: no other thread has started.
        unsafe { device::ask_for_one_queue() };
    }
    render::finish(cli.run(), cli.global.json)
}
