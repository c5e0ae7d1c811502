//! `output[x][y] = input[y][x]`.

use crate::layout::Planner;
use crate::plan::{Computation, Plan, bytes_moved};
use crate::refusals::{element_count, flat_block, illegal};
use warplab::internal::Call;
use warplab::{Buffer, Kernel, Module, Result};
use warplab_grid::{Dim3, Extent};

// These mirror the constants in kernels-gpu/src/transpose.rs.
const TILE: Dim3 = Dim3::new(32, 32, 1);
const BIG_TILE: Dim3 = Dim3::new(64, 64, 1);
pub const TUNED_BLOCK: Dim3 = Dim3::new(64, 8, 1);

const USUAL_BLOCK: Dim3 = Dim3::new(32, 8, 1);

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Variant {
    /// One element a thread; the writes are scattered
    Naive,
    /// Through a 32x32 tile in shared memory, with bank conflicts
    Tiled,
    /// Through a 32x33 tile, with none
    Padded,
    /// Through a 64x65 tile, eight loads at a time; the block is always 64x8
    Tuned,
}

#[derive(Clone, Copy)]
pub struct Transpose {
    pub variant: Variant,
    /// Of the input.
    pub size: Extent,
    pub block: Option<Dim3>,
}

impl Computation for Transpose {
    fn plan(&self, kernels: &Module) -> Result<Plan> {
        let block = self.block.unwrap_or(if self.variant == Variant::Tuned {
            TUNED_BLOCK
        } else {
            USUAL_BLOCK
        });
        flat_block(block)?;
        let (kernel, tile) = match self.variant {
            Variant::Naive => ("transpose_naive", block),
            Variant::Tiled => ("transpose_tiled", TILE),
            Variant::Padded => ("transpose_padded", TILE),
            Variant::Tuned if block == TUNED_BLOCK => ("transpose_tuned", BIG_TILE),
            Variant::Tuned => {
                return Err(illegal(format!(
                    "the tuned transpose is unrolled for a block of {TUNED_BLOCK}, not {block}. \
                     Leave --block out, or use --variant padded"
                )));
            }
        };
        let elements = element_count(self.size)?;
        let layout = Planner::new(kernels, kernel, block)?.each_tile(self.size, tile)?;
        let bytes_moved = bytes_moved(elements, 2);
        Ok(Plan {
            kernel,
            layout,
            elements,
            inputs: &["input"],
            outputs: vec![("output", elements)],
            bytes_moved,
        })
    }

    fn calls(&self, kernel: &Kernel, plan: &Plan, buffers: &[Buffer<f32>]) -> Result<Vec<Call>> {
        let (input, output) = (&buffers[0], &buffers[1]);
        Ok(vec![kernel.call(plan.layout.launch, (input, output, self.size.x, self.size.y))?])
    }
}
