//! `warplab volume`

use super::launch::{self, LaunchReport, Request, ResultShape};
use super::operands::{Operands, Wanted};
use crate::cli::Global;
use crate::failure::Failure;
use crate::parse;
use crate::workload::volume::{DEFAULT_BLOCK, Volume};
use warplab_arrays::Order;
use warplab_grid::{Dim3, Extent};

#[derive(clap::Args)]
pub struct Args {
    /// Size of the built-in data: WIDTHxHEIGHTxDEPTH
    #[arg(long, default_value = "100x70x33", value_parser = parse::extent, conflicts_with = "input")]
    size: Extent,
    /// Threads in a block: XxYxZ
    #[arg(long, default_value_t = DEFAULT_BLOCK, value_parser = parse::dim3)]
    block: Dim3,
    #[command(flatten)]
    options: launch::Options,
}

pub fn run(args: &Args, global: &Global) -> Result<LaunchReport, Failure> {
    let operands = Operands::gather(
        &args.options.input,
        args.size,
        Wanted { count: 1, rank: 3, order: Order::C },
    )?;
    let size = operands.size;
    let task = format!("add x + 10y + 100z to a volume of {}x{}x{}", size.x, size.y, size.z);
    let workload = &Volume { size, block: args.block };
    launch::run(
        Request { task, workload, operands, result: ResultShape::LikeInput },
        &args.options,
        global,
    )
}
