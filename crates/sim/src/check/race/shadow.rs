//! The accesses that a later one could race with, kept per line of memory.
//!
//! One record stands for a whole run of lanes, so a warp that touches consecutive elements costs 24
//! bytes. Single threads are looked at only when two records overlap.

use super::graph::Time;
use super::strength::{Strength, Strengths};
use crate::check::runs::{LINE_BYTES, Run, Shape};
use crate::finding::Action;
use crate::memory::RegionId;
use crate::observe::Site;
use rustc_hash::FxHashMap;
use warplab_grid::WARP_SIZE;

/// A list is thinned when it reaches this length, or twice what the last thinning left.
const THIN_AT: usize = 64;
/// The records may always take this much memory, however small the buffers are.
const LEAST_BUDGET: u64 = 256 << 20;
/// What a list keeps once the budget is spent.
const NEWEST_KEPT: usize = 4;

/// An access by neighbouring threads of one warp.
#[derive(Debug, Clone, Copy)]
pub(super) struct Record {
    pub time: Time,
    pub block: u32,
    pub site: Site,
    /// The first thread, within its block.
    pub thread: u16,
    pub shape: Shape,
    pub action: Action,
    pub strength: Strength,
}

impl Record {
    /// From the record of a warp's lane 0, that of one of its runs.
    #[inline(always)]
    pub fn of_run(self, run: &Run) -> Self {
        Self { thread: self.thread + run.first_lane as u16, shape: run.shape, ..self }
    }

    /// The same threads, each at the same bytes.
    pub fn same_lanes(&self, other: &Self) -> bool {
        (self.block, self.thread, self.shape) == (other.block, other.thread, other.shape)
    }

    /// Whether the two need no order between them, as with two atomics, or a flag and its reader.
    pub fn may_meet(&self, other: &Self) -> bool {
        self.strength.may_meet(other.strength, self.block == other.block)
    }
}

pub(super) struct Line {
    /// The region, and the line's index in it.
    pub key: (RegionId, u64),
    pub read: u128,
    pub written: u128,
    reads: List,
    writes: List,
}

#[derive(Default)]
struct List {
    /// Oldest first.
    records: Vec<Record>,
    after_thinning: u16,
    /// Of the accesses since the list was empty; lets an atomic skip a list of atomics.
    strengths: Strengths,
}

pub(super) struct Shadow {
    index: FxHashMap<(RegionId, u64), u32>,
    /// Those past `index.len()` are spares, kept for their allocations.
    lines: Vec<Line>,
    /// The line of the last access, which a write after a read finds with no hashing.
    latest: usize,
    records: usize,
    budget: usize,
}

impl Shadow {
    pub fn new(buffer_bytes: u64) -> Self {
        let budget = LEAST_BUDGET.max(buffer_bytes) as usize / size_of::<Record>();
        Self { index: FxHashMap::default(), lines: Vec::new(), latest: 0, records: 0, budget }
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines[..self.index.len()]
    }

    pub fn clear(&mut self) {
        self.index.clear();
        self.records = 0;
    }

    /// Shows `compare` each earlier record that could conflict with `record`, then keeps it.
    #[inline(always)]
    pub fn access(
        &mut self,
        region: RegionId,
        run: &Run,
        record: Record,
        mut compare: impl FnMut(&Record),
    ) {
        let spent = self.records >= self.budget;
        let line = self.line((region, run.line));
        let held = line.reads.records.len() + line.writes.records.len();
        let writes = record.action != Action::Read;
        if run.bytes & line.written != 0 {
            line.writes.visit(run, &record, &mut compare);
        }
        if writes && run.bytes & line.read != 0 {
            line.reads.visit(run, &record, &mut compare);
        }
        if writes {
            line.written |= run.bytes;
            line.writes.push(record, spent);
        } else {
            line.read |= run.bytes;
            line.reads.push(record, spent);
        }
        let holds = line.reads.records.len() + line.writes.records.len();
        self.records = self.records + holds - held;
    }

