//! How an SM hands out its registers.

use crate::WARP_SIZE;

/// The most registers that one thread can have, on every architecture we know.
pub const REGISTERS_PER_THREAD: u32 = 255;

/// Registers are handed to a warp in multiples of this.
const REGISTER_UNIT: u32 = 256;

/// The registers that a warp takes when each of its threads uses `registers`.
pub fn registers_per_warp(registers: u32) -> u32 {
    registers.max(1).saturating_mul(WARP_SIZE).div_ceil(REGISTER_UNIT).saturating_mul(REGISTER_UNIT)
}

/// The warps that fit a register file of equal parts, when no warp may straddle two.
pub(crate) fn warps_held(registers: u32, partitions: u32, per_warp: u32) -> u32 {
    registers / partitions / per_warp * partitions
}
