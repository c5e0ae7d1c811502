//! `warplab transpose`

use super::launch::{self, LaunchReport, Request, ResultShape};
use super::operands::{Operands, Wanted};
use crate::cli::Global;
use crate::failure::Failure;
use crate::parse;
use crate::workload::transpose::{Transpose, Variant};
use warplab_arrays::Order;
use warplab_grid::{Dim3, Extent, grouped};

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
    let operands = Operands::gather(
        &args.options.input,
        args.size,
        Wanted { count: 1, rank: 2, order: Order::C },
    )?;
    let size = operands.size;
    let task = format!("transpose a matrix {} wide and {} high", grouped(size.x), grouped(size.y));
    let workload = &Transpose { variant: args.variant, size, block: args.block };
    launch::run(
        Request { task, workload, operands, result: ResultShape::Transposed },
        &args.options,
        global,
    )
}
