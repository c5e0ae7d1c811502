//! Graphs of kernel nodes. The server knows nothing of them, and sees their launches one by one.
//!
//! A node can depend only on earlier ones, so the order in which they were added suits any edges.

use crate::entry::{Entry, entries};
use crate::launch::{Arguments, Prepared};
use crate::pointer::{Host, In, Out};
use crate::protocol::{Answer, Handle, Refusal, Request::*, Shape};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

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

/// Handles only grow, so these are in the order of their making.
type Nodes = BTreeMap<Handle, Arc<Prepared>>;

struct Table(Mutex<BTreeMap<Handle, Nodes>>);

static GRAPHS: Table = Table(Mutex::new(BTreeMap::new()));
static EXECUTABLES: Table = Table(Mutex::new(BTreeMap::new()));

entries! { call;
    cuGraphCreate(graph: Out<Handle>, flags: u32) => match flags {
        0 => graph.set(|| Ok(GRAPHS.add(Nodes::new()))),
        _ => Err(Refusal::invalid("the flags must be 0")),
    };
    cuGraphAddKernelNode(node: Out<Handle>, graph: Handle, before: In<Handle>, count: usize, kernel: In<KernelNode>) => {
        node.set(|| add_node(call, graph, (0..count).map(|index| before.at(index).get()), kernel.get()?))
    };
    // The flags are about memory nodes, priorities and launches from the device.
    cuGraphInstantiateWithFlags(executable: Out<Handle>, graph: Handle, _flags: u64) => {
        executable.set(|| Ok(EXECUTABLES.add(GRAPHS.copy_of(graph)?)))
    };
    cuGraphLaunch | cuGraphLaunch_ptsz(executable: Handle, stream: Handle) => {
        call.tell(Stream { stream })?;
        EXECUTABLES.copy_of(executable)?.into_values().try_for_each(|node| node.launch(call, stream))
    };
    cuGraphDestroy(graph: Handle) => GRAPHS.remove(graph);
    cuGraphExecDestroy(executable: Handle) => EXECUTABLES.remove(executable);
}

fn add_node(
    call: &Entry,
    graph: Handle,
    before: impl Iterator<Item = Answer<Handle>>,
    KernelNode { function, grid, block, shared, each, extra }: KernelNode,
) -> Answer<Handle> {
    let shape = Shape { grid, block, shared, cooperative: false };
    let launch = Prepared::new(call, function, shape, Arguments { each, extra })?;
    let mut graphs = GRAPHS.lock();
    let nodes = graphs.get_mut(&graph).ok_or_else(no_such_graph)?;
    for earlier in before {
        if !nodes.contains_key(&earlier?) {
            return Err(Refusal::invalid("a dependency is not a node of this graph"));
        }
    }
    let node = new_handle();
    nodes.insert(node, launch.into());
    Ok(node)
}

impl Table {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<Handle, Nodes>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, nodes: Nodes) -> Handle {
        let handle = new_handle();
        self.lock().insert(handle, nodes);
        handle
    }

    fn copy_of(&self, handle: Handle) -> Answer<Nodes> {
        self.lock().get(&handle).cloned().ok_or_else(no_such_graph)
    }

    fn remove(&self, handle: Handle) -> Answer<()> {
        self.lock().remove(&handle).map(drop).ok_or_else(no_such_graph)
    }
}

fn new_handle() -> Handle {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

fn no_such_graph() -> Refusal {
    Refusal::invalid("there is no such graph")
}
