//! Finds and runs the programs that we drive.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::disk;
use crate::error::{Error, Result};

/// How much of a failed program's output goes into the error.
const TAIL_LINES: usize = 15;

/// The first of `names` on the `PATH`.
pub(crate) fn find(names: &[&str]) -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    let extensions: &[&str] = if cfg!(windows) { &[".exe", ".bat"] } else { &[""] };
    let files =
        names.iter().flat_map(|name| extensions.iter().map(move |end| format!("{name}{end}")));
    files
        .flat_map(|file| env::split_paths(&path).map(move |dir| dir.join(&file)))
        .find(|file| file.is_file())
}

/// Runs `command` to its end, whatever its exit status.
pub(crate) fn output(command: &mut Command) -> Result<Output> {
    command.stdin(Stdio::null()).output().map_err(|cause| not_started(command, &cause))
}

/// Runs `command`, which must succeed, and gives its standard output.
pub(crate) fn stdout(command: &mut Command) -> Result<String> {
    let output = output(command)?;
    if !output.status.success() {
        return Err(failed(command, &String::from_utf8_lossy(&output.stderr)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

pub(crate) fn not_started(command: &Command, cause: &std::io::Error) -> Error {
    Error::Environment(format!("cannot start `{}`: {cause}", name(command)))
}

pub(crate) fn failed(command: &Command, output: &str) -> Error {
    let lines: Vec<_> = output.lines().collect();
    let tail = lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n");
    Error::Environment(format!("`{}` failed:\n{tail}", name(command)))
}

fn name(command: &Command) -> String {
    let program = Path::new(command.get_program());
    program.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The user's own cargo, for downloads only: cargo 1.63 cannot read today's registry. It keeps
/// their mirrors and proxies, and none of their build settings.
pub(crate) fn cargo_vendor(project: &Path, into: &Path) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.args(["vendor", "--respect-source-config", "--versioned-dirs", "--no-delete"]).arg(into);
    cargo.current_dir(project).env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback");
    without_build_settings(&mut cargo);
    cargo
}

/// Lets cargo build a vendored crate whose files are not as they were published.
pub(crate) fn forget_file_sums(vendored: &Path) -> Result<()> {
    disk::edit(&vendored.join(".cargo-checksum.json"), |text| {
        let sums: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
        serde_json::json!({ "files": {}, "package": sums["package"] }).to_string()
    })
}

/// An empty variable overrides the same setting in any `.cargo/config.toml`.
pub(crate) fn without_build_settings(cargo: &mut Command) {
    for name in ["RUSTC_WRAPPER", "RUSTC_WORKSPACE_WRAPPER", "CARGO_ENCODED_RUSTFLAGS"] {
        cargo.env(name, "");
    }
    cargo.env("CARGO_TERM_COLOR", "never");
}
