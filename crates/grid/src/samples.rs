//! Built-in data. It is never uniform, zero or periodic, since each of those hides index faults.

/// The value at `index` in the input numbered `operand`.
pub type Sampler = fn(operand: usize, index: u64) -> f32;

/// Either sign, from 0.5 up to 1 in size, with every bit of the fraction in use.
pub fn fraction(operand: usize, index: u64) -> f32 {
    f32::from_bits(scramble(operand, index) & 0x807f_ffff | 0.5f32.to_bits())
}

/// 1 to 15, so that a million of them add up exactly in any order.
pub fn small_whole_number(operand: usize, index: u64) -> f32 {
    (scramble(operand, index) % 15 + 1) as f32
}

fn scramble(operand: usize, index: u64) -> u32 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (index ^ (operand as u64 + 1) << 48).wrapping_mul(GOLDEN_RATIO);
    ((mixed ^ mixed >> 29).wrapping_mul(GOLDEN_RATIO) >> 32) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_that_wraps_or_a_swapped_operand_finds_another_value() {
        for index in 0..1000 {
            assert_ne!(fraction(0, index), fraction(0, index + (1 << 32)));
            assert_ne!(fraction(0, index), fraction(1, index));
            assert!((0.5..1.0).contains(&fraction(0, index).abs()));
        }
    }
}
