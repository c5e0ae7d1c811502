//! One launch of a pitfall's kernel, and the result that it ought to give.

use warplab_grid::samples::{self, Sampler};
use warplab_grid::{Dim3, Extent, Launch};

/// Element `i` of the output, from the input.
pub type Expected = Box<dyn Fn(&[f32], usize) -> f32 + Sync>;

pub struct Experiment {
    pub kernel: &'static str,
    pub launch: Launch,
    /// The line of the host that holds the fault, or its fix.
    pub host_code: Option<&'static str>,
    /// Of the output.
    pub size: Extent,
    pub input_len: u64,
    pub sampler: Sampler,
    /// The kernel's parameters after `input` and `output`.
    pub scalars: Vec<u32>,
    pub expected: Expected,
}

impl Experiment {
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
}
