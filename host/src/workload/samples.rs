//! Built-in data.

use super::Input;
use crate::failure::Failure;
pub use warplab_grid::samples::{Sampler, fraction, small_whole_number};

pub fn generate(sampler: Sampler, operand: usize, len: u64) -> Result<Vec<f32>, Failure> {
    Ok(Input::BuiltIn { sampler, operand }.whole(len)?.into_owned())
}
