//! The values of a buffer that comes from no file.

use super::spec::{Array, Pattern};
use crate::failure::Failure;
use crate::memory;
use warplab_arrays::ElementType;

pub struct Fill {
    pattern: Pattern,
    stream: u64,
}

impl Fill {
    /// Each argument gets random values of its own, the same on every machine.
    pub fn new(pattern: Pattern, seed: u64, arg: usize) -> Self {
        Self { pattern, stream: split_mix(split_mix(seed, 0), arg as u64) }
    }

    pub fn bytes(&self, array: &Array) -> Result<Vec<u8>, Failure> {
        let (mut bytes, size) = (memory::zeros(array.bytes() as u64)?, array.element.size());
        if !matches!(self.pattern, Pattern::Each(0)) {
            for (index, element) in (0..).zip(bytes.chunks_exact_mut(size)) {
                element.copy_from_slice(&self.bits(array.element, index).to_le_bytes()[..size]);
            }
        }
        Ok(bytes)
    }

    fn bits(&self, element: ElementType, index: u64) -> u64 {
        let fraction = |bits: u32| {
            (split_mix(self.stream, index) >> (64 - bits)) as f64 / (1u64 << bits) as f64
        };
        match (self.pattern, element.precision()) {
            (Pattern::Each(bits), _) => bits,
            (Pattern::Iota, Some(_)) => element.nearest(index as f64),
            (Pattern::Iota, None) => index,
            (Pattern::Random, Some(precision)) => element.nearest(fraction(precision)),
            (Pattern::Random, None) => split_mix(self.stream, index) % 100,
        }
    }
}

/// The `index`-th output of SplitMix64. It is spelled out because users keep results that depend on
/// a seed, and a crate's generator may change between versions.
fn split_mix(seed: u64, index: u64) -> u64 {
    let state = seed.wrapping_add((index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
