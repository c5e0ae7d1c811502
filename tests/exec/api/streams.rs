//! The order that streams give, and the races where they give none.

use super::contract::PTX;
use super::cuda::{Cuda, OUT, at};
use super::{start, under_exec, under_exec_exits};
use crate::support::assert_mentions;
use serde_json::{Value, json};
use std::ffi::CStr;

/// Two non-blocking streams, and four words of zeros for `advance` to add 5 to.
pub struct Bench<'a> {
    cuda: &'a Cuda,
    module: u64,
    pub kernel: u64,
    pub streams: [u64; 2],
    pub data: u64,
}

impl<'a> Bench<'a> {
    pub fn new(cuda: &'a Cuda) -> Self {
        let module = cuda.ok("cuModuleLoadData", &[OUT, at(PTX)]);
        let data = cuda.ok("cuMemAlloc_v2", &[OUT, 16]);
        cuda.ok("cuMemcpyHtoD_v2", &[data, at(&[0u32; 4]), 16]);
        cuda.ok("cuCtxSynchronize", &[]);
        let kernel = cuda.ok("cuModuleGetFunction", &[OUT, module, at(c"advance")]);
        Self {
            cuda,
            module,
            kernel,
            streams: [(); 2].map(|()| cuda.ok("cuStreamCreate", &[OUT, 1])),
            data,
        }
    }

    /// Advances two words.
    #[track_caller]
    pub fn advance(&self, stream: u64, data: u64) {
        let arguments = [at(&1u32), at(&data)];
        self.cuda.ok("cuLaunchKernel", &[self.kernel, 1, 1, 1, 2, 1, 1, 0, stream, at(&arguments)]);
    }

    /// Launches one thread.
    fn launch(&self, kernel: &CStr, stream: u64, arguments: &[u64]) {
        let kernel = self.cuda.ok("cuModuleGetFunction", &[OUT, self.module, at(kernel)]);
        let each: Vec<_> = arguments.iter().map(at).collect();
        self.cuda.ok("cuLaunchKernel", &[kernel, 1, 1, 1, 1, 1, 1, 0, stream, at(&*each)]);
    }

    pub fn follow(&self, later: u64, earlier: u64) {
        let event = self.cuda.ok("cuEventCreate", &[OUT, 2]);
        self.cuda.ok("cuEventRecord", &[event, earlier]);
        self.cuda.ok("cuStreamWaitEvent", &[later, event, 0]);
        self.cuda.ok("cuEventDestroy_v2", &[event]);
    }
}

pub fn started(cuda: &Cuda) -> Bench<'_> {
    start(cuda);
    Bench::new(cuda)
}

pub fn messages(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|finding| finding["message"].as_str().unwrap()).collect()
}

/// Every way to order two launches.
pub fn orders(cuda: &Cuda) {
    let bench = Bench::new(cuda);
    let Bench { streams: [a, b], data, .. } = bench;
    let (blocking, event) =
        (cuda.ok("cuStreamCreate", &[OUT, 0]), cuda.ok("cuEventCreate", &[OUT, 0]));
    bench.advance(a, data);
    bench.advance(b, data + 8);
    bench.follow(b, a);
    bench.advance(b, data);
    cuda.ok("cuStreamSynchronize", &[b]);
    bench.advance(a, data);
    cuda.ok("cuEventRecord", &[event, a]);
    cuda.ok("cuEventSynchronize", &[event]);
    for stream in [blocking, 0, blocking, 1, 2] {
        bench.advance(stream, data);
    }
    cuda.same(cuda.read(data), [40, 40, 5, 5]);
    bench.advance(a, data);
    cuda.ok("cuStreamDestroy_v2", &[a]);
    cuda.ok("cuCtxSynchronize", &[]);
    cuda.ok("cuMemFree_v2", &[data]);
}

