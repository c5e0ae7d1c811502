//! Barriers that are words of memory: an `mbarrier`, and the counter of `grid.sync()`.
//!
//! A wait at one learns only of the phases that have ended. Were the word an ordinary flag, a late
//! waiter would also learn of early arrivals for the next phase, and that would hide every race
//! between two waits.

use crate::alu::mbarrier;
use crate::memory::Region;
use crate::observe::{Access, AccessKind};
use warplab_ptx::Op;

/// Whether an arrival that leaves this value may have ended a phase.
pub(super) type EndsPhase = fn(u64) -> bool;

/// `None` unless `access`, which `op` makes, arrives at such a barrier.
pub(super) fn of_arrival(access: &Access, op: &Op) -> Option<EndsPhase> {
    match op {
        _ if access.kind != AccessKind::Atomic => None,
        Op::Async(_) => Some(mbarrier::awaits_all),
        // The arrivals of each phase add up to 2^31.
        _ if *access.region.name == *Region::GRID_BARRIER => Some(|sum| sum & 0x7fff_ffff == 0),
        _ => None,
    }
}

/// The flag in which arrivals gather until their phase ends. No memory has its address.
pub(super) fn waiting_room(barrier: u64) -> u64 {
    !barrier
}
