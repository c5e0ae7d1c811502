//! What an installation needs of the machine, checked before any long step.

use std::path::Path;
use std::process::Command;

use super::fetch::{self, CONDA_CLIENTS, DEBIAN_KEYRING};
use crate::{Error, Result, process};

/// The first cargo that picks dependencies old enough for a given compiler.
const OLDEST_CARGO_MINOR: u32 = 84;

/// What every route to the full compiler lacks here.
pub(super) fn missing_for_full() -> Vec<&'static str> {
    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        return vec!["x86-64 Linux, or WSL 2 on Windows; elsewhere use `--light`"];
    }
    let has_pip = process::stdout(Command::new("python3").args(["-m", "pip", "--version"])).is_ok();
    missing([
        (cargo_minor() >= Some(OLDEST_CARGO_MINOR), "cargo 1.84 or later (rustup update)"),
        (has("cc") && has("c++"), "a C and a C++ compiler (apt install build-essential)"),
        (has("patch"), "patch (apt install patch)"),
        (has_pip, "Python 3 with pip (apt install python3-pip)"),
        (process::find(&CONDA_CLIENTS).is_some(), "micromamba, mamba or conda, to fetch LLVM 7"),
    ])
}

/// cuda_std's macros are built for this machine. On Windows, rustc finds its linker by itself.
pub(super) fn missing_for_light() -> Vec<&'static str> {
    let linker = "a C compiler, as Rust itself does (apt install gcc, or xcode-select --install)";
    missing([(cfg!(windows) || has("cc"), linker)])
}

/// What building rustc from Debian's source lacks besides.
pub(super) fn missing_for_rustc_source() -> Vec<&'static str> {
    let has_debian = Path::new(DEBIAN_KEYRING).exists() && !fetch::debian_mirrors().is_empty();
    missing([
        (
            has_debian,
            "a rustup that can download Rust 1.63.0, or else apt-get on Debian 12 or later",
        ),
        (has("tar") && has("xz"), "tar and xz (apt install tar xz-utils)"),
    ])
}

pub(crate) fn require(missing: &[&str]) -> Result<()> {
    if missing.is_empty() {
        return Ok(());
    }
    Err(Error::Environment(format!("the installation needs:\n  - {}", missing.join("\n  - "))))
}

pub(super) fn has_rustup() -> bool {
    has("rustup")
}

fn has(program: &str) -> bool {
    process::find(&[program]).is_some()
}

pub(super) fn missing<const N: usize>(needs: [(bool, &'static str); N]) -> Vec<&'static str> {
    needs.into_iter().filter(|(is_met, _)| !is_met).map(|(_, need)| need).collect()
}

fn cargo_minor() -> Option<u32> {
    let version = process::stdout(Command::new("cargo").arg("--version").current_dir("/")).ok()?;
    version.split('.').nth(1)?.parse().ok()
}
