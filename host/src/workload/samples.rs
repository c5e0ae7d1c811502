//! Fills an input with built-in data.

use crate::failure::Failure;
use crate::memory;
use rayon::prelude::*;
pub use warplab_grid::samples::{Sampler, fraction, small_whole_number};

pub fn generate(sampler: Sampler, operand: usize, len: u64) -> Result<Vec<f32>, Failure> {
    const CHUNK: usize = 1 << 16;
    let mut values = memory::zeros(len)?;
    values.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, values)| {
        for (index, value) in ((chunk * CHUNK) as u64..).zip(values) {
            *value = sampler(operand, index);
        }
    });
    Ok(values)
}
