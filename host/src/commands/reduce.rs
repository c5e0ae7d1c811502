//! `warplab reduce`: the sum of a vector, in rounds: each launch leaves one sum a block, until one is left.

use super::launch::{self, LaunchReport, ResultShape, Wanted};
use crate::failure::Failure;
use crate::options::Global;
use crate::parse;
use crate::workload::{
    DEFAULT_BLOCK, FLOAT_BYTES, Input, Layout, Plan, Planner, QUAD, Reference, Workload,
    bytes_moved, samples,
};
use rayon::prelude::*;
use warplab::internal::Call;
use warplab::{Buffer, Kernel, Module};
use warplab_grid::{Dim3, Extent, Launch, WARP_SIZE, counted};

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

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Variant {
    /// A tree in shared memory whose working threads are scattered
    Divergent,
    /// The same tree with the working threads side by side
    Sequential,
    /// A grid-stride loop, then warp shuffles
    Shuffle,
}

#[derive(Clone, Copy)]
pub struct Reduce {
    pub variant: Variant,
    pub n: u64,
    pub block: u32,
}

impl Reduce {
    fn kernel(&self) -> &'static str {
        match self.variant {
            Variant::Divergent => "reduce_divergent",
            Variant::Sequential => "reduce_sequential",
            Variant::Shuffle => "reduce_shuffle",
        }
    }

    fn check_block(&self) -> Result<(), Failure> {
        let block = self.block;
        match self.variant {
            Variant::Shuffle if !block.is_multiple_of(WARP_SIZE) => {
                Err(Failure::IllegalLaunch(format!(
                    "a shuffle needs all 32 lanes, and a block of {block} ends in a partial warp. \
                 Use --block {}, or --variant sequential",
                    block.next_multiple_of(WARP_SIZE)
                )))
            }
            _ if block == 1 => Err(Failure::IllegalLaunch(
                "a block of one thread adds nothing. Use --block 2 or more".into(),
            )),
            _ => Ok(()),
        }
    }

    /// The launch of each round.
    fn rounds(&self, kernels: &Module) -> Result<Vec<Layout>, Failure> {
        let mut planner = Planner::new(kernels, self.kernel(), Dim3::line(self.block))?;
        self.check_block()?;
        if self.variant != Variant::Shuffle {
            planner = planner.with_shared_bytes(self.block * FLOAT_BYTES as u32);
        }
        let mut rounds = Vec::new();
        let mut n = self.n;
        while rounds.is_empty() || n > 1 {
            let round = match self.variant {
                Variant::Shuffle if rounds.is_empty() => planner.filling_device(n, QUAD),
                Variant::Shuffle => planner.given(n, QUAD, 1),
                _ => planner.each_element(Extent::line(n)),
            }?;
            n = round.launch.grid.count();
            rounds.push(round);
        }
        Ok(rounds)
    }

    /// The most additions that any one element passes through.
    fn depth(&self, plan: &Plan) -> u64 {
        let tree = u64::from(self.block.next_power_of_two().ilog2());
        let mut n = self.n;
        let mut depth = 0;
        for &(_, blocks) in &plan.outputs {
            depth += match self.variant {
                // The loop; then at most 3 within two quads, 3 in the tail, and 5 in each of two warp sums.
                Variant::Shuffle => n.div_ceil(blocks * u64::from(self.block * QUAD)) + 16,
                _ => tree,
            };
            n = blocks;
        }
        depth
    }
}

impl Workload for Reduce {
    fn plan(&self, kernels: &Module) -> Result<Plan, Failure> {
        let rounds = self.rounds(kernels)?;
        let sums: Vec<u64> = rounds.iter().map(|round| round.launch.grid.count().max(1)).collect();
        // Every block's sum is written, and all but the last are read again.
        let floats_moved =
            if self.n == 0 { 0 } else { self.n.saturating_add(2 * sums.iter().sum::<u64>() - 1) };
        Ok(Plan {
            kernel: self.kernel(),
            layout: rounds[0],
            elements: self.n,
            inputs: &["values"],
            outputs: sums.into_iter().map(|len| ("sums", len)).collect(),
            bytes_moved: bytes_moved(floats_moved, 1),
        })
    }

    fn calls(
        &self,
        kernel: &Kernel,
        plan: &Plan,
        buffers: &[Buffer<f32>],
    ) -> warplab::Result<Vec<Call>> {
        // The rounds differ only in their grids: a block for each sum that the round leaves.
        let call = |pair: &[Buffer<f32>]| {
            let (values, sums) = (&pair[0], &pair[1]);
            let launch = Launch { grid: Dim3::line(sums.len() as u32), ..plan.layout.launch };
            kernel.call(launch, (values, sums, values.len()))
        };
        buffers.windows(2).map(call).collect()
    }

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
