//! One run of a workload: plan, check the memory, upload, launch, verify, time.

use super::{FLOAT_BYTES, Layout, Plan, Reference, Verdict, Workload, samples};
use crate::failure::Failure;
use crate::memory;
use serde::Serialize;
use warplab::internal::{DeviceKind, Observed, Timing};
use warplab::{Buffer, Module};
use warplab_grid::Shape;

/// The result comes back in pieces of this many elements, so that the host need not hold all of it.
const PIECE: u64 = 1 << 22;

/// A workload whose launch is legal.
pub struct Job<'a> {
    kernels: &'a Module,
    workload: &'a dyn Workload,
    plan: Plan,
    /// Of the inputs and of the result, for pictures.
    shapes: Option<[Shape; 2]>,
}

#[derive(Debug, Serialize)]
pub struct Outcome {
    pub kernel: &'static str,
    pub elements: u64,
    #[serde(flatten)]
    pub layout: Layout,
    pub launches: usize,
    pub verified: bool,
    pub verdict: Verdict,
    pub bytes_moved: u64,
    /// Of all the launches together. `None` on the simulator, and for a wrong result.
    pub time: Option<Timing>,
    pub gigabytes_per_second: Option<f64>,
    #[serde(flatten)]
    pub observed: Observed,
}

impl Outcome {
    pub fn is_clean(&self) -> bool {
        self.verified && !self.observed.has_errors()
    }
}

impl<'a> Job<'a> {
    pub fn new(kernels: &'a Module, workload: &'a dyn Workload) -> Result<Self, Failure> {
        Ok(Self { kernels, workload, plan: workload.plan(kernels)?, shapes: None })
    }

    pub fn with_shapes(self, inputs: Shape, result: Shape) -> Self {
        Self { shapes: Some([inputs, result]), ..self }
    }

    /// Makes the built-in inputs, once it is known that the whole run fits.
    pub fn sample_inputs(&self, keep_result: bool) -> Result<Vec<Vec<f32>>, Failure> {
        let Plan { inputs, elements, .. } = self.plan;
        self.check_memory(inputs.len() as u128 * u128::from(elements), keep_result)?;
        (0..inputs.len())
            .map(|operand| samples::generate(self.workload.sampler(), operand, elements))
            .collect()
    }

    pub fn run(&self, inputs: &[Vec<f32>]) -> Result<Outcome, Failure> {
        self.execute(inputs, false).map(|(outcome, _)| outcome)
    }

    /// Also returns the result if `keep_result` is set.
    pub fn execute(
        &self,
        inputs: &[Vec<f32>],
        keep_result: bool,
    ) -> Result<(Outcome, Vec<f32>), Failure> {
        let Self { kernels, workload, plan, .. } = self;
        let device = kernels.device();
        self.check_memory(0, keep_result)?;
        let buffers = self.upload(inputs)?;
        let calls = if plan.elements == 0 {
            Vec::new()
        } else {
            workload.calls(&kernels.kernel(plan.kernel)?, plan, &buffers)?
        };

        // The simulator's report has counters even if nothing is launched.
        let counters = (device.info().kind == DeviceKind::Sim).then(Default::default);
        let mut observed = Observed { counters, ..Observed::default() };
        for call in &calls {
            observed.absorb(call.run()?);
            if observed.halted {
                break;
            }
        }

        let mut result = memory::zeros(self.result_held(keep_result))?;
        let verdict =
            verify(&buffers[buffers.len() - 1], &workload.reference(plan, inputs), &mut result)?;
        let verified = verdict.wrong == 0;
        // Timing runs the kernel many times more, so it comes after the result has been read.
        let time = if verified && !calls.is_empty() { device.time(&calls)? } else { None };

        let outcome = Outcome {
            kernel: plan.kernel,
            elements: plan.elements,
            layout: plan.layout,
            launches: calls.len(),
            verified,
            verdict,
            bytes_moved: plan.bytes_moved,
            time,
            gigabytes_per_second: time.map(|time| time.gigabytes_per_second(plan.bytes_moved)),
            observed,
        };
        Ok((outcome, if keep_result { result } else { Vec::new() }))
    }

    fn result_held(&self, keep_result: bool) -> u64 {
        self.plan.result_len().min(if keep_result { u64::MAX } else { PIECE })
    }

    fn check_memory(&self, floats_to_make: u128, keep_result: bool) -> Result<(), Failure> {
        let Plan { inputs, outputs, elements, .. } = &self.plan;
        let output_floats: u128 = outputs.iter().map(|&(_, len)| u128::from(len)).sum();
        let on_device = inputs.len() as u128 * u128::from(*elements) + output_floats;
        let on_host = floats_to_make + u128::from(self.result_held(keep_result));
        let float = u128::from(FLOAT_BYTES);
        memory::check(self.kernels.device(), on_device * float, on_host * float)
    }

    fn upload(&self, inputs: &[Vec<f32>]) -> Result<Vec<Buffer<f32>>, Failure> {
        // Every float starts as a NaN, so that one which no thread writes cannot pass for a result.
        // Nothing is launched for no elements, and their sum is zero.
        let blank = if self.plan.elements == 0 { 0 } else { 0xff };
        let device = self.kernels.device();
        let mut buffers = Vec::new();
        for (name, values) in self.plan.inputs.iter().zip(inputs) {
            buffers.push(self.shaped(device.upload(name, values)?, 0));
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
}

/// Reads `buffer` through `window`, which ends up with the whole of it if it is long enough.
fn verify(
    buffer: &Buffer<f32>,
    reference: &Reference,
    window: &mut [f32],
) -> Result<Verdict, Failure> {
    let len = buffer.len();
    let mut verdict = Verdict::default();
    for first in (0..len).step_by(window.len().max(1)) {
        let piece_len = window.len().min(len - first);
        let piece = &mut window[..piece_len];
        buffer.read(first, piece)?;
        verdict = verdict.followed_by(reference.check(first, piece));
    }
    Ok(verdict)
}
