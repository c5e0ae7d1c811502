//! Coalescing: how many sectors of global memory one request moves.

use crate::alu::lanes::Row;
use crate::alu::lanes::ones;

pub const SECTOR_BYTES: u64 = 32;

/// The sectors that `lanes` touch. Accesses are aligned and no wider than a sector, so each lies in
/// one. `one_range` promises that the lanes' bytes follow each other.
pub fn touched(addresses: &Row, lanes: u32, one_range: bool) -> u64 {
    let sector = |lane: u32| addresses[lane as usize] / SECTOR_BYTES;
    if one_range {
        return sector(lanes.ilog2()) - sector(lanes.trailing_zeros()) + 1;
    }
    let (mut sectors, mut count, mut rising) = ([0; 32], 0, true);
    for sector in ones(lanes).map(sector) {
        if count == 0 || sectors[count - 1] != sector {
            rising &= count == 0 || sectors[count - 1] < sector;
            sectors[count] = sector;
            count += 1;
        }
    }
    if rising {
        return count as u64;
    }
    sectors[..count].sort_unstable();
    sectors[..count].chunk_by(|a, b| a == b).count() as u64
}
