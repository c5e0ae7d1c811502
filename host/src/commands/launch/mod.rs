//! What the six launch commands share: their files, one run, and its report.

mod operands;
mod text;

pub use operands::{Operands, ResultShape, Wanted};
pub use text::{number, verdict};

use crate::failure::Failure;
use crate::kernels;
use crate::options::Global;
use crate::render::progress;
use crate::workload::{FLOAT_BYTES, Input, Job, Outcome, Workload};
use serde::Serialize;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::thread;
use warplab::Module;
use warplab::internal::DeviceInfo;
use warplab_arrays::{Order, Writer};
use warplab_grid::{Extent, Major, Shape};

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

/// A command whose files and device are open.
pub struct Started<'a> {
    pub operands: Operands,
    result: ResultShape,
    output: Option<Writer>,
    kernels: Module,
    options: &'a Options,
}

/// Opens the files while the driver starts. `size` is that of the built-in data.
pub fn start<'a>(
    options: &'a Options,
    size: Extent,
    wanted: Wanted,
    global: &Global,
) -> Result<Started<'a>, Failure> {
    let device_is_open = OnceLock::new();
    let open_files = || -> Result<_, Failure> {
        let operands =
            progress::waiting("reading", || Operands::gather(&options.input, size, &wanted))?;
        let shape = operands.shape_of(wanted.result);
        let create = |path: &PathBuf| Writer::create(path, &shape, operands.order);
        let output = options.output.as_ref().map(create).transpose()?;
        for file in &operands.files {
            file.read_ahead(|| device_is_open.get().is_none());
        }
        Ok((operands, output))
    };
    let (kernels, files) = beside(open_files, || {
        let kernels = kernels::built_in(global);
        device_is_open.get_or_init(|| ());
        kernels
    });
    let (operands, output) = files?;
    Ok(Started { operands, result: wanted.result, output, kernels: kernels?, options })
}

impl Started<'_> {
    /// `task` says in words what the workload computes.
    pub fn run(self, task: String, workload: &dyn Workload) -> Result<LaunchReport, Failure> {
        let (outcome, sum, notices) = self.compute(workload)?;
        let Self { operands, output, kernels, options, .. } = self;
        let device = kernels.device().info().clone();
        drop(operands);

        // A wrong result replaces nothing: the path may be the input's own.
        let output = output.filter(|_| outcome.is_clean());
        let output_written = output.is_some();
        let write = || progress::waiting("writing", || output.map_or(Ok(()), Writer::finish));
        // Closing a GPU takes about as long as replacing a large file.
        beside(write, || drop(kernels)).1?;

        let output_file = options.output.as_ref().map(|path| path.display().to_string());
        Ok(LaunchReport { task, device, outcome, sum, notices, output_file, output_written })
    }

    /// Also gives the sum, if that is the result, and the notices.
    fn compute(
        &self,
        workload: &dyn Workload,
    ) -> Result<(Outcome, Option<f32>, Vec<String>), Failure> {
        let Self { operands, result, output, kernels, .. } = self;
        let major = if operands.order == Order::C { Major::Row } else { Major::Column };
        let drawn = |shape: &[u64]| Shape { major, ..Shape::of_array(FLOAT_BYTES, shape) };
        let job = Job::new(kernels, workload)?
            .with_shapes(drawn(&operands.shape), drawn(&operands.shape_of(*result)))
            .with_graph();
        let inputs = match &operands.files[..] {
            [] => job.built_in_inputs(),
            files => files.iter().map(Input::File).collect(),
        };
        job.check_memory(&inputs, output.as_ref().map_or(0, Writer::copies_held))?;
        let mut notices = Vec::new();
        for file in &operands.files {
            notices.extend(progress::waiting("reading", || file.notices())?);
        }

        let sum = OnceLock::new();
        let outcome = job.run(&inputs, &|first, piece| {
            if *result == ResultShape::Sum {
                sum.get_or_init(|| piece[0]);
            }
            Ok(output.iter().try_for_each(|output| output.write(first, piece))?)
        })?;
        // A file is read for the device and again for the CPU, and a change is not the kernel's fault.
        operands.files.iter().try_for_each(|file| file.check_unchanged())?;
        if outcome.may_overflow {
            notices.push("the values are so large that a partial sum may overflow f32".into());
        }
        Ok((outcome, sum.into_inner(), notices))
    }
}

/// Runs `other` on another thread while this one, to which a device is tied, runs `own`.
fn beside<A, B: Send>(other: impl FnOnce() -> B + Send, own: impl FnOnce() -> A) -> (A, B) {
    thread::scope(|scope| {
        let other = scope.spawn(other);
        (own(), other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
