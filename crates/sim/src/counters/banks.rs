//! Bank conflicts: how many extra passes over shared memory one request takes.

use crate::alu::lanes::Row;
use crate::alu::lanes::ones;
use crate::observe::AccessKind;

pub const BANKS: u64 = 32;
pub const BANK_BYTES: u64 = 4;

/// The passes beyond the fewest that `lanes` need to move `width` bytes each.
///
/// One pass carries 128 bytes, so a warp of 8-byte accesses is served in halves and one of 16-byte
/// accesses in quarters, and only lanes of one part can conflict. A load's parts are twice as large
/// when neighbouring lanes share their addresses.
pub fn conflicts(addresses: &Row, lanes: u32, width: u32, kind: AccessKind) -> u64 {
    // Within one row of the banks nothing conflicts. This test takes a few vector instructions.
    let spread = addresses.iter().fold(0, |spread, address| spread | address ^ addresses[0]);
    if spread < BANKS * BANK_BYTES {
        return 0;
    }
    let cell = u64::from(width).max(BANK_BYTES);
    let mut part = (BANKS * BANK_BYTES / cell) as u32;
    if kind == AccessKind::Load
        && part < 32
        && [1, 2].into_iter().any(|distance| paired(addresses, lanes, distance))
    {
        part *= 2;
    }
    let parts =
        (0..32).step_by(part as usize).map(|first| lanes & u32::MAX >> (32 - part) << first);
    parts.map(|lanes| passes(addresses, lanes, cell).saturating_sub(1)).sum()
}

/// Whether each lane has the address of the lane `distance` away, where that one takes part.
fn paired(addresses: &Row, lanes: u32, distance: u32) -> bool {
    ones(lanes).all(|lane| {
        let partner = lane ^ distance;
        lanes >> partner & 1 == 0 || addresses[partner as usize] == addresses[lane as usize]
    })
}

/// The most different cells in any one bank. A cell is the aligned group of words that a lane moves.
fn passes(addresses: &Row, lanes: u32, cell: u64) -> u64 {
    let cell_of = |lane: u32| addresses[lane as usize] & !(cell - 1);
    let bank = |cell: u64| (cell / BANK_BYTES % BANKS) as usize;
    // Mostly no bank is asked for two cells, which needs no sorting to see.
    let mut last = [0; BANKS as usize];
    ones(lanes).map(cell_of).for_each(|cell| last[bank(cell)] = cell);
    if ones(lanes).map(cell_of).all(|cell| last[bank(cell)] == cell) {
        return u64::from(lanes != 0);
    }
    let mut cells = [0; 32];
    let cells = &mut cells[..lanes.count_ones() as usize];
    cells.iter_mut().zip(ones(lanes)).for_each(|(cell, lane)| *cell = cell_of(lane));
    cells.sort_unstable();
    let mut asked = [0; BANKS as usize];
    cells.chunk_by(|a, b| a == b).for_each(|same| asked[bank(same[0])] += 1);
    asked.into_iter().max().unwrap_or(0)
}
