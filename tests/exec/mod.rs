//! `warplab exec`, and the driver library that it gives to a program.

#[cfg(target_os = "linux")]
mod api;
mod ci;
#[cfg(target_os = "linux")]
mod command;
#[cfg(target_os = "linux")]
mod faults;
#[cfg(target_os = "linux")]
mod pieces;

use crate::support::warplab;
use std::process::Command;

/// The launch of a corpus kernel that reads and writes past its four elements.
const NO_GUARD: &str = "run tests/corpus/ptx/corpus.ptx no_guard --grid 1 --block 8 \
                        --arg u32:4=iota --arg u32:4=uninit --arg u64=4";

/// `warplab exec OPTIONS --`, to which the caller adds a command.
fn exec(options: &str) -> Command {
    let mut command = warplab(&format!("exec {options} --"));
    command.env("WARPLAB_CACHE", crate::support::binary().with_file_name("exec-cache"));
    command.env_remove("CUDA_VISIBLE_DEVICES").env_remove("GITHUB_ACTIONS");
    command
}

#[cfg(not(target_os = "linux"))]
#[test]
fn exec_says_that_it_needs_linux() {
    use crate::support::{Finish, assert_mentions};
    assert_mentions(&exec("").arg("cargo").finish().exits(3).stderr, &["needs Linux"]);
}

/// Warplab's own cust path, with the simulator as its driver.
#[cfg(target_os = "linux")]
fn own(options: &str, words: &str) -> Command {
    let mut command = exec(options);
    command
        .arg(crate::support::binary())
        .args(words.split_whitespace())
        .env("WARPLAB_DEVICE", "gpu");
    command
}

#[cfg(target_os = "linux")]
fn parsed(json: &str) -> serde_json::Value {
    serde_json::from_str(json).unwrap_or_else(|error| panic!("{error} in:\n{json}"))
}
