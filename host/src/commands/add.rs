//! `warplab add`: `sum[i] = a[i] + b[i]`.

use super::launch::{self, LaunchReport, Wanted};
use crate::failure::Failure;
use crate::options::Global;
use crate::parse;
use crate::workload::{
    DEFAULT_BLOCK, Input, Layout, Plan, Planner, QUAD, Reference, Workload, bytes_moved,
};
use warplab::internal::Call;
use warplab::{Buffer, Kernel, Module};
use warplab_grid::{Dim3, Extent, counted};

#[derive(clap::Args)]
pub struct Args {
    /// Elements of built-in data
    #[arg(long, default_value = "1000000", value_parser = parse::count, conflicts_with = "input")]
    n: u64,
    /// Threads in a block
    #[arg(long, default_value_t = DEFAULT_BLOCK, value_parser = parse::count_u32)]
    block: u32,
    /// Which kernel
    #[arg(long, value_enum, default_value = "tuned")]
    variant: Variant,
    #[command(flatten)]
    options: launch::Options,
}

pub fn run(args: &Args, global: &Global) -> Result<LaunchReport, Failure> {
    let started = launch::start(&args.options, Extent::line(args.n), Wanted::vectors(2), global)?;
    let n = started.operands.len();
    let task = format!("add two vectors of {}", counted(n, "element"));
    started.run(task, &Add { variant: args.variant, n, block: args.block })
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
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

impl Workload for Add {
    fn plan(&self, kernels: &Module) -> Result<Plan, Failure> {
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

    fn calls(
        &self,
        kernel: &Kernel,
        plan: &Plan,
        buffers: &[Buffer<f32>],
    ) -> warplab::Result<Vec<Call>> {
        let (a, b, sum) = (&buffers[0], &buffers[1], &buffers[2]);
        Ok(vec![kernel.call(plan.layout.launch, (a, b, sum, self.n))?])
    }

    fn reference<'a>(&'a self, _: &Plan, inputs: &'a [Input]) -> Result<Reference<'a>, Failure> {
        Ok(reference(inputs))
    }
}

pub(super) fn plan(kernel: &'static str, layout: Layout, elements: u64) -> Plan {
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

pub(super) fn reference<'a>(inputs: &'a [Input]) -> Reference<'a> {
    Reference::by_stretch(|first, sums| {
        let mut b = vec![0.0; sums.len()];
        inputs[0].read(first, sums)?;
        inputs[1].read(first, &mut b)?;
        sums.iter_mut().zip(b).for_each(|(a, b)| *a += b);
        Ok(())
    })
}
