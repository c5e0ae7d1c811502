//! Graphs, built node by node, and their executable forms.

use crate::copy::fill_task;
use crate::entry::{Entry, entries, not_supported};
use crate::launch::Arguments;
use crate::pointer::{Host, In, Out};
use crate::protocol::{Address, Answer, Handle, Refusal, Request::*, Shape, Task, code};
use crate::rectangle::{Transfer, Volume, copy_task};
use crate::stream::host_task;

/// `CUDA_KERNEL_NODE_PARAMS_v1`
#[repr(C)]
#[derive(Clone, Copy)]
struct KernelNode {
    function: Handle,
    grid: [u32; 3],
    block: [u32; 3],
    shared: u32,
    each: *const Host,
    extra: *const Host,
}

/// The second version, which may name a library's kernel in place of a function.
#[repr(C)]
#[derive(Clone, Copy)]
struct KernelNode2 {
    node: KernelNode,
    kernel: Handle,
}

/// `CUDA_MEMSET_NODE_PARAMS`
#[repr(C)]
#[derive(Clone, Copy)]
struct FillNode {
    to: Address,
    pitch: u64,
    value: u32,
    element: u32,
    size: [u64; 2],
}

/// `CUDA_GRAPH_INSTANTIATE_PARAMS`
#[repr(C)]
#[derive(Clone, Copy)]
struct Instantiation {
    flags: u64,
    upload_stream: Handle,
    failed_node: Handle,
    result: u32,
}

/// `CUgraphExecUpdateResultInfo`
#[repr(C)]
#[derive(Clone, Copy)]
struct Update {
    result: u32,
    failed_nodes: [Handle; 2],
}

/// The three calls for a type of node: add one, change it, and change it in an executable graph.
macro_rules! nodes {
    ($($add:ident $set:ident $set_executable:ident: $parameters:ty => $task:expr;)*) => {$(
        entries! { call;
            $add(node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize, what: In<$parameters>) => {
                node.set(|| call.value(AddNode { graph, after: after.list(count)?, task: $task(call, what.get()?)? }))
            };
            $set(node: Handle, what: In<$parameters>) => {
                call.tell(SetNode { executable: 0, node, task: $task(call, what.get()?)? })
            };
            $set_executable(executable: Handle, node: Handle, what: In<$parameters>) => {
                call.tell(ExecutableFlags { executable })?;
                call.tell(SetNode { executable, node, task: $task(call, what.get()?)? })
            };
        }
    )*};
}

nodes! {
    cuGraphAddKernelNode cuGraphKernelNodeSetParams cuGraphExecKernelNodeSetParams: KernelNode => kernel;
    cuGraphAddKernelNode_v2 cuGraphKernelNodeSetParams_v2 cuGraphExecKernelNodeSetParams_v2: KernelNode2 => kernel_2;
    cuGraphAddMemcpyNode cuGraphMemcpyNodeSetParams cuGraphExecMemcpyNodeSetParams: Transfer<Volume, 3> => copy_task;
    cuGraphAddMemsetNode cuGraphMemsetNodeSetParams cuGraphExecMemsetNodeSetParams: FillNode => fill;
    cuGraphAddHostNode cuGraphHostNodeSetParams cuGraphExecHostNodeSetParams: [u64; 2] => host;
}

