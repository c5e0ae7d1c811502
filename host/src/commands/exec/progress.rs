//! A line now and then while kernels run. A bar would be torn by the command's own output.

use crate::render;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};
use warplab_driver::{Progress, Server};
use warplab_grid::{counted, grouped};

const BETWEEN_LINES: Duration = Duration::from_secs(5);
const POLLING: &str = "results reach the host's memory only once the program waits for them, and it is making no calls. \
                       If it is polling that memory, synchronize, or signal with a volatile store";

pub fn during<T>(server: &Server, work: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        let (_until_done, done) = channel::<()>();
        scope.spawn(move || {
            let start = Instant::now();
            let (mut before, mut has_hinted) = (server.progress(), false);
            while done.recv_timeout(BETWEEN_LINES) == Err(RecvTimeoutError::Timeout) {
                let now = server.progress();
                if let Some(line) = line(&before, &now) {
                    render::note(&format!("{line}, after {} s", start.elapsed().as_secs()));
                }
                if !has_hinted && may_be_polling(&before, &now) {
                    render::note(POLLING);
                    has_hinted = true;
                }
                before = now;
            }
        });
        work()
    })
}

fn may_be_polling(before: &Progress, now: &Progress) -> bool {
    now.keeping_results > 0 && now.calls == before.calls
}

/// Nothing while the command does something else, such as compiling.
fn line(before: &Progress, now: &Progress) -> Option<String> {
    let Progress { launches, kernel, blocks_done, blocks, running, .. } = now;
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
            ..Progress::default()
        };
        let busy = Progress { running: 1, ..idle.clone() };
        assert_eq!(line(&busy, &busy).unwrap(), "simulating launch 1,200, `step`, 3 of 8 blocks");
        assert_eq!(line(&Progress::default(), &idle).unwrap(), "simulated launch 1,200, `step`");
        assert_eq!(line(&idle, &idle), None);
    }

    #[test]
    fn a_program_may_be_polling_if_it_makes_no_calls_while_results_wait() {
        let keeping = Progress { keeping_results: 1, calls: 7, ..Progress::default() };
        assert!(may_be_polling(&keeping, &keeping));
        assert!(!may_be_polling(&Progress::default(), &keeping));
        assert!(!may_be_polling(&Progress::default(), &Progress::default()));
    }
}
