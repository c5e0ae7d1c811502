//! `warplab scale`: `data[i] *= factor`.
//!
//! `plan` below chooses the grid, and `calls` passes the arguments. `workload/job.rs` uploads the
//! data, runs those calls and checks the result. `examples/scale.rs` does the same in plain cust.

use super::launch::{self, LaunchReport, Wanted};
use crate::failure::Failure;
use crate::options::Global;
use crate::parse;
use crate::workload::{
    DEFAULT_BLOCK, Input, Plan, Planner, QUAD, Reference, Workload, bytes_moved,
};
use warplab::internal::Call;
use warplab::{Buffer, Kernel, Module};
use warplab_grid::{Dim3, Extent, counted, grouped};

/// The CPU repeats every pass to check the result, and two of the variants launch once a pass.
const MOST_PASSES: u32 = 100_000;

#[derive(clap::Args)]
pub struct Args {
    /// Elements of built-in data
    #[arg(long, default_value = "1000000", value_parser = parse::count, conflicts_with = "input")]
    n: u64,
    /// What to multiply by
    #[arg(long, default_value = "2", value_parser = parse::factor, allow_hyphen_values = true)]
    factor: f32,
    /// Threads in a block
    #[arg(long, default_value_t = DEFAULT_BLOCK, value_parser = parse::count_u32)]
    block: u32,
    /// Blocks in the grid [default: worked out for the variant]
    #[arg(long, value_parser = parse::count_u32)]
    grid: Option<u32>,
    /// Which kernel
    #[arg(long, value_enum, default_value = "tuned")]
    variant: Variant,
    /// Multiply this many times: in one launch with grid-stride, else in one launch each
    #[arg(long, default_value = "1", value_parser = passes)]
    passes: u32,
    #[command(flatten)]
    options: launch::Options,
}

pub fn run(args: &Args, global: &Global) -> Result<LaunchReport, Failure> {
    let Args { n, factor, block, grid, variant, passes, .. } = *args;
    let started = launch::start(&args.options, Extent::line(n), Wanted::vectors(1), global)?;
    let n = started.operands.len();
    let times =
        if passes > 1 { format!(", {} times over", grouped(passes)) } else { String::new() };
    let task = format!("multiply {} by {factor:?}{times}", counted(n, "element"));
    started.run(task, &Scale { variant, n, factor, passes, block, grid })
}

pub fn passes(text: &str) -> Result<u32, String> {
    match parse::count_u32(text)? {
        passes @ 1..=MOST_PASSES => Ok(passes),
        _ => Err(format!("give from 1 to {} passes", grouped(MOST_PASSES))),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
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

impl Workload for Scale {
    fn plan(&self, kernels: &Module) -> Result<Plan, Failure> {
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

    fn calls(
        &self,
        kernel: &Kernel,
        plan: &Plan,
        buffers: &[Buffer<f32>],
    ) -> warplab::Result<Vec<Call>> {
        let Self { factor, n, passes, .. } = *self;
        let (launch, data) = (plan.layout.launch, &buffers[0]);
        Ok(match self.variant {
            Variant::GridStride => vec![kernel.call(launch, (data, factor, n, passes))?],
            Variant::Simple | Variant::Tuned => {
                vec![kernel.call(launch, (data, factor, n))?; passes as usize]
            }
        })
    }

    fn reference<'a>(&'a self, _: &Plan, inputs: &'a [Input]) -> Result<Reference<'a>, Failure> {
        Ok(Reference::by_stretch(|first, values| {
            inputs[0].read(first, values)?;
            for _ in 0..self.passes {
                values.iter_mut().for_each(|value| *value *= self.factor);
            }
            Ok(())
        }))
    }
}
