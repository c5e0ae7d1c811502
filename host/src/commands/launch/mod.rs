//! What the six launch commands share: their files, one run, and its report.

mod operands;
mod text;

pub use operands::{Operands, Wanted};
pub use text::verdict;

use crate::failure::Failure;
use crate::kernels;
use crate::options::Global;
use crate::workload::{FLOAT_BYTES, Job, Outcome, Workload};
use serde::Serialize;
use std::path::PathBuf;
use warplab::internal::DeviceInfo;
use warplab_arrays::{Array, Order};
use warplab_grid::{Major, Shape};

#[derive(clap::Args)]
pub struct Options {
    /// Take an operand, and its shape, from a .npy, .csv or .txt file
    #[arg(long, value_name = "FILE")]
    pub input: Vec<PathBuf>,
    /// Write the result to a .npy, .csv or .txt file
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct LaunchReport {
    /// What was computed, in words.
    #[serde(skip)]
    pub task: String,
    pub device: DeviceInfo,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The result of `reduce`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sum: Option<f32>,
    pub notices: Vec<String>,
    pub output_file: Option<String>,
    pub output_written: bool,
}

pub enum ResultShape {
    LikeInput,
    Transposed,
    Sum,
}

pub struct Request<'a> {
    pub task: String,
    pub workload: &'a dyn Workload,
    pub operands: Operands,
    pub result: ResultShape,
}

pub fn run(request: Request, options: &Options, global: &Global) -> Result<LaunchReport, Failure> {
    let Request { task, workload, operands, result } = request;
    let shape = match result {
        ResultShape::LikeInput => operands.shape.clone(),
        ResultShape::Transposed => vec![operands.size.x, operands.size.y],
        ResultShape::Sum => Vec::new(),
    };
    if let Some(path) = &options.output {
        warplab_arrays::check_output(path, shape.len())?;
    }

    let kernels = kernels::built_in(global)?;
    let major = if operands.order == Order::C { Major::Row } else { Major::Column };
    let drawn = |shape: &[u64]| Shape { major, ..Shape::of_array(FLOAT_BYTES, shape) };
    let job = Job::new(&kernels, workload)?.with_shapes(drawn(&operands.shape), drawn(&shape));
    let is_sum = matches!(result, ResultShape::Sum);
    let keep_result = options.output.is_some() || is_sum;
    let inputs = operands.values.map_or_else(|| job.sample_inputs(keep_result), Ok)?;
    let (outcome, values) = job.execute(&inputs, keep_result)?;
    drop(inputs);

    let sum = is_sum.then(|| values[0]);
    // A wrong result replaces nothing: the path may be the input's own.
    let destination = options.output.as_ref().filter(|_| outcome.is_clean());
    if let Some(path) = destination {
        warplab_arrays::write(
            path,
            &Array { values, shape, order: operands.order }.into_order(Order::C),
        )?;
    }
    Ok(LaunchReport {
        task,
        device: kernels.device().info().clone(),
        outcome,
        sum,
        notices: operands.notices,
        output_file: options.output.as_ref().map(|path| path.display().to_string()),
        output_written: destination.is_some(),
    })
}
