//! How many blocks of a kernel one SM holds at a time.

use crate::registers::{registers_per_warp, warps_held};
use crate::{Arch, WARP_SIZE};
use serde::Serialize;

/// Something that an SM has only so much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Resource {
    Threads,
    Blocks,
    Registers,
    Shared,
}

/// How far one resource goes: warps for threads and registers, slots for blocks, bytes for shared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Budget {
    pub resource: Resource,
    pub per_sm: u32,
    /// After rounding up to the unit in which it is handed out.
    pub per_block: u64,
    /// The blocks that this resource alone allows; `None` if a block uses none of it.
    pub blocks: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Occupancy {
    pub blocks_per_sm: u32,
    pub warps_per_sm: u32,
    pub max_warps_per_sm: u32,
    /// Resident warps as a share of the most that the SM holds, from 0 to 1.
    pub occupancy: f64,
    /// Every resource that allows no further block.
    pub limited_by: Vec<Resource>,
    pub budgets: [Budget; 4],
}

/// `registers` is per thread. `shared_bytes` is static plus dynamic, and may use the opt-in.
/// A block that cannot launch gives zero blocks.
pub fn occupancy(arch: Arch, block_threads: u32, registers: u32, shared_bytes: u32) -> Occupancy {
    let limits = arch.limits();
    let warps = block_threads.div_ceil(WARP_SIZE);
    let max_warps_per_sm = limits.threads_per_sm / WARP_SIZE;
    let register_warps = warps_held(
        limits.registers_per_sm,
        arch.register_partitions(),
        registers_per_warp(registers),
    );
    let shared = (u64::from(shared_bytes) + u64::from(limits.shared_reserved_per_block))
        .next_multiple_of(arch.shared_unit().into());

    let legal_size = (1..=limits.threads_per_block).contains(&block_threads);
    let registers_fit = block_threads <= limits.threads_with(registers);
    let shared_fits = shared_bytes <= limits.shared_per_block_opt_in;
    let budgets = [
        Budget::new(Resource::Threads, max_warps_per_sm, warps.into(), legal_size),
        Budget::new(Resource::Blocks, limits.blocks_per_sm, 1, true),
        Budget::new(Resource::Registers, register_warps, warps.into(), registers_fit),
        Budget::new(Resource::Shared, limits.shared_per_sm, shared, shared_fits),
    ];

    let blocks_per_sm = budgets.iter().filter_map(|budget| budget.blocks).min().unwrap_or(0);
    let scarce = budgets.iter().filter(|budget| budget.blocks == Some(blocks_per_sm));
    Occupancy {
        blocks_per_sm,
        warps_per_sm: blocks_per_sm * warps,
        max_warps_per_sm,
        occupancy: f64::from(blocks_per_sm * warps) / f64::from(max_warps_per_sm),
        limited_by: scarce.map(|budget| budget.resource).collect(),
        budgets,
    }
}

impl Budget {
    fn new(resource: Resource, per_sm: u32, per_block: u64, one_block_fits: bool) -> Self {
        let blocks = u64::from(per_sm).checked_div(per_block).map(|blocks| blocks as u32);
        Self { resource, per_sm, per_block, blocks: if one_block_fits { blocks } else { Some(0) } }
    }
}
