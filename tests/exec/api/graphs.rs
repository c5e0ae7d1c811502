//! Graphs, built by hand or captured.

use super::contract::INVALID_VALUE;
use super::cuda::{Cuda, OUT, at, at_mut};
use super::streams::{Bench, messages, started};
use super::{under_exec, under_exec_exits};
use crate::support::assert_mentions;

const THREAD_LOCAL: u64 = 1;

fn add_advance(cuda: &Cuda, bench: &Bench, graph: u64, after: &[u64]) -> u64 {
    let arguments = [at(&1u32), at(&bench.data)];
    let pair = |low: u64, high: u64| low | high << 32;
    let node = [bench.kernel, pair(1, 1), pair(1, 2), pair(1, 1), 0, at(&arguments), 0];
    cuda.ok("cuGraphAddKernelNode", &[OUT, graph, at(after), after.len() as u64, at(&node)])
}

fn launch_twice(cuda: &Cuda, graph: u64, stream: u64) {
    let executable = cuda.ok("cuGraphInstantiateWithFlags", &[OUT, graph, 0]);
    cuda.ok("cuGraphDestroy", &[graph]);
    for _ in 0..2 {
        cuda.ok("cuGraphLaunch", &[executable, stream]);
    }
    cuda.ok("cuStreamSynchronize", &[stream]);
    cuda.ok("cuGraphExecDestroy", &[executable]);
}

/// The fill is added last, and its edge makes it run first.
pub fn by_hand(cuda: &Cuda, context: u64) {
    let (bench, graph) = (Bench::new(cuda), cuda.ok("cuGraphCreate", &[OUT, 0]));
    let first = add_advance(cuda, &bench, graph, &[]);
    add_advance(cuda, &bench, graph, &[first]);
    let sevens = [bench.data, 0, 7 | 4 << 32, 4, 1];
    let fill = cuda.ok("cuGraphAddMemsetNode", &[OUT, graph, 0, 0, at(&sevens), context]);
    cuda.ok("cuGraphAddDependencies", &[graph, at(&fill), at(&first), 1]);
    cuda.gives(INVALID_VALUE, "cuGraphAddDependencies", &[graph, at(&fill), at(&first), 1]);
    cuda.same(cuda.ok("cuGraphGetRootNodes", &[graph, OUT, at_mut(&mut 1u64)]), fill);
    cuda.same(cuda.ok("cuGraphGetEdges", &[graph, 0, 0, OUT]), 2);
    cuda.same([first, fill].map(|node| cuda.ok("cuGraphNodeGetType", &[node, OUT])), [0, 2]);
    launch_twice(cuda, graph, bench.streams[0]);
    cuda.same(cuda.read(bench.data), [17, 17, 7, 7]);
}

pub fn captured(cuda: &Cuda) {
    let bench = Bench::new(cuda);
    let Bench { streams: [a, b], data, .. } = bench;
    cuda.ok("cuStreamBeginCapture_v2", &[a, THREAD_LOCAL]);
    let scratch = cuda.ok("cuMemAllocAsync", &[OUT, 8, a]);
    bench.advance(a, data);
    bench.follow(b, a);
    cuda.same(cuda.ok("cuStreamIsCapturing", &[b, OUT]), 1);
    cuda.ok("cuMemcpyDtoDAsync_v2", &[scratch, data, 8, b]);
    bench.follow(a, b);
    cuda.ok("cuMemcpyDtoDAsync_v2", &[data + 8, scratch, 8, a]);
    cuda.ok("cuMemFreeAsync", &[scratch, a]);
    let graph = cuda.ok("cuStreamEndCapture", &[a, OUT]);
    cuda.same(cuda.read(data), [0; 4]);
    launch_twice(cuda, graph, b);
    cuda.same(cuda.read(data), [10; 4]);

    cuda.ok("cuStreamBeginCapture_v2", &[a, THREAD_LOCAL]);
    cuda.gives(900, "cuStreamSynchronize", &[a]);
    cuda.same(cuda.gives(901, "cuStreamEndCapture", &[a, OUT]), 0);

    cuda.ok("cuStreamBeginCapture_v2", &[a, THREAD_LOCAL]);
    bench.follow(b, a);
    bench.advance(b, data);
    cuda.gives(904, "cuStreamEndCapture", &[a, OUT]);
}

#[test]
fn a_missing_edge_is_a_race() {
    let steps = |cuda: &Cuda| {
        let (bench, graph) = (started(cuda), cuda.ok("cuGraphCreate", &[OUT, 0]));
        for _ in 0..2 {
            add_advance(cuda, &bench, graph, &[]);
        }
        launch_twice(cuda, graph, 0);
    };
    under_exec_exits(1, "", steps, |report| {
        assert_eq!(messages(&report), ["`advance` and `advance` race on `data`"]);
        assert_eq!(report["findings"][0]["launches"], 2);
        assert_mentions(&report["findings"][0]["help"].to_string(), &["add a dependency"]);
    });
}

#[test]
fn a_clone_can_update_an_executable_until_its_edges_differ() {
    let steps = |cuda: &Cuda| {
        let (bench, graph) = (started(cuda), cuda.ok("cuGraphCreate", &[OUT, 0]));
        add_advance(cuda, &bench, graph, &[]);
        let clone = cuda.ok("cuGraphClone", &[OUT, graph]);
        let executable = cuda.ok("cuGraphInstantiateWithFlags", &[OUT, graph, 0]);
        cuda.same(cuda.ok("cuGraphExecUpdate", &[executable, clone, 0, OUT]), 0);
        add_advance(cuda, &bench, clone, &[]);
        cuda.same(cuda.gives(910, "cuGraphExecUpdate", &[executable, clone, 0, OUT]), 2);
        cuda.ok("cuGraphLaunch", &[executable, 0]);
    };
    under_exec("", steps, |report| assert_eq!(report["launches"], 1));
}

#[test]
fn scratch_memory_goes_with_the_last_graph_that_uses_it() {
    let steps = |cuda: &Cuda| {
        let stream = started(cuda).streams[0];
        let free_bytes = || cuda.ok("cuMemGetInfo_v2", &[OUT, at_mut(&mut 0u64)]);
        let before = free_bytes();
        cuda.ok("cuStreamBeginCapture_v2", &[stream, THREAD_LOCAL]);
        let scratch = cuda.ok("cuMemAllocAsync", &[OUT, 1 << 20, stream]);
        cuda.ok("cuMemsetD8Async", &[scratch, 0, 4, stream]);
        cuda.ok("cuMemFreeAsync", &[scratch, stream]);
        launch_twice(cuda, cuda.ok("cuStreamEndCapture", &[stream, OUT]), stream);
        cuda.same(free_bytes(), before);
    };
    under_exec("", steps, |report| assert_eq!(report["unreleased"]["allocations"], 1));
}
