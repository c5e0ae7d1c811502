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
    render::finish(cli.run(), cli.global.json)
}
