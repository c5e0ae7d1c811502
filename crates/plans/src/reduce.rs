//! The sum of a vector, in rounds: each launch leaves one sum a block, until one is left.

use crate::layout::{Layout, Planner, QUAD};
use crate::plan::{Computation, FLOAT_BYTES, Plan, bytes_moved};
use crate::refusals::illegal;
use warplab::internal::Call;
use warplab::{Buffer, Kernel, Module, Result};
use warplab_grid::{Dim3, Extent, Launch, WARP_SIZE};

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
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

    fn check_block(&self) -> Result<()> {
        let block = self.block;
        match self.variant {
            Variant::Shuffle if !block.is_multiple_of(WARP_SIZE) => Err(illegal(format!(
                "a shuffle needs all 32 lanes, and a block of {block} ends in a partial warp. \
                 Use --block {}, or --variant sequential",
                block.next_multiple_of(WARP_SIZE)
            ))),
            _ if block == 1 => {
                Err(illegal("a block of one thread adds nothing. Use --block 2 or more".into()))
            }
            _ => Ok(()),
        }
    }

    /// The launch of each round.
    fn rounds(&self, kernels: &Module) -> Result<Vec<Layout>> {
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
    pub fn depth(&self, plan: &Plan) -> u64 {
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

impl Computation for Reduce {
    fn plan(&self, kernels: &Module) -> Result<Plan> {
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

    fn calls(&self, kernel: &Kernel, plan: &Plan, buffers: &[Buffer<f32>]) -> Result<Vec<Call>> {
        // The rounds differ only in their grids: a block for each sum that the round leaves.
        let call = |pair: &[Buffer<f32>]| {
            let (values, sums) = (&pair[0], &pair[1]);
            let launch = Launch { grid: Dim3::line(sums.len() as u32), ..plan.layout.launch };
            kernel.call(launch, (values, sums, values.len()))
        };
        buffers.windows(2).map(call).collect()
    }
}
