//! `data[i] *= factor`.

use crate::layout::{Planner, QUAD};
use crate::plan::{Computation, Plan, bytes_moved};
use warplab::internal::Call;
use warplab::{Buffer, Kernel, Module, Result};
use warplab_grid::Dim3;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Variant {
    /// One element a thread, with a guard
    Simple,
    /// A loop in each thread, on a grid that just fills the GPU
    GridStride,
    /// 16 bytes a thread
    Tuned,
}

#[derive(Clone, Copy)]
pub struct Scale {
    pub variant: Variant,
    pub n: u64,
    pub factor: f32,
    pub passes: u32,
    pub block: u32,
    pub grid: Option<u32>,
}

impl Computation for Scale {
    fn plan(&self, kernels: &Module) -> Result<Plan> {
        let kernel = match self.variant {
            Variant::Simple => "scale_simple",
            Variant::GridStride => "scale_grid_stride",
            Variant::Tuned => "scale_tuned",
        };
        let planner = Planner::new(kernels, kernel, Dim3::line(self.block))?;
        let layout = match (self.variant, self.grid) {
            (Variant::Simple, grid) => planner.each_index_1d(self.n, grid),
            (Variant::GridStride, Some(grid)) => planner.given(self.n, 1, grid),
            (Variant::GridStride, None) => planner.filling_device(self.n, 1),
            (Variant::Tuned, Some(grid)) => planner.given(self.n, QUAD, grid),
            (Variant::Tuned, None) => planner.each_group(self.n, QUAD),
        }?;
        let bytes_moved = bytes_moved(self.n, 2 * u64::from(self.passes));
        Ok(Plan {
            kernel,
            layout,
            elements: self.n,
            inputs: &["data"],
            outputs: Vec::new(),
            bytes_moved,
        })
    }

    fn calls(&self, kernel: &Kernel, plan: &Plan, buffers: &[Buffer<f32>]) -> Result<Vec<Call>> {
        let Self { factor, n, passes, .. } = *self;
        let (launch, data) = (plan.layout.launch, &buffers[0]);
        Ok(match self.variant {
            Variant::GridStride => vec![kernel.call(launch, (data, factor, n, passes))?],
            Variant::Simple | Variant::Tuned => {
                vec![kernel.call(launch, (data, factor, n))?; passes as usize]
            }
        })
    }
}
