//! `warplab scale`: `data[i] *= factor`.
//!
//! `crates/plans` chooses the grid and passes the arguments. `workload/job.rs` uploads the data,
//! runs those calls and checks the result. `examples/scale.rs` does the same in plain cust.

use super::launch::{self, LaunchReport, Wanted};
use crate::failure::Failure;
use crate::options::Global;
use crate::parse;
use crate::workload::{Input, Reference, Workload};
use warplab_grid::{Extent, counted, grouped};
use warplab_plans::scale::{Scale, Variant};
use warplab_plans::{DEFAULT_BLOCK, Plan};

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

impl Workload for Scale {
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
