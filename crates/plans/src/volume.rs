//! `data[z][y][x] += x + 10y + 100z`.

use crate::layout::Planner;
use crate::plan::{Computation, Plan, bytes_moved};
use crate::refusals::element_count;
use warplab::internal::Call;
use warplab::{Buffer, Kernel, Module, Result};
use warplab_grid::{Dim3, Extent};

pub const DEFAULT_BLOCK: Dim3 = Dim3::new(32, 4, 2);

#[derive(Clone, Copy)]
pub struct Volume {
    pub size: Extent,
    pub block: Dim3,
}

impl Computation for Volume {
    fn plan(&self, kernels: &Module) -> Result<Plan> {
        let (kernel, elements) = ("volume_ramp", element_count(self.size)?);
        let layout = Planner::new(kernels, kernel, self.block)?.each_element(self.size)?;
        let bytes_moved = bytes_moved(elements, 2);
        Ok(Plan { kernel, layout, elements, inputs: &["data"], outputs: Vec::new(), bytes_moved })
    }

    fn calls(&self, kernel: &Kernel, plan: &Plan, buffers: &[Buffer<f32>]) -> Result<Vec<Call>> {
        let Extent { x, y, z } = self.size;
        Ok(vec![kernel.call(plan.layout.launch, (&buffers[0], x, y, z))?])
    }
}
