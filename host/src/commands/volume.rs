//! `warplab volume`: `data[z][y][x] += x + 10y + 100z`.

use super::launch::{self, LaunchReport, ResultShape, Wanted};
use crate::failure::Failure;
use crate::options::Global;
use crate::parse;
use crate::workload::{Input, Reference, Workload};
use warplab_arrays::Order;
use warplab_grid::{Dim3, Extent};
use warplab_plans::Plan;
use warplab_plans::volume::{DEFAULT_BLOCK, Volume};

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
    let wanted = Wanted { count: 1, rank: 3, order: Order::C, result: ResultShape::LikeInput };
    let started = launch::start(&args.options, args.size, wanted, global)?;
    let size = started.operands.size;
    let task = format!("add x + 10y + 100z to a volume of {}x{}x{}", size.x, size.y, size.z);
    started.run(task, &Volume { size, block: args.block })
}

impl Workload for Volume {
    fn reference<'a>(&'a self, _: &Plan, inputs: &'a [Input]) -> Result<Reference<'a>, Failure> {
        let (width, height) = (self.size.x as usize, self.size.y as usize);
        Ok(Reference::by_stretch(move |first, values| {
            inputs[0].read(first, values)?;
            for (i, value) in (first..).zip(values) {
                let (x, y, z) = (i % width, i / width % height, i / width / height);
                *value += (x + 10 * y + 100 * z) as f32;
            }
            Ok(())
        }))
    }
}
