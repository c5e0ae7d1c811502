//! One run of a workload: plan, check the memory, upload, launch, verify, time.
//!
//! The device holds all the data, so the launch is the one that the report shows. The host holds a
//! few pieces of it at a time.

use super::{FLOAT_BYTES, Input, Outcome, Plan, Reference, Transfer, Verdict, Workload};
use crate::failure::Failure;
use crate::memory;
use crate::render::progress;
use std::sync::Mutex;
use warplab::internal::{Call, DeviceKind, Observed, Timing};
use warplab::{Buffer, Module};
use warplab_grid::Shape;

/// A workload whose launch is legal.
pub struct Job<'a> {
    kernels: &'a Module,
    workload: &'a dyn Workload,
    plan: Plan,
    /// Of the inputs and of the result, for pictures.
    shapes: Option<[Shape; 2]>,
    wants_graph: bool,
}

/// Is given each piece of the result and the index of its first element, on any core and in any
/// order. The verdict comes only after the last.
pub type Keep<'a> = &'a (dyn Fn(usize, &[f32]) -> Result<(), Failure> + Sync);

impl<'a> Job<'a> {
    pub fn new(kernels: &'a Module, workload: &'a dyn Workload) -> Result<Self, Failure> {
        let plan = workload.plan(kernels)?;
        Ok(Self { kernels, workload, plan, shapes: None, wants_graph: false })
    }

    pub fn with_shapes(self, inputs: Shape, result: Shape) -> Self {
        Self { shapes: Some([inputs, result]), ..self }
    }

    /// Several launches then go to a GPU as one CUDA graph.
    pub fn with_graph(self) -> Self {
        Self { wants_graph: true, ..self }
    }