#[test]
fn two_launches_that_nothing_orders_race() {
    let steps = |cuda: &Cuda| {
        let bench = started(cuda);
        bench.advance(bench.streams[0], bench.data);
        bench.advance(bench.streams[1], bench.data + 4);
    };
    under_exec_exits(1, "", steps, |report| {
        assert_eq!(messages(&report), ["`advance` and `advance` race on `data`"]);
        let race = &report["findings"][0];
        assert_eq!(
            (&race["kind"], &race["detail"]["first_byte"]),
            (&json!("data-race"), &json!(4))
        );
        assert_eq!(race["source"]["file"], "tests/exec/api/kernels.ptx");
        let sides =
            ["in stream 1", "in stream 2", "grid 1, block 2 and (times = 1, data = byte 4 of a"];
        assert_mentions(&race["notes"].to_string(), &sides);
    });
}

#[test]
fn copies_fills_and_frees_race_too() {
    let steps = |cuda: &Cuda| {
        let bench = started(cuda);
        let Bench { streams: [a, b], data, .. } = bench;
        bench.advance(a, data);
        cuda.read::<1>(data);
        cuda.ok("cuMemFree_v2", &[data]);

        let fresh = cuda.ok("cuMemAllocAsync", &[OUT, 16, a]);
        cuda.ok("cuMemsetD8Async", &[fresh, 0, 16, b]);
        cuda.ok("cuCtxSynchronize", &[]);
        cuda.ok("cuMemcpyHtoDAsync_v2", &[fresh, at(&7u32), 4, a]);
        cuda.ok("cuMemFreeAsync", &[fresh, b]);
    };
    under_exec_exits(1, "--allow data-race:cuMemFreeAsync", steps, |report| {
        let expected = [
            "`advance` and cuMemcpyDtoH_v2 race on `data`",
            "`advance` and cuMemFree_v2 race on `data`",
            "cuMemAllocAsync and cuMemsetD8Async race on `allocation 2`",
            "cuMemcpyHtoDAsync_v2 and cuMemFreeAsync race on `allocation 2`",
        ];
        let mut found = messages(&report);
        found.sort_by_key(|message| expected.iter().position(|known| known == message));
        assert_eq!(found, expected);
        assert_eq!(report["findings"][3]["allowed"], true);
    });
}

#[test]
fn the_host_sees_results_only_once_it_has_waited_for_them() {
    let steps = |cuda: &Cuda| {
        let bench = started(cuda);
        let Bench { streams: [a, b], data, .. } = bench;
        let (pinned, event) =
            (cuda.ok("cuMemAllocHost_v2", &[OUT, 8]), cuda.ok("cuEventCreate", &[OUT, 0]));
        bench.advance(a, data);
        cuda.ok("cuMemcpyDtoHAsync_v2", &[pinned, data, 8, a]);
        cuda.ok("cuEventRecord", &[event, a]);
        bench.advance(a, pinned);
        cuda.ok("cuStreamSynchronize", &[b]);
        cuda.same(cuda.peek(pinned), [0, 0]);
        cuda.ok("cuEventSynchronize", &[event]);
        cuda.same(cuda.peek(pinned), [5, 5]);
        cuda.ok("cuStreamQuery", &[a]);
        cuda.same(cuda.peek(pinned), [10, 10]);
    };
    under_exec("", steps, |report| assert_eq!(report["findings"], json!([])));
}

#[test]
fn event_times_count_the_launches_on_the_longest_chain() {
    let steps = |cuda: &Cuda| {
        let bench = started(cuda);
        let Bench { streams: [a, b], data, .. } = bench;
        let [start, end] = [(); 2].map(|()| cuda.ok("cuEventCreate", &[OUT, 0]));
        cuda.ok("cuEventRecord", &[start, a]);
        [(a, data), (a, data), (b, data + 8)]
            .iter()
            .for_each(|&(stream, at)| bench.advance(stream, at));
        bench.follow(a, b);
        cuda.ok("cuEventRecord", &[end, a]);
        let time = || f32::from_bits(cuda.ok("cuEventElapsedTime", &[OUT, start, end]) as u32);
        // Nothing has waited, but a host that polls gets its answer.
        cuda.gives(600, "cuEventElapsedTime", &[OUT, start, end]);
        cuda.same(time(), 2.0);

        cuda.ok("cuEventRecord", &[start, a]);
        bench.advance(a, data);
        cuda.ok("cuEventRecord", &[end, a]);
        cuda.ok("cuStreamSynchronize", &[a]);
        bench.advance(a, data);
        cuda.same(time(), 1.0);
    };
    under_exec("", steps, |report| {
        assert_mentions(&report["notices"].to_string(), &["not a GPU's"])
    });
}

