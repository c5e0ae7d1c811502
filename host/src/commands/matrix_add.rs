//! `warplab matrix-add`: the sum of two matrices that lie in memory the same way.

use super::add::{self, Add};
use super::launch::{self, LaunchReport, ResultShape, Wanted};
use crate::failure::Failure;
use crate::options::Global;
use crate::parse;
use crate::workload::{Input, Plan, Planner, Reference, Workload, element_count, flat_block};
use warplab::internal::Call;
use warplab::{Buffer, Kernel, Module};
use warplab_arrays::Order;
use warplab_grid::{Dim3, Extent, KernelNeeds, Major, grouped};

#[derive(clap::Args)]
pub struct Args {
    /// Size of the built-in data: WIDTHxHEIGHT
    #[arg(long, default_value = "1000x777", value_parser = parse::extent, conflicts_with = "input")]
    size: Extent,
    /// Threads in a block: XxY
    #[arg(long, default_value_t = DEFAULT_BLOCK, value_parser = parse::dim3)]
    block: Dim3,
    /// How the matrices lie in device memory; x follows the contiguous axis
    #[arg(long, default_value = "row", value_parser = parse::layout())]
    layout: Major,
    /// Which kernel
    #[arg(long, value_enum, default_value = "simple")]
    variant: Variant,
    #[command(flatten)]
    options: launch::Options,
}

pub fn run(args: &Args, global: &Global) -> Result<LaunchReport, Failure> {
    let Args { size, block, layout: major, variant, .. } = *args;
    let (order, order_name) = match major {
        Major::Row => (Order::C, "row-major"),
        Major::Column => (Order::Fortran, "column-major"),
    };
    let wanted = Wanted { count: 2, rank: 2, order, result: ResultShape::LikeInput };
    let started = launch::start(&args.options, size, wanted, global)?;
    let size = started.operands.size;
    let task = format!(
        "add two {order_name} matrices, {} wide and {} high",
        grouped(size.x),
        grouped(size.y)
    );
    started.run(task, &MatrixAdd { variant, size, major, block })
}

pub const DEFAULT_BLOCK: Dim3 = Dim3::new(16, 16, 1);

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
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
    fn as_vector(&self) -> Result<Add, Failure> {
        let block = u32::try_from(self.block.count()).unwrap_or(u32::MAX);
        Ok(Add { variant: add::Variant::Tuned, n: element_count(self.size)?, block })
    }
}

impl Workload for MatrixAdd {
    fn plan(&self, kernels: &Module) -> Result<Plan, Failure> {
        flat_block(self.block)?;
        // The tuned variant flattens the block, but a refusal must speak of the one that was given.
        kernels.device().info().limits.check_block(self.block, 0, &KernelNeeds::default())?;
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

    fn calls(
        &self,
        kernel: &Kernel,
        plan: &Plan,
        buffers: &[Buffer<f32>],
    ) -> warplab::Result<Vec<Call>> {
        let (launch, a, b, sum) = (plan.layout.launch, &buffers[0], &buffers[1], &buffers[2]);
        Ok(vec![match self.variant {
            Variant::Simple => kernel.call(launch, (a, b, sum, self.size.x, self.size.y))?,
            Variant::Tuned => kernel.call(launch, (a, b, sum, plan.elements))?,
        }])
    }

    fn reference<'a>(&'a self, _: &Plan, inputs: &'a [Input]) -> Result<Reference<'a>, Failure> {
        Ok(add::reference(inputs))
    }
}
