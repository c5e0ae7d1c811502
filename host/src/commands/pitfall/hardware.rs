//! What a GPU does with a faulty kernel. It runs in a child process, because a fault ruins the
//! context and a hang never returns.

use super::staged::Staged;
use crate::failure::Failure;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use warplab::Module;
use warplab_course::pitfalls::Experiment;

const CHILD: &str = "WARPLAB_PITFALL_CHILD";
/// Far more than starting the driver and compiling the PTX take.
const TIME_LIMIT_SECONDS: u64 = 30;
const NEIGHBOUR: [u32; 256] = [0x5eed_5eed; 256];

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "ending", rename_all = "lowercase")]
pub enum Hardware {
    /// The driver reported success.
    Finished {
        wrong: u64,
        checked: u64,
        /// Elements changed in a buffer that the kernel was never given.
        neighbour_overwritten: u64,
        output: String,
    },
    Faulted {
        message: String,
    },
    Hung {
        seconds: u64,
    },
}

impl Hardware {
    pub fn is_clean(&self) -> bool {
        matches!(self, Self::Finished { wrong: 0, neighbour_overwritten: 0, .. })
    }
}

pub fn is_child() -> bool {
    std::env::var_os(CHILD).is_some()
}

/// The child's part.
pub fn observe(experiment: &Experiment, gpu: &Module) -> Result<Hardware, Failure> {
    let staged = Staged::new(experiment, gpu)?;
    let neighbour = gpu.device().upload("neighbour", &NEIGHBOUR)?;
    let evidence = match staged.run() {
        Err(Failure::Fault(message)) => return Ok(Hardware::Faulted { message }),
        evidence => evidence?,
    };
    let mut afterwards = NEIGHBOUR;
    neighbour.read(0, &mut afterwards)?;
    Ok(Hardware::Finished {
        wrong: evidence.verdict.wrong,
        checked: evidence.verdict.checked,
        neighbour_overwritten: afterwards.iter().filter(|&&word| word != NEIGHBOUR[0]).count()
            as u64,
        output: evidence.observed.output,
    })
}

/// The parent's part.
pub fn in_child(pitfall: &str, fixed: bool, device: &str) -> Result<Hardware, Failure> {
    let failed = |cause: String| {
        Failure::Environment(format!("the process that runs the kernel on the GPU failed: {cause}"))
    };
    let answer = std::env::current_exe().and_then(|warplab| {
        let mut child = Command::new(warplab);
        child
            .args(["pitfall", pitfall, "--json", "--device", device])
            .args(fixed.then_some("--fixed"));
        output_within(child.env(CHILD, "1"), Duration::from_secs(TIME_LIMIT_SECONDS))
    });
    let Some(answer) = answer.map_err(|error| failed(error.to_string()))? else {
        return Ok(Hardware::Hung { seconds: TIME_LIMIT_SECONDS });
    };
    // On Windows the driver prints the kernel's output ahead of the JSON.
    let json = answer.find('{').map_or("", |start| &answer[start..]);
    serde_json::from_str(json).map_err(|_| {
        let error: Value = serde_json::from_str(json).unwrap_or_default();
        failed(error["error"]["message"].as_str().unwrap_or("it gave no answer").into())
    })
}

/// What the command prints, or `None` if it had to be killed.
fn output_within(command: &mut Command, limit: Duration) -> io::Result<Option<String>> {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut stdout = child.stdout.take().expect("it is piped");
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut text = String::new();
        sender.send(stdout.read_to_string(&mut text).map(|_| text))
    });
    let output = receiver.recv_timeout(limit).ok();
    if output.is_none() {
        child.kill()?;
    }
    child.wait()?;
    output.transpose()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_child_that_hangs_is_killed() {
        assert_eq!(
            output_within(Command::new("sleep").arg("600"), Duration::from_millis(20)).unwrap(),
            None
        );
    }

    #[test]
    fn a_child_that_ends_is_heard() {
        let output = output_within(Command::new("echo").arg("done"), Duration::from_secs(600));
        assert_eq!(output.unwrap().as_deref(), Some("done\n"));
    }
}
