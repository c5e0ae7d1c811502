//! What would raise a kernel's occupancy.

use crate::{Arch, Occupancy, REGISTERS_PER_THREAD, WARP_SIZE, grouped, occupancy};
use serde::Serialize;

/// What one block asks of an SM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Demand {
    pub threads: u32,
    /// Per thread.
    pub registers: u32,
    /// Static plus dynamic.
    pub shared_bytes: u32,
}

/// A demand, and what comes of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Alternative {
    #[serde(flatten)]
    pub demand: Demand,
    pub blocks_per_sm: u32,
    pub warps_per_sm: u32,
    pub occupancy: f64,
}

impl Demand {
    pub fn occupancy(self, arch: Arch) -> Occupancy {
        occupancy(arch, self.threads, self.registers, self.shared_bytes)
    }

    /// The same kernel at every block size of whole warps, up to `most_threads`.
    pub fn by_block_size(self, arch: Arch, most_threads: u32) -> Vec<Alternative> {
        let sizes = (WARP_SIZE..=most_threads).step_by(WARP_SIZE as usize);
        sizes.map(|threads| Self { threads, ..self }.on(arch)).collect()
    }

    /// Changes that put more warps on an SM: the nearest of the best block sizes, and the smallest
    /// cut in registers or shared memory, or in both, that admits one more block.
    pub fn improvements(self, arch: Arch, most_threads: u32) -> Vec<Alternative> {
        let now = self.on(arch);
        let best_size = self.by_block_size(arch, most_threads).into_iter().max_by_key(|other| {
            (other.warps_per_sm, std::cmp::Reverse(other.demand.threads.abs_diff(self.threads)))
        });
        let admits_more = |demand: Self| demand.on(arch).blocks_per_sm > now.blocks_per_sm;
        let registers = largest(self.registers.min(REGISTERS_PER_THREAD), |registers| {
            admits_more(Self { registers, shared_bytes: 0, ..self })
        });
        let shared_bytes = largest(self.shared_bytes, |shared_bytes| {
            admits_more(Self { shared_bytes, registers: 0, ..self })
        });
        let cut = registers
            .zip(shared_bytes)
            .map(|(registers, shared_bytes)| Self { registers, shared_bytes, ..self }.on(arch));
        [best_size, cut]
            .into_iter()
            .flatten()
            .filter(|other| other.warps_per_sm > now.warps_per_sm)
            .collect()
    }

    /// What differs in `to`, in words.
    pub fn change_to(self, to: Self) -> String {
        let changes = [
            (to.threads != self.threads)
                .then(|| format!("blocks of {} threads", grouped(to.threads))),
            (to.registers != self.registers).then(|| format!("at most {} registers", to.registers)),
            (to.shared_bytes != self.shared_bytes)
                .then(|| format!("at most {} bytes of shared memory", grouped(to.shared_bytes))),
        ];
        changes.into_iter().flatten().collect::<Vec<_>>().join(" and ")
    }

    fn on(self, arch: Arch) -> Alternative {
        let Occupancy { blocks_per_sm, warps_per_sm, occupancy, .. } = self.occupancy(arch);
        Alternative { demand: self, blocks_per_sm, warps_per_sm, occupancy }
    }
}

/// The largest value up to `most` that `fits`, given that all below one that fits do too.
fn largest(most: u32, fits: impl Fn(u32) -> bool) -> Option<u32> {
    let with_bit = |found: u32, bit: u32| {
        Some(found | 1 << bit).filter(|&n| n <= most && fits(n)).unwrap_or(found)
    };
    fits(0).then(|| (0..u32::BITS).rev().fold(0, with_bit))
}
