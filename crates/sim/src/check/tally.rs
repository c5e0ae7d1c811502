//! Counts the repeats of each fault, and keeps the first as the example.

use crate::analysis::Code;
use crate::finding::{Fault, Finding, Hazard, Last, Wording};
use crate::memory::{Region, RegionId};
use crate::observe::{Alarm, Site};
use rustc_hash::FxHashMap;
use warplab_grid::WARP_SIZE;

/// What makes two faults of one instruction the same fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    OutOfBounds { place: Option<RegionId>, before: bool },
    Freed(Option<RegionId>),
    Misaligned,
    ReadOnly,
    Uninitialized(Option<RegionId>),
    Race { place: RegionId, other: Site, hazard: Hazard },
    InFlight(RegionId),
    SplitBarrier { other: Site },
    MissedBarrier { then_accessed: bool },
    BarrierCount,
    BarrierMismatch,
    WarpMask,
    OutsideMask,
    BadFormat,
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
    entries: Vec<((Site, Cause), Finding, Rank)>,
    told: usize,
}

/// A place among a batch's events, at which a fault that is found later can be filed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    block: u64,
    count: u64,
}

impl Tally {
    /// Adds the findings of later blocks.
    pub fn merge(&mut self, mut later: Self) {
        later.entries.sort_by_key(|entry| entry.2);
        for (key, finding, rank) in later.entries {
            match self.index.get(&key) {
                Some(&index) => self.entries[index].1.absorb(finding.count, finding.last),
                None => self.insert(key, finding, rank),
            }
        }
    }

    /// The errors among the entries that are new since the last call.
    pub fn take_alarms(&mut self) -> Vec<Alarm> {
        let told = std::mem::replace(&mut self.told, self.entries.len());
        let errors = self.entries[told..].iter().filter(|entry| entry.1.is_error());
        let alarms = errors.map(|((site, _), finding, _)| {
            let Wording { title, label, .. } = finding.wording();
            let (kind, block, thread) = (finding.kind().name(), finding.block, finding.thread);
            Alarm { kind, site: *site, block, thread, title, label }
        });
        alarms.collect()
    }

    pub fn into_entries(self) -> Vec<(Cause, Finding)> {
        self.entries.into_iter().map(|((_, cause), finding, _)| (cause, finding)).collect()
    }

    fn insert(&mut self, key: (Site, Cause), finding: Finding, rank: Rank) {
        self.index.insert(key, self.entries.len());
        self.entries.push((key, finding, rank));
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
    ranks_taken: u64,
    pub tally: Tally,
    /// What the checks have done: see [`crate::work`].
    pub work: u64,
}

impl<'a> Reporter<'a> {
    pub fn new(code: &'a Code) -> Self {
        Self { code, block: 0, ranks_taken: 0, tally: Tally::default(), work: 0 }
    }

    /// The rank between what has been reported and what will be.
    pub fn reserve_rank(&mut self) -> Rank {
        self.ranks_taken += 2;
        Rank { block: self.block, count: self.ranks_taken - 1 }
    }

    /// Files what `report` reports as of an earlier time.
    pub fn back_at(&mut self, rank: Rank, report: impl FnOnce(&mut Self)) {
        let now = (self.block, self.ranks_taken);
        (self.block, self.ranks_taken) = (rank.block, rank.count);
        report(self);
        (self.block, self.ranks_taken) = now;
    }

    /// `describe` gets the first lane, and is called only for a fault that is new.
    pub fn report(&mut self, who: Culprits, cause: Cause, describe: impl FnOnce(usize) -> Fault) {
        self.report_of(who.first_thread(), who, cause, describe);
    }

    /// Like [`Self::report`], with `example` as the thread that a new finding names.
    pub fn report_of(
        &mut self,
        example: u32,
        who: Culprits,
        cause: Cause,
        describe: impl FnOnce(usize) -> Fault,
    ) {
        self.work += crate::work::PER_REPORT;
        let count = who.lanes.count_ones().into();
        let (block, thread) =
            self.code.position(self.block, who.warp * WARP_SIZE + who.lanes.ilog2());
        let last = Last { block, thread };
        if let Some(&index) = self.tally.index.get(&(who.site, cause)) {
            return self.tally.entries[index].1.absorb(count, last);
        }
        let first = self.code.party(self.block, example, who.site);
        let finding = Finding {
            kernel: self.code.kernel().into(),
            block: first.block,
            thread: first.thread,
            source: first.source,
            count,
            last,
            launch: self.code.info.launch,
            site: who.site,
            clues: Default::default(),
            fault: describe(who.lanes.trailing_zeros() as usize),
        };
        self.tally.insert(
            (who.site, cause),
            finding,
            Rank { block: self.block, count: self.ranks_taken },
        );
    }
}
