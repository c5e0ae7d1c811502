//! Coalescing: how many sectors of global memory one request moves.

use crate::alu::lanes::{LANES, Row, ones};

pub const SECTOR_BYTES: u64 = 32;

/// The sectors that `lanes` touch. Accesses are aligned and no wider than a sector, so each lies in
/// one. `one_range` promises that the lanes' bytes leave no gap.
#[inline]
pub fn touched(addresses: &Row, lanes: u32, one_range: bool) -> u64 {
    let sector = |lane: u32| addresses[lane as usize] / SECTOR_BYTES;
    if one_range {
        return sector(lanes.ilog2()) - sector(lanes.trailing_zeros()) + 1;
    }
    distinct(addresses, lanes)
}

/// Counts with a small hash table of lanes, which is several times quicker than sorting.
fn distinct(addresses: &Row, lanes: u32) -> u64 {
    const FREE: u8 = u8::MAX;
    let sector = |lane: u8| addresses[usize::from(lane) % LANES] / SECTOR_BYTES;
    let (mut table, mut count) = ([FREE; 256], 0);
    for lane in ones(lanes).map(|lane| lane as u8) {
        let mut slot = (sector(lane).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8;
        while table[usize::from(slot)] != FREE && sector(table[usize::from(slot)]) != sector(lane) {
            slot = slot.wrapping_add(1);
        }
        count += u64::from(std::mem::replace(&mut table[usize::from(slot)], lane) == FREE);
    }
    count
}
