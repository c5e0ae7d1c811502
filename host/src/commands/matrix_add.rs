//! `warplab matrix-add`

use super::launch::{self, LaunchReport, Request, ResultShape};
use super::operands::{Operands, Wanted};
use crate::cli::Global;
use crate::failure::Failure;
use crate::parse;
use crate::workload::matrix_add::{DEFAULT_BLOCK, MatrixAdd, Variant};
use warplab_arrays::Order;
use warplab_grid::{Dim3, Extent, Major, grouped};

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
    let operands =
        Operands::gather(&args.options.input, size, Wanted { count: 2, rank: 2, order })?;
    let size = operands.size;
    let task = format!(
        "add two {order_name} matrices, {} wide and {} high",
        grouped(size.x),
        grouped(size.y)
    );
    let workload = &MatrixAdd { variant, size, major, block };
    launch::run(
        Request { task, workload, operands, result: ResultShape::LikeInput },
        &args.options,
        global,
    )
}
