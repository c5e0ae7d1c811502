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
        // Copies beside kernels, mapped memory, concurrent kernels, unified addresses, priorities.
        15 | 19 | 31 | 41 | 78 => 1,
        // Managed memory and concurrent access to it, registered memory, cooperative launches, pools.
        83 | 89 | 91 | 99 | 95 | 115 => 1,
        // An A100's figures, since programs divide by them: the bus, the L2 cache, the copy engines.
        37 => 5120,
        38 => 40 << 20,
        40 => 3,
        51 => 32, // The alignment of a texture's pitch.
        // The sizes of arrays.
        21 | 22 => 131_072,
        23 => 65_536,
        24..=26 => 16_384,
        27 | 28 | 42 | 45 | 46 | 49 | 52 | 53 => 32_768,
        47 | 48 => 8192,
        29 | 43 => 2048,
        54 => 2046,
        39 => limits.threads_per_sm,
        75 => major,
        76 => minor,
        81 => limits.shared_per_sm,
        82 => limits.registers_per_sm,
        97 => limits.shared_per_block_opt_in,
        106 => limits.blocks_per_sm,
        111 => limits.shared_reserved_per_block,
        // Features and hardware that the simulator lacks: surfaces, clusters, virtual memory, IPC.
        other if (1..=LAST).contains(&other) => 0,
        other => return Err(Refusal::invalid(format!("{other} is not a device attribute"))),
    };
    Ok(value.into())
}
