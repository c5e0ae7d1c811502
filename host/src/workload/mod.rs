//! What the built-in computations share. Each, in its command's file, says how to launch it and what
//! the answer is. A [`Job`] does the rest, the same way on any device.

mod input;
mod job;
mod layout;
mod outcome;
pub mod samples;
mod verify;

pub use input::Input;
pub use job::Job;
pub use layout::{GridRule, Layout, Planner, QUAD};
pub use outcome::{Outcome, Transfer};
pub use verify::{Reference, Verdict};

use crate::failure::Failure;
use warplab::internal::Call;
use warplab::{Buffer, Kernel, Module};
use warplab_grid::{Dim3, Extent};

pub const FLOAT_BYTES: u64 = size_of::<f32>() as u64;
/// Threads in a block of a 1D launch.
pub const DEFAULT_BLOCK: u32 = 256;

pub trait Workload {
    /// Chooses the launch and checks it, before any memory is taken.
    fn plan(&self, kernels: &Module) -> Result<Plan, Failure>;

    /// `kernel` is the plan's, and `buffers` are its inputs, then its outputs.
    fn calls(
        &self,
        kernel: &Kernel,
        plan: &Plan,
        buffers: &[Buffer<f32>],
    ) -> warplab::Result<Vec<Call>>;

    /// What the result must be, worked out on the CPU.
    fn reference<'a>(&'a self, plan: &Plan, inputs: &'a [Input]) -> Result<Reference<'a>, Failure>;

    /// Whether the reference calls [`Input::whole`], which takes host memory.
    fn reference_needs_whole_inputs(&self) -> bool {
        false
    }

    /// What makes the built-in data.
    fn sampler(&self) -> samples::Sampler {
        samples::fraction
    }
}

pub struct Plan {
    pub kernel: &'static str,
    /// The first launch, which does the bulk of the work.
    pub layout: Layout,
    /// The length of each input.
    pub elements: u64,
    pub inputs: &'static [&'static str],
    /// Names and lengths. The result is in the last; with none, it replaces the last input.
    pub outputs: Vec<(&'static str, u64)>,
    /// Read and written in global memory by all the launches together.
    pub bytes_moved: u64,
}

impl Plan {
    pub fn result_len(&self) -> u64 {
        self.outputs.last().map_or(self.elements, |&(_, len)| len)
    }
}

pub fn element_count(size: Extent) -> Result<u64, Failure> {
    size.count().ok_or_else(|| {
        Failure::Input(format!("{size} is more than 2^64 elements. Choose a smaller size"))
    })
}

/// A 2D kernel ignores z, so a deeper block would do each element several times over.
pub fn flat_block(block: Dim3) -> Result<(), Failure> {
    if block.z > 1 {
        let flat = Dim3 { z: 1, ..block };
        return Err(Failure::IllegalLaunch(format!(
            "a matrix takes a 2D block, and {block} has a z of {}. Use --block {flat}",
            block.z
        )));
    }
    Ok(())
}

/// The traffic of touching each of `elements` floats this many times.
pub fn bytes_moved(elements: u64, touches: u64) -> u64 {
    elements.saturating_mul(touches).saturating_mul(FLOAT_BYTES)
}
