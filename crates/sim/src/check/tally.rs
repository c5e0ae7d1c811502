//! Counts the repeats of each fault, and keeps the first as the example.

use crate::analysis::Code;
use crate::finding::{Fault, Finding, Last};
use crate::memory::{Region, RegionId};
use crate::observe::Site;
use rustc_hash::FxHashMap;
use warplab_grid::WARP_SIZE;

/// What makes two faults of one instruction the same fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    OutOfBounds { place: Option<RegionId>, before: bool },
    Freed(Option<RegionId>),
    Misaligned,
    ReadOnly,
    Uninitialized(RegionId),
    Padding(RegionId),
    Race { place: RegionId, other: Site, same_value: bool },
    InFlight(RegionId),
    SplitBarrier { other: Site },
    MissedBarrier { then_accessed: bool },
    WarpMask,
    OutsideMask,
    Trap,
    Halt,
}

/// A region's identity in a [`Cause`]. Each thread may have its own heap block, so they count as one.
pub(super) fn place(region: &Region) -> RegionId {
    match region.id {
        RegionId::Heap(_) => RegionId::Heap(0),
        id => id,
    }
}

/// Findings in the order of their first appearance.
#[derive(Default)]
pub(super) struct Tally {
    index: FxHashMap<(Site, Cause), usize>,
    entries: Vec<((Site, Cause), Finding)>,
}

impl Tally {
    /// Adds the findings of later blocks.
    pub fn merge(&mut self, later: Self) {
        for (key, finding) in later.entries {
            match self.index.get(&key) {
                Some(&index) => self.entries[index].1.absorb(finding.count, finding.last),
                None => self.insert(key, finding),
            }
        }
    }

    pub fn into_entries(self) -> Vec<(Cause, Finding)> {
        self.entries.into_iter().map(|((_, cause), finding)| (cause, finding)).collect()
    }

    fn insert(&mut self, key: (Site, Cause), finding: Finding) {
        self.index.insert(key, self.entries.len());
        self.entries.push((key, finding));
    }
}

impl Finding {
    /// Counts more repeats of this fault.
    pub(super) fn absorb(&mut self, count: u64, last: Last) {
        let order = |at: Last| [at.block, at.thread].map(|index| (index.z, index.y, index.x));
        self.count += count;
        if order(last) > order(self.last) {
            self.last = last;
        }
    }
}

/// Lanes of one warp, at a site of the user's.
#[derive(Debug, Clone, Copy)]
pub(super) struct Culprits {
    pub site: Site,
    pub warp: u32,
    /// Not empty.
    pub lanes: u32,
}

impl Culprits {
    pub fn first_thread(self) -> u32 {
        self.warp * WARP_SIZE + self.lanes.trailing_zeros()
    }
}

/// Where the checks of one batch send their faults.
pub(super) struct Reporter<'a> {
    pub code: &'a Code,
    /// The block that runs, in index order.
    pub block: u64,
    pub tally: Tally,
}

impl<'a> Reporter<'a> {
    pub fn new(code: &'a Code) -> Self {
        Self { code, block: 0, tally: Tally::default() }
    }

    /// `describe` gets the first lane, and is called only for a fault that is new.
    pub fn report(&mut self, who: Culprits, cause: Cause, describe: impl FnOnce(usize) -> Fault) {
        let count = who.lanes.count_ones().into();
        let (block, thread) =
            self.code.position(self.block, who.warp * WARP_SIZE + who.lanes.ilog2());
        let last = Last { block, thread };
        if let Some(&index) = self.tally.index.get(&(who.site, cause)) {
            return self.tally.entries[index].1.absorb(count, last);
        }
        let first = self.code.party(self.block, who.first_thread(), who.site);
        let finding = Finding {
            kernel: self.code.kernel().into(),
            block: first.block,
            thread: first.thread,
            source: first.source,
            count,
            last,
            fault: describe(who.lanes.trailing_zeros() as usize),
        };
        self.tally.insert((who.site, cause), finding);
    }
}