    pub fn built_in_inputs(&self) -> Vec<Input<'static>> {
        let sampler = self.workload.sampler();
        (0..self.plan.inputs.len()).map(|operand| Input::BuiltIn { sampler, operand }).collect()
    }

    /// Runs on built-in data, and keeps no result.
    pub fn run_built_in(&self) -> Result<Outcome, Failure> {
        let inputs = self.built_in_inputs();
        self.check_memory(&inputs, 0)?;
        self.run(&inputs, &|_, _| Ok(()))
    }

    /// Refuses a run that cannot fit, with this many copies of its result kept on the host.
    pub fn check_memory(&self, inputs: &[Input], copies_kept: u8) -> Result<(), Failure> {
        let Plan { outputs, elements, .. } = &self.plan;
        let output_floats: u128 = outputs.iter().map(|&(_, len)| u128::from(len)).sum();
        let on_device = inputs.len() as u128 * u128::from(*elements) + output_floats;
        let mut on_host = u128::from(copies_kept) * u128::from(self.plan.result_len());
        if self.workload.reference_needs_whole_inputs() {
            let to_read = inputs.iter().filter(|input| input.held().is_none()).count();
            on_host += to_read as u128 * u128::from(*elements);
        }
        let float = u128::from(FLOAT_BYTES);
        memory::check(self.kernels.device(), on_device * float, on_host * float)
    }

    pub fn run(&self, inputs: &[Input], keep: Keep) -> Result<Outcome, Failure> {
        let Self { kernels, workload, plan, .. } = self;
        let buffers = self.allocate()?;
        let upload_us = upload(inputs, &buffers)?;
        let calls = if plan.elements == 0 {
            Vec::new()
        } else {
            workload.calls(&kernels.kernel(plan.kernel)?, plan, &buffers)?
        };
        let (observed, graph) = self.launch(&calls)?;

        let (result, reference) = (&buffers[buffers.len() - 1], workload.reference(plan, inputs)?);
        let (verdict, download_us) = verify(result, &reference, keep)?;
        let verified = verdict.wrong == 0;
        // Timing runs the kernel many times more, so it comes after the result has been read.
        let time = if verified && !calls.is_empty() { self.time(&calls, graph)? } else { None };

        let transfer = upload_us.zip(download_us).map(|(upload_us, download_us)| Transfer {
            upload_bytes: inputs.len() as u64 * buffers[0].bytes(),
            upload_us,
            download_bytes: result.bytes(),
            download_us,
        });
        Ok(Outcome {
            kernel: plan.kernel,
            elements: plan.elements,
            layout: plan.layout,
            launches: calls.len(),
            graph,
            verified,
            verdict,
            result: plan
                .outputs
                .last()
                .map_or_else(|| plan.inputs[plan.inputs.len() - 1], |it| it.0),
            may_overflow: matches!(reference, Reference::Near { may_overflow: true, .. }),
            bytes_moved: plan.bytes_moved,
            time,
            gigabytes_per_second: time.map(|time| time.gigabytes_per_second(plan.bytes_moved)),
            transfer: transfer.filter(|_| !calls.is_empty()),
            observed,
        })
    }

    /// The inputs, then the outputs.
    fn allocate(&self) -> Result<Vec<Buffer<f32>>, Failure> {
        // Every float starts as a NaN, so that one which no thread writes cannot pass for a result.
        // Nothing is launched for no elements, and their sum is zero.
        let blank = if self.plan.elements == 0 { 0 } else { 0xff };
        let device = self.kernels.device();
        let mut buffers = Vec::new();
        for name in self.plan.inputs {
            buffers.push(self.shaped(device.uninitialized(name, self.plan.elements as usize)?, 0));
        }
        for &(name, len) in &self.plan.outputs {
            let buffer = device.uninitialized(name, len as usize)?;
            buffer.fill_bytes(blank)?;
            buffers.push(self.shaped(buffer, 1));
        }
        Ok(buffers)
    }

    /// With the shape of the inputs or of the result. Partial sums have neither.
    fn shaped(&self, buffer: Buffer<f32>, which: usize) -> Buffer<f32> {
        match self.shapes.map(|shapes| shapes[which]) {
            Some(shape) if shape.count() == buffer.len() as u64 => buffer.shaped(shape),
            _ => buffer,
        }
    }

    /// Also says whether the launches ran as a graph.
    fn launch(&self, calls: &[Call]) -> Result<(Observed, bool), Failure> {
        let device = self.kernels.device();
        // The simulator's report has counters even if nothing is launched.
        let counters = (device.info().kind == DeviceKind::Sim).then(Default::default);
        let mut observed = Observed { counters, ..Observed::default() };
        self.waiting("running", || {
            if self.wants_graph
                && calls.len() > 1
                && let Some(all) = device.run_graph(calls)?
            {
                observed.absorb(all);
                return Ok((observed, true));
            }
            for call in calls {
                observed.absorb(call.run()?);
                if observed.halted {
                    break;
                }
            }
            Ok((observed, false))
        })
    }

    fn time(&self, calls: &[Call], graph: bool) -> warplab::Result<Option<Timing>> {
        let device = self.kernels.device();
        self.waiting("timing", || if graph { device.time_graph(calls) } else { device.time(calls) })
    }

    /// The simulator shows its own progress, and a GPU tells of none.
    fn waiting<T>(&self, doing: &str, work: impl FnOnce() -> T) -> T {
        match self.kernels.device().info().kind {
            DeviceKind::Gpu => progress::waiting(&format!("{doing} {}", self.plan.kernel), work),
            DeviceKind::Sim => work(),
        }
    }
}

/// Gives the microseconds on the bus.
fn upload(inputs: &[Input], buffers: &[Buffer<f32>]) -> Result<Option<f64>, Failure> {
    progress::counting("uploading", inputs.len() as u64 * buffers[0].bytes(), |done| {
        let upload_one = |(input, buffer): (&Input, &Buffer<f32>)| {
            buffer.upload_pieces(|first, piece| {
                input.read(first, piece).map(|()| done.add(size_of_val(piece)))
            })
        };
        let times = inputs.iter().zip(buffers).map(upload_one).collect::<Result<Vec<_>, _>>()?;
        Ok(times.into_iter().sum())
    })
}

/// Also gives the microseconds on the bus.
fn verify(
    result: &Buffer<f32>,
    reference: &Reference,
    keep: Keep,
) -> Result<(Verdict, Option<f64>), Failure> {
    let verdicts = Mutex::new(Vec::new());
    let time = progress::counting("verifying", result.bytes(), |done| {
        result.download_pieces(|first, piece| {
            let verdict = reference.check_piece(first, piece)?;
            verdicts.lock().expect("no panic").push(verdict);
            keep(first, piece).map(|()| done.add(size_of_val(piece)))
        })
    })?;
    let verdicts = verdicts.into_inner().expect("no panic").into_iter();
    Ok((verdicts.fold(Verdict::default(), Verdict::merged), time))
}