    #[inline(always)]
    fn line(&mut self, key: (RegionId, u64)) -> &mut Line {
        let next = self.index.len();
        if self.latest < next && self.lines[self.latest].key == key {
            return &mut self.lines[self.latest];
        }
        let slot = *self.index.entry(key).or_insert(next as u32) as usize;
        if slot == self.lines.len() {
            let (reads, writes) = Default::default();
            self.lines.push(Line { key, read: 0, written: 0, reads, writes });
        } else if slot == next {
            let spare = &mut self.lines[slot];
            (spare.key, spare.read, spare.written) = (key, 0, 0);
            spare.reads.clear();
            spare.writes.clear();
        }
        self.latest = slot;
        &mut self.lines[slot]
    }
}

impl List {
    fn clear(&mut self) {
        self.records.clear();
        (self.after_thinning, self.strengths) = (0, Strengths::default());
    }

    #[inline(always)]
    fn visit(&mut self, run: &Run, new: &Record, compare: &mut impl FnMut(&Record)) {
        if self.strengths.all_may_meet(new.strength) {
            return;
        }
        // What a plain write covers was either ordered before it or is reported now, and whatever
        // would race with that also races with the write.
        let replaces = new.action == Action::Write && new.strength == Strength::PLAIN;
        if let [only] = &self.records[..]
            && only.shape == new.shape
        {
            if !new.may_meet(only) {
                compare(only);
            }
            return self.records.truncate(usize::from(!replaces));
        }
        self.records.retain(|earlier| {
            let bytes = earlier.shape.bytes();
            if bytes & run.bytes != 0 && !new.may_meet(earlier) {
                compare(earlier);
            }
            !replaces || bytes & !run.bytes != 0
        });
    }

    #[inline(always)]
    fn push(&mut self, record: Record, budget_spent: bool) {
        self.strengths.add(record.strength);
        let len = self.records.len();
        match self.records.last_mut() {
            Some(last) if last.same_lanes(&record) && last.strength == record.strength => {
                return *last = record;
            }
            // Most lines only ever hold one.
            None => self.records.reserve_exact(1),
            _ if budget_spent && len >= NEWEST_KEPT => {
                drop(self.records.drain(..=len - NEWEST_KEPT))
            }
            _ if len >= THIN_AT.max(2 * usize::from(self.after_thinning)) => self.thin(),
            _ => {}
        }
        self.records.push(record);
    }

    /// Keeps for each byte its newest access, and the newest by another lane, by another warp and by
    /// another block. Whatever barriers and warp syncs leave unordered, one of these four is too.
    #[cold]
    fn thin(&mut self) {
        let grain = self.records.iter().map(|record| record.shape.width).min().unwrap_or(1);
        let mut bytes = [[Kept::default(); LINE_BYTES as usize]; 4];
        self.records.reverse();
        self.records.retain(|record| {
            let (bytes, mut needed) = (&mut bytes[record.strength.class() as usize], false);
            for index in 0..u32::from(record.shape.count) {
                for byte in record.shape.span(index).step_by(grain.into()) {
                    needed |= bytes[byte as usize].add(record.block, record.thread + index as u16);
                }
            }
            needed
        });
        self.records.reverse();
        self.after_thinning = self.records.len() as u16;
    }
}

/// The accesses kept for one byte, seen newest first.
#[derive(Clone, Copy, Default)]
struct Kept {
    block: u32,
    thread: u16,
    /// A bit each for the newest access's own thread, another lane, another warp and another block:
    /// set once an access from there is kept.
    distances: u8,
}

impl Kept {
    /// Whether this thread's access must be kept.
    fn add(&mut self, block: u32, thread: u16) -> bool {
        if self.distances == 0 {
            (self.block, self.thread) = (block, thread);
        }
        let distance = match u32::from(thread ^ self.thread) {
            _ if block != self.block => 8,
            WARP_SIZE.. => 4,
            1.. => 2,
            0 => 1,
        };
        let new = self.distances & distance == 0;
        self.distances |= distance;
        new
    }
}
