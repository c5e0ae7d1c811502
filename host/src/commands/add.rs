//! `warplab add`: `sum[i] = a[i] + b[i]`.

use super::launch::{self, LaunchReport, Wanted};
use crate::failure::Failure;
use crate::options::Global;
use crate::parse;
use crate::workload::{Input, Reference, Workload};
use warplab_grid::{Extent, counted};
use warplab_plans::add::{Add, Variant};
use warplab_plans::{DEFAULT_BLOCK, Plan};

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

impl Workload for Add {
    fn reference<'a>(&'a self, _: &Plan, inputs: &'a [Input]) -> Result<Reference<'a>, Failure> {
        Ok(reference(inputs))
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
