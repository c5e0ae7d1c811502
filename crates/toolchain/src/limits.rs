//! Runs a compiler's programs on code that nobody has read, and stops one that uses too much.
//!
//! The program is watched from outside, which works alike on every platform. So it may pass a limit
//! by what it can use between two looks.

use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::error::{AtPath, Error, Result};
use crate::process;

const BETWEEN_LOOKS: Duration = Duration::from_millis(10);

/// All of the environment that a program needs in order to start.
const KEPT_VARIABLES: [&str; 2] = ["LD_LIBRARY_PATH", "SystemRoot"];

/// What each program of one compile may use.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    /// Processor time, so that a busy machine changes no outcome.
    cpu: Duration,
    /// For a program that waits, as on a pipe.
    clock: Duration,
    /// Resident bytes.
    memory: u64,
    /// Bytes that it prints, which we then hold.
    output: u64,
}

impl Limits {
    pub(crate) const FOR_AN_ANSWER: Self = Self {
        cpu: Duration::from_secs(10),
        clock: Duration::from_secs(120),
        memory: 1 << 30,
        output: 32 << 20,
    };

    /// [`process::output`], with none of the user's environment. Passing a limit is [`Error::Input`].
    pub(crate) fn output(&self, command: &mut Command) -> Result<Output> {
        let own: Vec<_> = command
            .get_envs()
            .filter_map(|(key, it)| Some((key.to_owned(), it?.to_owned())))
            .collect();
        let kept = KEPT_VARIABLES.iter().filter_map(|key| Some((key, env::var_os(key)?)));
        command.env_clear().envs(kept).envs(own).stdin(Stdio::null());

        // Unlike a pipe, a file needs no thread to drain it.
        let folder = env::temp_dir();
        let file = || tempfile::tempfile().at("write in", &folder);
        let shared = |file: &File| file.try_clone().at("write in", &folder);
        let printed = [file()?, file()?];
        command.stdout(shared(&printed[0])?).stderr(shared(&printed[1])?);
        let mut child = command.spawn().map_err(|cause| process::not_started(command, &cause))?;
        let status = self.wait(&mut child, &printed).inspect_err(|_| {
            let _ = child.kill().and_then(|()| child.wait());
        })?;
        let [stdout, stderr] = printed.map(|mut file| {
            let mut bytes = Vec::new();
            file.rewind().and_then(|()| file.read_to_end(&mut bytes)).at("read in", &folder)?;
            Ok::<_, Error>(bytes)
        });
        Ok(Output { status, stdout: stdout?, stderr: stderr? })
    }

    fn wait(&self, child: &mut Child, printed: &[File]) -> Result<ExitStatus> {
        let (start, pid, mut system) = (Instant::now(), Pid::from_u32(child.id()), System::new());
        let figures = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
        let lost = |cause| Error::Environment(format!("cannot wait for the compiler: {cause}"));
        loop {
            thread::sleep(BETWEEN_LOOKS);
            let status = child.try_wait().map_err(lost)?;
            let sizes = printed.iter().filter_map(|file| file.metadata().ok());
            if sizes.map(|file| file.len()).sum::<u64>() > self.output {
                return Err(over(format!("{} MiB of output", self.output >> 20), TOO_LARGE));
            }
            if let Some(status) = status {
                return Ok(status);
            }
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, figures);
            let used = system.process(pid).map(|it| (it.memory(), it.accumulated_cpu_time()));
            let (memory, milliseconds) = used.unwrap_or_default();
            if memory > self.memory {
                return Err(over(format!("{} MiB of memory", self.memory >> 20), TOO_LARGE));
            }
            if Duration::from_millis(milliseconds) > self.cpu {
                return Err(over(format!("{:?} of processor time", self.cpu), ENDLESS));
            }
            if start.elapsed() > self.clock {
                return Err(over(format!("{:?}", self.clock), ENDLESS));
            }
        }
    }
}

const TOO_LARGE: &str = "a very large array or static, or a macro that keeps growing";
const ENDLESS: &str = "a `const` or a macro that never ends, or a very large array";

fn over(limit: String, likely_cause: &str) -> Error {
    Error::Input(format!(
        "error: the compiler was stopped at its limit of {limit}. Look for {likely_cause}"
    ))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    const USUAL: Limits = Limits::FOR_AN_ANSWER;

    fn shell(limits: Limits, script: &str) -> Result<Output> {
        limits.output(Command::new("/bin/sh").args(["-c", script]).env("OURS", "kept"))
    }

    #[test]
    fn each_limit_stops_a_program() {
        let soon = Duration::from_millis(50);
        for (limits, script, message) in [
            (Limits { cpu: soon, ..USUAL }, "while :; do :; done", "50ms of processor time"),
            (Limits { clock: soon, ..USUAL }, "exec sleep 600", "limit of 50ms."),
            (
                Limits { memory: 16 << 20, ..USUAL },
                "a=a; while :; do a=$a$a; done",
                "16 MiB of memory",
            ),
            (Limits { output: 1 << 20, ..USUAL }, "exec yes", "1 MiB of output"),
        ] {
            let error = shell(limits, script).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }

    #[test]
    fn a_program_sees_only_the_variables_that_it_is_given() {
        let output = shell(USUAL, "echo \"$OURS,$CARGO_PKG_NAME\"; exit 3").unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(3), &b"kept,\n"[..]));
    }
}
