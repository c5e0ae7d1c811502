//! Runs the binary as a user would.

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The binary under test. `WARPLAB_BINARY` names another, for tests that were built on another machine.
pub fn binary() -> PathBuf {
    std::env::var_os("WARPLAB_BINARY").map_or(env!("CARGO_BIN_EXE_warplab").into(), PathBuf::from)
}

/// The root of the repository.
pub fn root() -> PathBuf {
    let built_in = || Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned();
    std::env::var_os("WARPLAB_ROOT").map_or_else(built_in, PathBuf::from)
}

/// `warplab` with these space-separated words, on the simulator unless they choose a device.
pub fn warplab(words: &str) -> Command {
    let mut command = Command::new(binary());
    command
        .args(words.split_whitespace())
        .current_dir(root())
        .env("WARPLAB_DEVICE", "sim")
        .env("NO_COLOR", "1")
        // Or the faults that tests make on purpose would be annotated on a pull request.
        .env_remove("GITHUB_ACTIONS");
    command
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    command: String,
}

pub trait Finish {
    /// Runs to the end. No input may make the binary panic or die of a signal.
    fn finish(&mut self) -> Run;

    /// The JSON of a run that must exit with this code.
    #[track_caller]
    fn json(&mut self, code: i32) -> Value;

    /// The message of a run that must fail with this `error.code`, and the exit code that goes with it.
    #[track_caller]
    fn fails_with(&mut self, code: &str) -> String {
        let exit = match code {
            "gpu-fault" => 1,
            "no-gpu" | "driver" | "no-compiler" | "out-of-memory" | "environment" => 3,
            _ => 2,
        };
        let error = &self.json(exit)["error"];
        assert_eq!(error["code"], code, "{error}");
        error["message"].as_str().expect("error.message").to_owned()
    }
}

impl Finish for Command {
    fn finish(&mut self) -> Run {
        let output = self.output().expect("the command starts");
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let command = format!("{:?}", self.get_args().collect::<Vec<_>>());
        assert!(!stderr.contains("panicked at"), "{command} panicked:\n{stderr}");
        let code =
            output.status.code().unwrap_or_else(|| panic!("{command} was killed:\n{stderr}"));
        Run { code, stdout, stderr, command }
    }

    fn json(&mut self, code: i32) -> Value {
        let run = self.arg("--json").finish().exits(code);
        serde_json::from_str(&run.stdout)
            .unwrap_or_else(|error| panic!("{error} in:\n{}", run.stdout))
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}{}", self.command, self.stdout, self.stderr);
        self
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}
