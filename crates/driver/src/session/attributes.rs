//! `CUdevice_attribute`, by its numbers.

use crate::protocol::{Answer, Refusal};
use warplab_grid::WARP_SIZE;
use warplab_sim::Config;

/// The last attribute of CUDA 13.0.
const LAST: u32 = 147;
/// In kHz. The simulator has no clock, but programs divide by these.
const NOMINAL_CLOCK: u32 = 1_000_000;

pub fn of_device(config: Config, attribute: u32) -> Answer<u64> {
    let (limits, (major, minor)) = (config.arch.limits(), config.arch.capability());
    let value = match attribute {
        1 => limits.threads_per_block,
        2 => limits.block.x,
        3 => limits.block.y,
        4 => limits.block.z,
        5 => limits.grid.x,
        6 => limits.grid.y,
        7 => limits.grid.z,
        8 => limits.shared_per_block,
        9 => 64 << 10, // Constant memory.
        10 => WARP_SIZE,
        11 => i32::MAX as u32, // The largest pitch.
        12 => limits.registers_per_block,
        13 | 36 => NOMINAL_CLOCK,
        14 | 30 => 512, // The alignment of textures and surfaces.
        16 => config.sms,
        39 => limits.threads_per_sm,
        41 | 78 | 95 | 99 => 1, // Unified addresses, stream priorities, cooperative launches, cuMemHostRegister.
        75 => major,
        76 => minor,
        81 => limits.shared_per_sm,
        82 => limits.registers_per_sm,
        97 => limits.shared_per_block_opt_in,
        106 => limits.blocks_per_sm,
        111 => limits.shared_reserved_per_block,
        // Features and hardware that the simulator lacks: textures, managed memory, pools, caches.
        other if (1..=LAST).contains(&other) => 0,
        other => return Err(Refusal::invalid(format!("{other} is not a device attribute"))),
    };
    Ok(value.into())
}
