//! `sum[i] = a[i] + b[i]`.

use crate::layout::{Layout, Planner, QUAD};
use crate::plan::{Computation, Plan, bytes_moved};
use warplab::internal::Call;
use warplab::{Buffer, Kernel, Module, Result};
use warplab_grid::Dim3;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Variant {
    /// One element a thread, with a guard
    Simple,
    /// 16 bytes a thread
    Tuned,
}

#[derive(Clone, Copy)]
pub struct Add {
    pub variant: Variant,
    pub n: u64,
    pub block: u32,
}

impl Computation for Add {
    fn plan(&self, kernels: &Module) -> Result<Plan> {
        let kernel = match self.variant {
            Variant::Simple => "add_simple",
            Variant::Tuned => "add_tuned",
        };
        let planner = Planner::new(kernels, kernel, Dim3::line(self.block))?;
        let layout = match self.variant {
            Variant::Simple => planner.each_index_1d(self.n, None),
            Variant::Tuned => planner.each_group(self.n, QUAD),
        }?;
        Ok(plan(kernel, layout, self.n))
    }

    fn calls(&self, kernel: &Kernel, plan: &Plan, buffers: &[Buffer<f32>]) -> Result<Vec<Call>> {
        let (a, b, sum) = (&buffers[0], &buffers[1], &buffers[2]);
        Ok(vec![kernel.call(plan.layout.launch, (a, b, sum, self.n))?])
    }
}

pub(crate) fn plan(kernel: &'static str, layout: Layout, elements: u64) -> Plan {
    let bytes_moved = bytes_moved(elements, 3);
    Plan {
        kernel,
        layout,
        elements,
        inputs: &["a", "b"],
        outputs: vec![("sum", elements)],
        bytes_moved,
    }
}