#[test]
fn waiting_for_an_earlier_write_does_not_undo_a_later_one() {
    let steps = |cuda: &Cuda| {
        let (bench, counter) = (started(cuda), cuda.ok("cuMemAllocManaged", &[OUT, 4, 1]));
        let [a, b] = bench.streams;
        bench.launch(c"count", a, &[counter]);
        bench.launch(c"count", b, &[counter]);
        cuda.ok("cuStreamSynchronize", &[b]);
        bench.launch(c"count", b, &[counter]);
        cuda.ok("cuStreamSynchronize", &[a]);
        cuda.same(cuda.peek(counter), [2]);
        cuda.ok("cuStreamSynchronize", &[b]);
        cuda.same(cuda.peek(counter), [3]);
    };
    under_exec("", steps, |report| assert_eq!(report["findings"], json!([])));
}

fn announce_and_go_on(cuda: &Cuda, fence: u64) {
    let (bench, flag) = (started(cuda), cuda.ok("cuMemAllocManaged", &[OUT, 4, 1]));
    bench.launch(c"announce", bench.streams[0], &[bench.data, flag, fence]);
    cuda.same(cuda.peek(flag), [1]);
    bench.advance(bench.streams[1], bench.data);
}

#[test]
fn a_flag_after_a_fence_orders_what_the_host_does_next() {
    let steps = |cuda: &Cuda| announce_and_go_on(cuda, 1);
    under_exec("", steps, |report| assert_eq!(report["findings"], json!([])));
}

#[test]
fn a_flag_with_no_fence_orders_nothing() {
    under_exec_exits(
        1,
        "",
        |cuda| announce_and_go_on(cuda, 0),
        |report| {
            assert_eq!(messages(&report), ["`announce` and `advance` race on `data`"]);
        },
    );
}

#[test]
fn a_fill_or_the_free_of_pooled_memory_waits_for_no_launch() {
    let steps = |cuda: &Cuda| {
        let bench = started(cuda);
        let Bench { streams: [a, _], data, .. } = bench;
        bench.advance(0, data);
        cuda.ok("cuMemsetD8_v2", &[data + 8, 0, 8]);
        bench.launch(c"count", a, &[data + 8]);
        bench.advance(a, data);
        let pooled = cuda.ok("cuMemAllocAsync", &[OUT, 8, 0]);
        cuda.ok("cuMemsetD8_v2", &[pooled, 0, 8]);
        cuda.ok("cuCtxSynchronize", &[]);
        bench.advance(0, pooled);
        cuda.ok("cuMemFree_v2", &[pooled]);
    };
    under_exec_exits(1, "", steps, |report| {
        assert_eq!(
            messages(&report),
            ["`advance` and `advance` race on `data`", "`advance` and cuMemFree_v2 race on `data`"]
        );
    });
}

#[test]
fn each_thread_has_a_default_stream_of_its_own() {
    let steps = |cuda: &Cuda| {
        let bench = started(cuda);
        let fill = |cuda: &Cuda, data| cuda.ok("cuMemsetD8Async_ptsz", &[data, 0, 4, 0]);
        let data = bench.data;
        fill(cuda, data);
        let other = std::thread::spawn(move || {
            Cuda::with(|cuda| {
                start(cuda);
                fill(cuda, data);
            });
        });
        other.join().unwrap();
    };
    under_exec_exits(1, "", steps, |report| {
        assert_eq!(report["findings"].as_array().unwrap().len(), 1);
        let notes = report["findings"][0]["notes"].to_string();
        assert_eq!(notes.matches("'s default stream").count(), 2, "{notes}");
    });
}
