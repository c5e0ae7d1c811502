//! `data[z][y][x] += x + 10y + 100z`.

use super::layout::Planner;
use super::{Plan, Reference, Workload, bytes_moved, element_count};
use crate::failure::Failure;
use warplab::internal::Call;
use warplab::{Buffer, Kernel, Module};
use warplab_grid::{Dim3, Extent};

pub const DEFAULT_BLOCK: Dim3 = Dim3::new(32, 4, 2);

#[derive(Clone, Copy)]
pub struct Volume {
    pub size: Extent,
    pub block: Dim3,
}

impl Workload for Volume {
    fn plan(&self, kernels: &Module) -> Result<Plan, Failure> {
        let (kernel, elements) = ("volume_ramp", element_count(self.size)?);
        let layout = Planner::new(kernels, kernel, self.block)?.each_element(self.size)?;
        let bytes_moved = bytes_moved(elements, 2);
        Ok(Plan { kernel, layout, elements, inputs: &["data"], outputs: Vec::new(), bytes_moved })
    }

    fn calls(
        &self,
        kernel: &Kernel,
        plan: &Plan,
        buffers: &[Buffer<f32>],
    ) -> warplab::Result<Vec<Call>> {
        let Extent { x, y, z } = self.size;
        Ok(vec![kernel.call(plan.layout.launch, (&buffers[0], x, y, z))?])
    }

    fn reference<'a>(&'a self, _: &Plan, inputs: &'a [Vec<f32>]) -> Reference<'a> {
        let (data, width, height) =
            (inputs[0].as_slice(), self.size.x as usize, self.size.y as usize);
        Reference::exact(move |i| {
            let (x, y, z) = (i % width, i / width % height, i / width / height);
            data[i] + (x + 10 * y + 100 * z) as f32
        })
    }
}
