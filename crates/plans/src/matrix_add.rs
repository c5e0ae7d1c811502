//! The sum of two matrices that lie in memory the same way.

use crate::add::{self, Add};
use crate::layout::Planner;
use crate::plan::{Computation, Plan};
use crate::refusals::{check_block, element_count, flat_block};
use warplab::internal::Call;
use warplab::{Buffer, Kernel, Module, Result};
use warplab_grid::{Dim3, Extent, KernelNeeds, Major};

pub const DEFAULT_BLOCK: Dim3 = Dim3::new(16, 16, 1);

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Variant {
    /// One element a thread, on a 2D grid
    Simple,
    /// The matrix as one vector, 16 bytes a thread: rows of odd width would break the alignment
    Tuned,
}

#[derive(Clone, Copy)]
pub struct MatrixAdd {
    pub variant: Variant,
    pub size: Extent,
    pub major: Major,
    pub block: Dim3,
}

impl MatrixAdd {
    fn as_vector(&self) -> Result<Add> {
        let block = u32::try_from(self.block.count()).unwrap_or(u32::MAX);
        Ok(Add { variant: add::Variant::Tuned, n: element_count(self.size)?, block })
    }
}

impl Computation for MatrixAdd {
    fn plan(&self, kernels: &Module) -> Result<Plan> {
        flat_block(self.block)?;
        // The tuned variant flattens the block, but a refusal must speak of the one that was given.
        check_block(kernels, self.block, KernelNeeds::default())?;
        let (kernel, threads) = match (self.variant, self.major) {
            (Variant::Tuned, _) => return self.as_vector()?.plan(kernels),
            (Variant::Simple, Major::Row) => ("matrix_add_row_major", self.size),
            (Variant::Simple, Major::Column) => {
                ("matrix_add_column_major", Extent::new(self.size.y, self.size.x, 1))
            }
        };
        let elements = element_count(self.size)?;
        Ok(add::plan(
            kernel,
            Planner::new(kernels, kernel, self.block)?.each_element(threads)?,
            elements,
        ))
    }

    fn calls(&self, kernel: &Kernel, plan: &Plan, buffers: &[Buffer<f32>]) -> Result<Vec<Call>> {
        let (launch, a, b, sum) = (plan.layout.launch, &buffers[0], &buffers[1], &buffers[2]);
        Ok(vec![match self.variant {
            Variant::Simple => kernel.call(launch, (a, b, sum, self.size.x, self.size.y))?,
            Variant::Tuned => kernel.call(launch, (a, b, sum, plan.elements))?,
        }])
    }
}
