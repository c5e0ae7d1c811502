//! An operand, which is made or read a stretch at a time and need never be whole on the host.

use super::samples::Sampler;
use crate::failure::Failure;
use crate::memory;
use rayon::prelude::*;
use std::borrow::Cow;
use warplab_arrays::Reader;

#[derive(Clone, Copy)]
pub enum Input<'a> {
    BuiltIn { sampler: Sampler, operand: usize },
    File(&'a Reader),
}

impl<'a> Input<'a> {
    /// Fills `values` with the elements from index `first` on.
    pub fn read(self, first: usize, values: &mut [f32]) -> Result<(), Failure> {
        match self {
            Self::File(reader) => reader.read(first, values)?,
            Self::BuiltIn { sampler, operand } => {
                for (index, value) in (first as u64..).zip(values) {
                    *value = sampler(operand, index);
                }
            }
        }
        Ok(())
    }

    /// The elements, if they are in memory anyway.
    pub fn held(self) -> Option<&'a [f32]> {
        if let Self::File(reader) = self { reader.held() } else { None }
    }

    /// All `len` elements, read on all cores.
    pub fn whole(self, len: u64) -> Result<Cow<'a, [f32]>, Failure> {
        const CHUNK: usize = 1 << 19;
        if let Some(values) = self.held() {
            return Ok(values.into());
        }
        let mut values = memory::zeros(len)?;
        let chunks = values.par_chunks_mut(CHUNK).enumerate();
        chunks.try_for_each(|(chunk, values)| self.read(chunk * CHUNK, values))?;
        Ok(values.into())
    }
}
