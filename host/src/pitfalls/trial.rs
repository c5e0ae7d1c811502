//! One launch of a pitfall's kernel, and the result that it ought to give.

use super::gaps::Gaps;
use crate::failure::Failure;
use crate::memory;
use crate::workload::samples::{self, Sampler};
use crate::workload::{FLOAT_BYTES, Reference, Verdict};
use warplab::internal::{Arg, Call, Observed};
use warplab::{Buffer, Module};
use warplab_grid::{Dim3, Extent, Launch, Major, Shape};

/// The output starts as these bytes, a NaN that no kernel here computes.
const UNWRITTEN: u8 = 0xff;

/// Element `i` of the output, from the input.
type Expected = Box<dyn Fn(&[f32], usize) -> f32 + Sync>;

pub struct Trial {
    pub kernel: &'static str,
    pub launch: Launch,
    /// The line of the host that holds the fault, or its fix.
    pub host_code: Option<&'static str>,
    /// Of the output.
    pub size: Extent,
    input_len: u64,
    sampler: Sampler,
    /// The kernel's parameters after `input` and `output`.
    scalars: Vec<u32>,
    expected: Expected,
}

impl Trial {
    /// An input and an output of `size`, and a thread for each element.
    pub fn new(
        kernel: &'static str,
        size: Extent,
        block: Dim3,
        expected: impl Fn(&[f32], usize) -> f32 + Sync + 'static,
    ) -> Self {
        let blocks = Dim3::covering(size, block);
        Self {
            kernel,
            launch: Launch::new(Dim3::new(blocks.x as u32, blocks.y as u32, 1), block),
            host_code: None,
            size,
            input_len: size.x * size.y,
            sampler: samples::small_whole_number,
            scalars: Vec::new(),
            expected: Box::new(expected),
        }
    }

    /// `output[i] = 2 * input[i]` for `n` elements, with `n` as the last parameter.
    pub fn doubling(kernel: &'static str, n: u32, block: u32) -> Self {
        Self::new(kernel, Extent::line(n.into()), Dim3::line(block), |input, i| input[i] * 2.0)
            .scalars(&[n])
    }

    pub fn grid(self, grid: Dim3) -> Self {
        Self { launch: Launch { grid, ..self.launch }, ..self }
    }

    pub fn host_code(self, code: &'static str) -> Self {
        Self { host_code: Some(code), ..self }
    }

    pub fn scalars(self, scalars: &[u32]) -> Self {
        Self { scalars: scalars.into(), ..self }
    }

    pub fn input(self, len: u32, sampler: Sampler) -> Self {
        Self { input_len: len.into(), sampler, ..self }
    }

    /// Puts the buffers on the device, the output last.
    pub fn stage<'a>(&'a self, program: &Module) -> Result<Staged<'a>, Failure> {
        let device = program.device();
        let output_bytes = self.size.x * self.size.y * FLOAT_BYTES;
        let bytes = u128::from(self.input_len * FLOAT_BYTES + output_bytes);
        memory::check(device, bytes, bytes)?;

        let values = samples::generate(self.sampler, 0, self.input_len)?;
        let is_like_output = self.input_len * FLOAT_BYTES == output_bytes;
        let size = if is_like_output { self.size } else { Extent::line(self.input_len) };
        let input =
            device.upload("input", &values)?.shaped(Shape::new(FLOAT_BYTES, size, Major::Row));
        let shape = Shape::new(FLOAT_BYTES, self.size, Major::Row);
        let output =
            device.uninitialized("output", (self.size.x * self.size.y) as usize)?.shaped(shape);
        output.fill_bytes(UNWRITTEN)?;
        let pointers = Arg::list((&input, &output));
        let args = pointers
            .into_iter()
            .chain(self.scalars.iter().flat_map(|&scalar| Arg::list((scalar,))));
        let call = program.kernel(self.kernel)?.call(self.launch, args.collect::<Vec<_>>())?;
        Ok(Staged { trial: self, values, output, call })
    }
}

pub struct Staged<'a> {
    trial: &'a Trial,
    values: Vec<f32>,
    pub output: Buffer<f32>,
    pub call: Call,
}

pub struct Evidence {
    pub verdict: Verdict,
    pub never_written: Option<Gaps>,
    pub observed: Observed,
}

impl Staged<'_> {
    pub fn run(&self) -> Result<Evidence, Failure> {
        let observed = self.call.run()?;
        let result = self.output.to_vec()?;

        let (expected, values) = (&self.trial.expected, &self.values);
        let verdict = Reference::exact(|i| expected(values, i)).check(0, &result);
        let unwritten = result.iter().map(|value| value.to_ne_bytes() == [UNWRITTEN; 4]);
        let never_written = Gaps::find(unwritten, self.trial.size, self.trial.launch);
        Ok(Evidence { verdict, never_written, observed })
    }
}
