//! A pitfall's experiment on a device, and what came of it.

use crate::failure::Failure;
use crate::memory;
use crate::workload::{FLOAT_BYTES, Reference, Verdict, samples};
use warplab::internal::{Arg, Call, Observed};
use warplab::{Buffer, Module};
use warplab_course::pitfalls::Experiment;
use warplab_course::pitfalls::gaps::Gaps;
use warplab_grid::{Extent, Major, Shape};

/// The output starts as these bytes, a NaN that no kernel here computes.
const UNWRITTEN: u8 = 0xff;

pub struct Staged<'a> {
    experiment: &'a Experiment,
    values: Vec<f32>,
    pub output: Buffer<f32>,
    pub call: Call,
}

pub struct Evidence {
    pub verdict: Verdict,
    pub wrong_elements: Vec<u64>,
    pub never_written: Option<Gaps>,
    pub observed: Observed,
}

impl<'a> Staged<'a> {
    /// Puts the buffers on the device, the output last.
    pub fn new(experiment: &'a Experiment, program: &Module) -> Result<Self, Failure> {
        let device = program.device();
        let output_bytes = experiment.size.x * experiment.size.y * FLOAT_BYTES;
        let bytes = u128::from(experiment.input_len * FLOAT_BYTES + output_bytes);
        memory::check(device, bytes, bytes)?;

        let values = samples::generate(experiment.sampler, 0, experiment.input_len)?;
        let is_like_output = experiment.input_len * FLOAT_BYTES == output_bytes;
        let size =
            if is_like_output { experiment.size } else { Extent::line(experiment.input_len) };
        let input =
            device.upload("input", &values)?.shaped(Shape::new(FLOAT_BYTES, size, Major::Row));
        let shape = Shape::new(FLOAT_BYTES, experiment.size, Major::Row);
        let output = device
            .uninitialized("output", (experiment.size.x * experiment.size.y) as usize)?
            .shaped(shape);
        output.fill_bytes(UNWRITTEN)?;
        let pointers = Arg::list((&input, &output));
        let args = pointers
            .into_iter()
            .chain(experiment.scalars.iter().flat_map(|&scalar| Arg::list((scalar,))));
        let call =
            program.kernel(experiment.kernel)?.call(experiment.launch, args.collect::<Vec<_>>())?;
        Ok(Self { experiment, values, output, call })
    }

    pub fn run(&self) -> Result<Evidence, Failure> {
        let observed = self.call.run()?;
        let result = self.output.to_vec()?;

        let (expected, values) = (&self.experiment.expected, &self.values);
        let verdict = Reference::by_element(|i| expected(values, i)).check(&result)?;
        let unwritten = result.iter().map(|value| value.to_ne_bytes() == [UNWRITTEN; 4]);
        let never_written = Gaps::find(unwritten, self.experiment.size, self.experiment.launch);
        let is_wrong = |&i: &usize| result[i].to_bits() != expected(values, i).to_bits();
        let suspects = if verdict.wrong > 0 { 0..result.len() } else { 0..0 };
        let wrong_elements = suspects.filter(is_wrong).map(|i| i as u64).collect();
        Ok(Evidence { verdict, wrong_elements, never_written, observed })
    }
}
