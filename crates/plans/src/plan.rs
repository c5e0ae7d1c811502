//! What a computation tells whoever runs it.

use crate::layout::Layout;
use warplab::internal::Call;
use warplab::{Buffer, Kernel, Module, Result};

pub const FLOAT_BYTES: u64 = size_of::<f32>() as u64;
/// Threads in a block of a 1D launch.
pub const DEFAULT_BLOCK: u32 = 256;

pub trait Computation {
    /// Chooses the launch and checks it, before any memory is taken.
    fn plan(&self, kernels: &Module) -> Result<Plan>;

    /// `kernel` is the plan's, and `buffers` are its inputs, then its outputs.
    fn calls(&self, kernel: &Kernel, plan: &Plan, buffers: &[Buffer<f32>]) -> Result<Vec<Call>>;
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

/// The traffic of touching each of `elements` floats this many times.
pub fn bytes_moved(elements: u64, touches: u64) -> u64 {
    elements.saturating_mul(touches).saturating_mul(FLOAT_BYTES)
}