entries! { call;
    cuGraphCreate(graph: Out<Handle>, flags: u32) => graph.set(|| call.value(CreateGraph { flags }));
    cuGraphClone(clone: Out<Handle>, graph: Handle) => clone.set(|| call.value(CloneGraph { graph }));
    cuGraphDestroy(graph: Handle) => call.tell(DestroyGraph { graph });
    cuGraphAddEmptyNode(node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize) => {
        node.set(|| call.value(AddNode { graph, after: after.list(count)?, task: Task::Nothing {} }))
    };
    cuGraphNodeGetType(node: Handle, kind: Out<u32>) => kind.set(|| Ok(call.value(NodeType { node })? as u32));
    cuGraphGetNodes(graph: Handle, nodes: Out<Handle>, count: Out<usize>) => {
        hand_over(&call.ask(Nodes { graph, roots_only: false })?.values, [nodes], count)
    };
    cuGraphGetRootNodes(graph: Handle, nodes: Out<Handle>, count: Out<usize>) => {
        hand_over(&call.ask(Nodes { graph, roots_only: true })?.values, [nodes], count)
    };

    cuGraphGetEdges(graph: Handle, from: Out<Handle>, to: Out<Handle>, count: Out<usize>) => {
        hand_over(&call.ask(Edges { graph })?.values, [from, to], count)
    };
    cuGraphGetEdges_v2(graph: Handle, from: Out<Handle>, to: Out<Handle>, data: Out<u64>, count: Out<usize>) => {
        hand_over(&call.ask(Edges { graph })?.values, [from, to], count)?;
        (0..if from.is_null() { 0 } else { count.get()? }).for_each(|index| data.at(index).offer(0));
        Ok(())
    };
    cuGraphAddDependencies(graph: Handle, from: In<Handle>, to: In<Handle>, count: usize) => {
        call.tell(SetEdges { graph, edges: edges(from, to, None, count)?, present: true })
    };
    cuGraphAddDependencies_v2(graph: Handle, from: In<Handle>, to: In<Handle>, data: In<u64>, count: usize) => {
        call.tell(SetEdges { graph, edges: edges(from, to, Some(data), count)?, present: true })
    };
    cuGraphRemoveDependencies(graph: Handle, from: In<Handle>, to: In<Handle>, count: usize) => {
        call.tell(SetEdges { graph, edges: edges(from, to, None, count)?, present: false })
    };
    cuGraphRemoveDependencies_v2(graph: Handle, from: In<Handle>, to: In<Handle>, data: In<u64>, count: usize) => {
        call.tell(SetEdges { graph, edges: edges(from, to, Some(data), count)?, present: false })
    };

    cuGraphInstantiate | cuGraphInstantiate_v2(executable: Out<Handle>, graph: Handle) => {
        executable.set(|| call.value(Instantiate { graph, flags: 0 }))
    };
    cuGraphInstantiateWithFlags(executable: Out<Handle>, graph: Handle, flags: u64) => {
        executable.set(|| call.value(Instantiate { graph, flags }))
    };
    cuGraphInstantiateWithParams | cuGraphInstantiateWithParams_ptsz(
        executable: Out<Handle>, graph: Handle, how: Out<Instantiation>
    ) => {
        let asked = how.get()?;
        let made = executable.set(|| call.value(Instantiate { graph, flags: asked.flags }));
        how.offer(Instantiation { failed_node: 0, result: made.is_err().into(), ..asked });
        made
    };
    cuGraphExecUpdate(executable: Handle, graph: Handle, failed_node: Out<Handle>, result: Out<u32>) => {
        failed_node.offer(0);
        update(call, executable, graph, |found| result.offer(found))
    };
    cuGraphExecUpdate_v2(executable: Handle, graph: Handle, info: Out<Update>) => {
        update(call, executable, graph, |result| info.offer(Update { result, failed_nodes: [0; 2] }))
    };
    cuGraphExecGetFlags(executable: Handle, flags: Out<u64>) => flags.set(|| call.value(ExecutableFlags { executable }));
    cuGraphUpload | cuGraphUpload_ptsz(executable: Handle, stream: Handle) => {
        call.tell(ExecutableFlags { executable }).and_then(|()| call.tell(Stream { stream }))
    };
    cuGraphLaunch | cuGraphLaunch_ptsz(executable: Handle, stream: Handle) => call.tell(LaunchGraph { executable, stream });
    cuGraphExecDestroy(executable: Handle) => call.tell(DestroyExecutable { executable });
}

fn kernel(
    call: &Entry,
    KernelNode { function, grid, block, shared, each, extra }: KernelNode,
) -> Answer<Task> {
    Arguments { each, extra }.task(
        call,
        function,
        Shape { grid, block, shared, cooperative: false },
    )
}

fn kernel_2(call: &Entry, both: KernelNode2) -> Answer<Task> {
    let function = if both.node.function == 0 { both.kernel } else { both.node.function };
    kernel(call, KernelNode { function, ..both.node })
}

fn fill(_: &Entry, FillNode { to, pitch, value, element, size }: FillNode) -> Answer<Task> {
    match element {
        1 | 2 | 4 => Ok(fill_task(to, pitch, &value.to_le_bytes()[..element as usize], size)),
        _ => Err(Refusal::invalid("the element size must be 1, 2 or 4")),
    }
}

fn host(_: &Entry, [function, data]: [u64; 2]) -> Answer<Task> {
    host_task(function, data, None)
}

fn edges(
    from: In<Handle>,
    to: In<Handle>,
    data: Option<In<u64>>,
    count: usize,
) -> Answer<Vec<Handle>> {
    let kinds = data.and_then(|data| data.list(count).ok()).unwrap_or_default();
    if kinds.iter().any(|&kind| kind != 0) {
        return Err(not_supported("programmatic dependencies"));
    }
    Ok(from.list(count)?.into_iter().zip(to.list(count)?).flat_map(<[_; 2]>::from).collect())
}

/// Deals `values` out to the caller's lists, whose room is in `count`. With no list, only counts.
fn hand_over<const N: usize>(
    values: &[Handle],
    lists: [Out<Handle>; N],
    count: Out<usize>,
) -> Answer<()> {
    let rows = values.as_chunks::<N>().0;
    if lists[0].is_null() {
        return count.set(|| Ok(rows.len()));
    }
    let room = count.get()?;
    for index in 0..room {
        let row = rows.get(index).unwrap_or(&[0; N]);
        lists.iter().zip(row).for_each(|(list, &value)| list.at(index).offer(value));
    }
    count.set(|| Ok(room.min(rows.len())))
}

fn update(call: &Entry, executable: Handle, graph: Handle, report: impl Fn(u32)) -> Answer<()> {
    let result = call.value(UpdateExecutable { executable, graph })? as u32;
    report(result);
    match result {
        0 => Ok(()),
        _ => Err(Refusal::new(
            code::GRAPH_EXEC_UPDATE_FAILURE,
            "the two graphs differ in their nodes or edges",
        )),
    }
}
