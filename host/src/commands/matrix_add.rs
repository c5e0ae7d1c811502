//! `warplab matrix-add`: the sum of two matrices that lie in memory the same way.

use super::add;
use super::launch::{self, LaunchReport, ResultShape, Wanted};
use crate::failure::Failure;
use crate::options::Global;
use crate::parse;
use crate::workload::{Input, Reference, Workload};
use warplab_arrays::Order;
use warplab_grid::{Dim3, Extent, Major, grouped};
use warplab_plans::Plan;
use warplab_plans::matrix_add::{DEFAULT_BLOCK, MatrixAdd, Variant};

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

impl Workload for MatrixAdd {
    fn reference<'a>(&'a self, _: &Plan, inputs: &'a [Input]) -> Result<Reference<'a>, Failure> {
        Ok(add::reference(inputs))
    }
}
