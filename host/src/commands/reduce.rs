//! `warplab reduce`: the sum of a vector, in rounds: each launch leaves one sum a block, until one is left.

use super::launch::{self, LaunchReport, ResultShape, Wanted};
use crate::failure::Failure;
use crate::options::Global;
use crate::parse;
use crate::workload::{Input, Reference, Workload, samples};
use rayon::prelude::*;
use warplab_grid::{Extent, counted};
use warplab_plans::reduce::{Reduce, Variant};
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
    #[arg(long, value_enum, default_value = "shuffle")]
    variant: Variant,
    #[command(flatten)]
    options: launch::Options,
}

pub fn run(args: &Args, global: &Global) -> Result<LaunchReport, Failure> {
    let wanted = Wanted { result: ResultShape::Sum, ..Wanted::vectors(1) };
    let started = launch::start(&args.options, Extent::line(args.n), wanted, global)?;
    let n = started.operands.len();
    let task = format!("sum {}", counted(n, "element"));
    started.run(task, &Reduce { variant: args.variant, n, block: args.block })
}

impl Workload for Reduce {
    fn reference<'a>(&'a self, plan: &Plan, inputs: &'a [Input]) -> Result<Reference<'a>, Failure> {
        sum_within(self.n as usize, |first, values| inputs[0].read(first, values), self.depth(plan))
    }

    fn sampler(&self) -> samples::Sampler {
        samples::small_whole_number
    }
}

/// The sum in f64, and how far `depth` roundings to f32 can move it. The error follows the sizes
/// of the terms and not of their sum, which may cancel to nothing.
fn sum_within(
    len: usize,
    read: impl Fn(usize, &mut [f32]) -> Result<(), Failure> + Sync,
    depth: u64,
) -> Result<Reference<'static>, Failure> {
    const CHUNK: usize = 1 << 16;
    const EXACT_UP_TO: f64 = (1 << f32::MANTISSA_DIGITS) as f64;
    const ROUNDING: f64 = 1.0 / EXACT_UP_TO;

    let add = |a: (f64, f64, bool), b: (f64, f64, bool)| (a.0 + b.0, a.1 + b.1, a.2 && b.2);
    let term =
        |&value: &f32| (f64::from(value), f64::from(value.abs()), value as i32 as f32 == value);
    let nothing = (0.0, 0.0, true);
    let part = |values: &mut Vec<f32>, first: usize| {
        values.resize(CHUNK.min(len - first), 0.0);
        read(first, values).map(|()| values.iter().map(term).fold(nothing, add))
    };
    let firsts = (0..len).into_par_iter().step_by(CHUNK);
    let parts: Vec<_> = firsts.map_init(Vec::new, part).collect::<Result<_, _>>()?;
    let (expected, magnitude, all_whole) = parts.into_iter().fold(nothing, add);

    let is_exact = !magnitude.is_finite() || (all_whole && magnitude <= EXACT_UP_TO);
    let tolerance = if is_exact { 0.0 } else { (depth as f64 * ROUNDING).exp_m1() * magnitude };
    let may_overflow = magnitude.is_finite() && magnitude > f32::MAX.into();
    Ok(Reference::Near { expected, tolerance, may_overflow })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(values: &[f32], sum: f32) -> bool {
        let read = |first: usize, stretch: &mut [f32]| {
            stretch.copy_from_slice(&values[first..][..stretch.len()]);
            Ok(())
        };
        sum_within(values.len(), read, 24).unwrap().check(&[sum]).unwrap().wrong == 0
    }

    #[test]
    fn a_small_sum_of_whole_numbers_must_be_exact() {
        assert!(accepts(&[7.0; 1000], 7000.0));
        assert!(!accepts(&[7.0; 1000], 7000f32.next_up()));
    }

    #[test]
    fn a_sum_that_cancels_is_judged_by_its_terms() {
        assert!(accepts(&[1e8, 1.5, -1e8], 0.0));
        assert!(!accepts(&[1e8, 1.5, -1e8], 1000.0));
    }

    #[test]
    fn a_running_f32_total_that_sticks_at_two_to_the_24_is_wrong() {
        let values = [16_777_216.0].into_iter().chain([1.0; 1001]).collect::<Vec<f32>>();
        assert!(accepts(&values, 16_778_216.0));
        assert!(!accepts(&values, values.iter().sum()));
    }

    #[test]
    fn an_infinite_term_needs_an_infinite_sum() {
        assert!(accepts(&[1.0, f32::INFINITY], f32::INFINITY));
        assert!(!accepts(&[1.0, f32::INFINITY], 1.0));
    }
}
