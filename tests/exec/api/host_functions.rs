//! Host functions, and the work that they hold up.

use super::contract::PTX;
use super::cuda::{Cuda, OUT, at, at_mut};
use super::streams::{Bench, messages, started};
use super::{under_exec, under_exec_exits};
use serde_json::json;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Holds up a stream during `meanwhile`, which must not wait for it.
fn holding(cuda: &Cuda, stream: u64, meanwhile: impl FnOnce()) {
    extern "C" fn wait((signal, came): &mut (Receiver<()>, bool)) {
        *came = signal.recv_timeout(Duration::from_secs(60)).is_ok();
    }
    let (go, signal) = channel();
    let mut state = (signal, false);
    cuda.ok("cuLaunchHostFunc", &[stream, wait as *const () as u64, at_mut(&mut state)]);
    meanwhile();
    go.send(()).unwrap();
    cuda.ok("cuStreamSynchronize", &[stream]);
    cuda.same(state.1, true);
}

pub fn one_holds_up_its_stream_alone(cuda: &Cuda) {
    let bench = Bench::new(cuda);
    let Bench { streams: [a, b], data, .. } = bench;
    bench.advance(a, data);
    holding(cuda, a, || {
        bench.advance(a, data);
        bench.advance(b, data + 8);
        cuda.ok("cuStreamSynchronize", &[b]);
        cuda.gives(600, "cuStreamQuery", &[a]);
    });
    cuda.same(cuda.read(data), [10, 10, 5, 5]);
}

fn copy_behind_a_host_function(cuda: &Cuda, waits_for_the_launch: bool) {
    let bench = started(cuda);
    let Bench { streams: [a, b], data, .. } = bench;
    holding(cuda, a, || {
        let mut value = 3u32;
        cuda.ok("cuMemcpyHtoDAsync_v2", &[data, at_mut(&mut value), 4, a]);
        *std::hint::black_box(&mut value) = 4;
        bench.advance(b, data);
        if waits_for_the_launch {
            cuda.ok("cuStreamSynchronize", &[b]);
        }
    });
    cuda.ok("cuCtxSynchronize", &[]);
    cuda.same(cuda.read(data), [3, 5]);
}

#[test]
fn work_that_was_held_up_races_all_the_same() {
    under_exec_exits(
        1,
        "",
        |cuda| copy_behind_a_host_function(cuda, false),
        |report| {
            assert_eq!(messages(&report), ["cuMemcpyHtoDAsync_v2 and `advance` race on `data`"]);
        },
    );
}

#[test]
fn held_work_follows_what_the_host_waited_for_before_it_let_go() {
    let steps = |cuda: &Cuda| copy_behind_a_host_function(cuda, true);
    under_exec("", steps, |report| assert_eq!(report["findings"], json!([])));
}

#[test]
fn a_fill_a_copy_on_the_device_and_a_link_do_not_wait_for_one() {
    let steps = |cuda: &Cuda| {
        let data = started(cuda).data;
        holding(cuda, cuda.ok("cuStreamCreate", &[OUT, 0]), || {
            cuda.ok("cuMemsetD32_v2", &[data, 7, 1]);
            cuda.ok("cuMemcpyDtoD_v2", &[data + 4, data, 4]);
            let link = cuda.ok("cuLinkCreate_v2", &[0, 0, 0, OUT]);
            cuda.ok("cuLinkAddData_v2", &[link, 1, at(PTX), PTX.len() as u64]);
        });
        cuda.same(cuda.read(data), [7, 7, 0]);
    };
    under_exec("", steps, |report| assert_eq!(report["findings"], json!([])));
}

#[test]
fn a_callback_is_told_its_stream_and_the_status() {
    extern "C" fn note(stream: u64, status: u32, told: &mut Option<(u64, u32)>) {
        *told = Some((stream, status));
    }
    let steps = |cuda: &Cuda| {
        let (stream, mut told) = (started(cuda).streams[0], None::<(u64, u32)>);
        cuda.ok("cuStreamAddCallback", &[stream, note as *const () as u64, at_mut(&mut told)]);
        cuda.ok("cuStreamSynchronize", &[stream]);
        cuda.same(told, Some((stream, 0)));
    };
    under_exec("", steps, |report| assert_eq!(report["failed_calls"], json!([])));
}
