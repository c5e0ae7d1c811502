//! `warplab transpose`: `output[x][y] = input[y][x]`.

use super::launch::{self, LaunchReport, ResultShape, Wanted};
use crate::failure::Failure;
use crate::options::Global;
use crate::parse;
use crate::workload::{Input, Reference, Workload};
use warplab_arrays::Order;
use warplab_grid::{Dim3, Extent, grouped};
use warplab_plans::Plan;
use warplab_plans::transpose::{Transpose, Variant};

#[derive(clap::Args)]
pub struct Args {
    /// Size of the built-in data: WIDTHxHEIGHT
    #[arg(long, default_value = "1000x777", value_parser = parse::extent, conflicts_with = "input")]
    size: Extent,
    /// Threads in a block: XxY [default: 32x8, and 64x8 for tuned]
    #[arg(long, value_parser = parse::dim3)]
    block: Option<Dim3>,
    /// Which kernel
    #[arg(long, value_enum, default_value = "tuned")]
    variant: Variant,
    #[command(flatten)]
    options: launch::Options,
}

pub fn run(args: &Args, global: &Global) -> Result<LaunchReport, Failure> {
    let wanted = Wanted { count: 1, rank: 2, order: Order::C, result: ResultShape::Transposed };
    let started = launch::start(&args.options, args.size, wanted, global)?;
    let size = started.operands.size;
    let task = format!("transpose a matrix {} wide and {} high", grouped(size.x), grouped(size.y));
    started.run(task, &Transpose { variant: args.variant, size, block: args.block })
}

impl Workload for Transpose {
    fn reference<'a>(&'a self, plan: &Plan, inputs: &'a [Input]) -> Result<Reference<'a>, Failure> {
        let input = inputs[0].whole(plan.elements)?;
        Ok(Reference::by_stretch(move |first, values| {
            warplab_arrays::transposed(&input, &[self.size.y, self.size.x], first, values);
            Ok(())
        }))
    }

    fn reference_needs_whole_inputs(&self) -> bool {
        true
    }
}
