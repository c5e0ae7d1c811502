//! Brings the PTX up to date with the kernels' source.

use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    println!("cargo:rerun-if-changed=kernels");
    match Command::new("warplab").args(["build", "kernels"]).status() {
        Ok(status) if status.success() => {}
        // warplab has said why.
        Ok(_) => return ExitCode::FAILURE,
        Err(_) => println!("cargo:warning=warplab is not on the PATH, so kernels/ptx may be stale"),
    }
    ExitCode::SUCCESS
}
