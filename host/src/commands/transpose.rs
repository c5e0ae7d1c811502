//! `warplab transpose`: `output[x][y] = input[y][x]`.

use super::launch::{self, LaunchReport, ResultShape, Wanted};
use crate::failure::Failure;
use crate::options::Global;
use crate::parse;
use crate::workload::{
    Input, Plan, Planner, Reference, Workload, bytes_moved, element_count, flat_block,
};
use warplab::internal::Call;
use warplab::{Buffer, Kernel, Module};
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
    let wanted = Wanted { count: 1, rank: 2, order: Order::C, result: ResultShape::Transposed };
    let started = launch::start(&args.options, args.size, wanted, global)?;
    let size = started.operands.size;
    let task = format!("transpose a matrix {} wide and {} high", grouped(size.x), grouped(size.y));
    started.run(task, &Transpose { variant: args.variant, size, block: args.block })
}

// These mirror the constants in kernels-gpu/src/transpose.rs.
const TILE: Dim3 = Dim3::new(32, 32, 1);
const BIG_TILE: Dim3 = Dim3::new(64, 64, 1);
pub const TUNED_BLOCK: Dim3 = Dim3::new(64, 8, 1);

const USUAL_BLOCK: Dim3 = Dim3::new(32, 8, 1);

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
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

impl Workload for Transpose {
    fn plan(&self, kernels: &Module) -> Result<Plan, Failure> {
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
                return Err(Failure::IllegalLaunch(format!(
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

    fn calls(
        &self,
        kernel: &Kernel,
        plan: &Plan,
        buffers: &[Buffer<f32>],
    ) -> warplab::Result<Vec<Call>> {
        let (input, output) = (&buffers[0], &buffers[1]);
        Ok(vec![kernel.call(plan.layout.launch, (input, output, self.size.x, self.size.y))?])
    }

    fn reference<'a>(&'a self, plan: &Plan, inputs: &'a [Input]) -> Result<Reference<'a>, Failure> {
        let input = inputs[0].whole(plan.elements)?;
        Ok(Reference::by_stretch(move |first, values| {
            warplab_arrays::transposed(&input, &[self.size.y, self.size.x], first, values);
            Ok(())
        }))
    }

    fn reference_needs_whole_inputs(&self) -> bool {
        true
    }
}
