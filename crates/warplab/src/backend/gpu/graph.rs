//! CUDA graphs: launches that the driver prepares once and then starts with one call.
//!
//! cust can build a graph but not run one, so this calls the driver itself. All of it belongs inside
//! `checked`, which sees a failure.

use crate::backend::Request;
use cust::error::{CudaError, CudaResult};
use cust::function::Function;
use cust::stream::Stream;
use cust::sys::{self, CUDA_KERNEL_NODE_PARAMS, CUgraph, CUgraphExec, CUresult};
use std::ffi::c_void;
use std::ptr::null_mut;

/// A node costs more to build than to launch, so a longer run of launches replays one graph.
const MOST_NODES: usize = 1000;

/// Launches that run one after another.
pub struct Graphs {
    /// Each with the number of times that it runs.
    graphs: Vec<(Executable, usize)>,
}

struct Template(CUgraph);
struct Executable(CUgraphExec);

impl Graphs {
    /// The kernels' modules and buffers must outlive it.
    pub fn new<'m>(
        requests: &[&Request],
        function_of: impl Fn(&Request) -> CudaResult<Function<'m>>,
    ) -> CudaResult<Self> {
        let parts: Vec<_> = requests.chunks(MOST_NODES).collect();
        let graphs = parts
            .chunk_by(|a, b| a == b)
            .map(|same| Ok((chain(same[0], &function_of)?, same.len())));
        Ok(Self { graphs: graphs.collect::<CudaResult<_>>()? })
    }

    pub fn launch(&self, stream: &Stream) -> CudaResult<()> {
        for (graph, times) in &self.graphs {
            for _ in 0..*times {
                // SAFETY: both handles are live. A kernel can harm device memory alone.
                succeeded(unsafe { sys::cuGraphLaunch(graph.0, stream.as_inner()) })?;
            }
        }
        Ok(())
    }
}

/// A graph in which each launch waits for the one before.
fn chain<'m>(
    requests: &[&Request],
    function_of: impl Fn(&Request) -> CudaResult<Function<'m>>,
) -> CudaResult<Executable> {
    let mut graph = null_mut();
    // SAFETY: the driver writes one handle.
    succeeded(unsafe { sys::cuGraphCreate(&mut graph, 0) })?;
    let template = Template(graph);
    let mut last = None;
    for request in requests {
        let Request { launch, args, .. } = request;
        let mut pointers: Vec<*mut c_void> =
            args.iter().map(|arg| arg.as_ptr().cast_mut().cast()).collect();
        let kernel = CUDA_KERNEL_NODE_PARAMS {
            func: function_of(request)?.to_raw(),
            gridDimX: launch.grid.x,
            gridDimY: launch.grid.y,
            gridDimZ: launch.grid.z,
            blockDimX: launch.block.x,
            blockDimY: launch.block.y,
            blockDimZ: launch.block.z,
            sharedMemBytes: launch.shared_bytes,
            kernelParams: pointers.as_mut_ptr(),
            extra: null_mut(),
        };
        let (mut node, before) = (null_mut(), last.as_slice());
        let first = before.first().map_or(std::ptr::null(), std::ptr::from_ref);
        // SAFETY: a `Request` has one argument of the right width for each parameter, which the
        // driver copies now. The earlier node is of this graph.
        succeeded(unsafe {
            sys::cuGraphAddKernelNode(&mut node, template.0, first, before.len(), &kernel)
        })?;
        last = Some(node);
    }
    let mut executable = null_mut();
    // SAFETY: the driver writes one handle, which does not need the template.
    succeeded(unsafe { sys::cuGraphInstantiateWithFlags(&mut executable, template.0, 0) })?;
    Ok(Executable(executable))
}

fn succeeded(result: CUresult) -> CudaResult<()> {
    if result == CUresult::CUDA_SUCCESS { Ok(()) } else { Err(CudaError::UnknownError) }
}

impl Drop for Template {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and ours alone.
        unsafe { sys::cuGraphDestroy(self.0) };
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and ours alone. The driver lets a launch in flight finish.
        unsafe { sys::cuGraphExecDestroy(self.0) };
    }
}
