//! How each built-in kernel is launched: its grid, its buffers and its arguments. The command line
//! and the playground both follow these plans.
#![forbid(unsafe_code)]

pub mod add;
mod layout;
pub mod matrix_add;
pub mod reduce;
pub mod scale;
pub mod transpose;
pub mod volume;

pub use layout::{GridRule, Layout};

use layout::{Planner, QUAD};
use warplab::internal::Call;
use warplab::{Buffer, Error, ErrorKind, Kernel, Module, Result};
use warplab_grid::{Dim3, Extent, KernelNeeds};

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

pub fn element_count(size: Extent) -> Result<u64> {
    size.count().ok_or_else(|| {
        Error::new(
            ErrorKind::BadInput,
            format!("{size} is more than 2^64 elements. Choose a smaller size"),
        )
    })
}

/// A 2D kernel ignores z, so a deeper block would do each element several times over.
fn flat_block(block: Dim3) -> Result<()> {
    if block.z > 1 {
        let flat = Dim3 { z: 1, ..block };
        return Err(illegal(format!(
            "a matrix takes a 2D block, and {block} has a z of {}. Use --block {flat}",
            block.z
        )));
    }
    Ok(())
}

/// The traffic of touching each of `elements` floats this many times.
fn bytes_moved(elements: u64, touches: u64) -> u64 {
    elements.saturating_mul(touches).saturating_mul(FLOAT_BYTES)
}

fn check_block(kernels: &Module, block: Dim3, needs: KernelNeeds) -> Result<()> {
    let limits = kernels.device().info().limits;
    limits.check_block(block, 0, &needs).map_err(|error| illegal(error.to_string()))
}

fn illegal(message: String) -> Error {
    Error::new(ErrorKind::IllegalLaunch, message)
}
