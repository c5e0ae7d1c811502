//! A line now and then while kernels run. A bar would be torn by the command's own output.

use crate::render;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use warplab_driver::{Progress, Server};
use warplab_grid::{counted, grouped};

const BETWEEN_LINES: Duration = Duration::from_secs(5);

pub fn during<T>(server: &Server, work: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        let (_until_done, done) = channel::<()>();
        scope.spawn(move || {
            let mut before = server.progress();
            while done.recv_timeout(BETWEEN_LINES) == Err(RecvTimeoutError::Timeout) {
                let now = server.progress();
                line(&before, &now).iter().for_each(|line| render::note(line));
                before = now;
            }
        });
        work()
    })
}

/// Nothing while the command does something else, such as compiling.
fn line(before: &Progress, now: &Progress) -> Option<String> {
    let Progress { launches, kernel, blocks_done, blocks, running } = now;
    let launch = format!("launch {}, `{kernel}`", grouped(*launches));
    match running {
        0 => (*launches > before.launches).then(|| format!("simulated {launch}")),
        _ => Some(format!(
            "simulating {launch}, {} of {}",
            grouped(*blocks_done),
            counted(*blocks, "block")
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_is_a_line_only_while_kernels_run() {
        let idle = Progress {
            launches: 1200,
            kernel: "step".into(),
            blocks_done: 3,
            blocks: 8,
            running: 0,
        };
        let busy = Progress { running: 1, ..idle.clone() };
        assert_eq!(line(&busy, &busy).unwrap(), "simulating launch 1,200, `step`, 3 of 8 blocks");
        assert_eq!(line(&Progress::default(), &idle).unwrap(), "simulated launch 1,200, `step`");
        assert_eq!(line(&idle, &idle), None);
    }
}
