//! Watches a launch for what the counters do not keep: who wrote what, and who did the most.

use super::Measure;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Mutex, PoisonError};
use warplab_grid::{Dim3, WARP_SIZE};
use warplab_sim::memory::{RegionId, Space};
use warplab_sim::observe::{Access, AccessKind, At, LaunchInfo, Observer, Order, Watcher};

const PER_THREAD: [(Measure, Counting); 5] = [
    (Measure::ThreadReads, Counting::Every),
    (Measure::ThreadReads, Counting::Distinct),
    (Measure::ThreadWrites, Counting::Every),
    (Measure::ThreadWrites, Counting::Distinct),
    (Measure::ThreadSharedAccesses, Counting::Every),
];
/// Shared memory and statics have no known element type.
const WORD_BYTES: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Who {
    pub block: Dim3,
    pub thread: Dim3,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counting {
    Every,
    /// A thread's element counts once, however often it comes back, and is free to read back.
    Distinct,
}

/// How much of something each line used.
#[derive(Clone, Default)]
pub struct Tally(Vec<(Option<u32>, u64)>);

impl Tally {
    fn add(&mut self, line: Option<u32>, count: u64) {
        match self.0.iter_mut().find(|entry| entry.0 == line) {
            Some(entry) => entry.1 += count,
            None => self.0.push((line, count)),
        }
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|entry| entry.1).sum()
    }

    /// Of lines that tie, the last: the earlier ones were still within the budget.
    pub fn costliest_line(&self) -> Option<u32> {
        let costs = self.0.iter().filter_map(|&(line, count)| Some((count, line?)));
        costs.filter(|&(count, _)| count > 0).max().map(|(_, line)| line)
    }
}

#[derive(Default)]
pub struct Seen {
    /// By the buffer's place among the buffers and the element: the last to write it.
    pub writers: HashMap<(usize, usize), Who>,
    /// Of a measure per thread, the first thread to use the most, and what it used.
    pub tallies: BTreeMap<(Measure, Counting), (Tally, Option<Who>)>,
}

impl Seen {
    fn total(&mut self, measure: Measure, counting: Counting) -> &mut Tally {
        &mut self.tallies.entry((measure, counting)).or_default().0
    }

    fn note_peak(&mut self, key: (Measure, Counting), tally: Tally, who: Who) {
        if self.tallies.get(&key).is_none_or(|peak| tally.count() > peak.0.count()) {
            self.tallies.insert(key, (tally, Some(who)));
        }
    }
}

pub struct WriteLog {
    /// The address and element size of each buffer.
    buffers: Vec<(u64, u64)>,
    info: Option<LaunchInfo>,
    seen: Mutex<Seen>,
}

impl WriteLog {
    pub fn new(buffers: Vec<(u64, u64)>) -> Self {
        Self { buffers, info: None, seen: Mutex::default() }
    }

    pub fn into_seen(self) -> Seen {
        self.seen.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watcher for WriteLog {
    fn begin(&mut self, info: &LaunchInfo, _: Order) {
        (self.info, self.seen) = (Some(info.clone()), Mutex::default());
    }

    fn observer(&self) -> Box<dyn Observer + '_> {
        let info = self.info.as_ref().expect("a launch begins before its blocks run");
        let (block, (threads, touched, seen)) = (Dim3::new(0, 0, 0), Default::default());
        Box::new(Batch { log: self, info, block, threads, touched, seen })
    }
}

struct Batch<'a> {
    log: &'a WriteLog,
    info: &'a LaunchInfo,
    block: Dim3,
    /// What each thread of this block has used, in the order of [`PER_THREAD`].
    threads: Vec<[Tally; PER_THREAD.len()]>,
    /// A thread of this block, an address in global memory, and whether it was a read.
    touched: HashSet<(u32, u64, bool)>,
    seen: Seen,
}

impl Batch<'_> {
    fn who(&self, thread: u32, line: Option<u32>) -> Who {
        let Dim3 { x, y, .. } = self.info.launch.block;
        Who {
            block: self.block,
            thread: Dim3::new(thread % x, thread / x % y, thread / (x * y)),
            line,
        }
    }

    fn line(&self, at: At) -> Option<u32> {
        Some(self.info.instruction(self.info.user_site(at)).source?.line)
    }

    fn shared_access(&mut self, access: &Access) {
        let (line, words) = (self.line(access.at), u64::from(access.width).div_ceil(WORD_BYTES));
        for (_, thread) in threads(access.at) {
            let [.., accesses] = &mut self.threads[thread as usize];
            accesses.add(line, words);
        }
        if access.kind == AccessKind::Atomic {
            let lanes = u64::from(access.at.lanes.count_ones());
            self.seen.total(Measure::SharedAtomics, Counting::Every).add(line, lanes * words);
        }
    }

    fn global_access(&mut self, access: &Access, buffer: Option<usize>) {
        let (line, is_read) = (self.line(access.at), access.kind == AccessKind::Load);
        let size = buffer.map_or(WORD_BYTES, |buffer| self.log.buffers[buffer].1);
        let elements = u64::from(access.width).div_ceil(size);
        let (mut in_all, mut new_in_all) = (0, 0);
        for (lane, thread) in threads(access.at) {
            let addresses = (0..elements).map(|element| access.addresses[lane] + element * size);
            let is_new = |&at: &u64| {
                let has_written = self.touched.contains(&(thread, at, false));
                !has_written && self.touched.insert((thread, at, is_read))
            };
            let new = addresses.filter(is_new).count();
            let [reads, new_reads, writes, new_writes, _] = &mut self.threads[thread as usize];
            let (every, distinct) = if is_read { (reads, new_reads) } else { (writes, new_writes) };
            every.add(line, elements);
            distinct.add(line, new as u64);
            (in_all, new_in_all) = (in_all + elements, new_in_all + new as u64);
            if let Some(buffer) = buffer.filter(|_| access.writers >> lane & 1 == 1) {
                let (first, who) = (access.position(lane) / size, self.who(thread, line));
                let written = (first..first + elements).map(|at| ((buffer, at as usize), who));
                self.seen.writers.extend(written);
            }
        }
        if is_read {
            self.seen.total(Measure::GlobalReads, Counting::Every).add(line, in_all);
            self.seen.total(Measure::GlobalReads, Counting::Distinct).add(line, new_in_all);
        } else if access.kind == AccessKind::Atomic {
            self.seen.total(Measure::GlobalAtomics, Counting::Every).add(line, in_all);
        }
    }
}

/// Each active lane, and its thread's number in the block.
fn threads(at: At) -> impl Iterator<Item = (usize, u32)> {
    let lanes = (0..WARP_SIZE).filter(move |lane| at.lanes >> lane & 1 == 1);
    lanes.map(move |lane| (lane as usize, at.warp * WARP_SIZE + lane))
}

impl Observer for Batch<'_> {
    fn block_begin(&mut self, _: u64, index: Dim3) {
        self.block = index;
        self.threads = vec![Default::default(); self.info.launch.block.count() as usize];
        self.touched.clear();
    }

    fn block_end(&mut self) {
        for (column, key) in PER_THREAD.into_iter().enumerate() {
            let tallies = self.threads.iter().map(|tallies| &tallies[column]).enumerate();
            if let Some((thread, tally)) = tallies.rev().max_by_key(|(_, tally)| tally.count()) {
                self.seen.note_peak(key, tally.clone(), self.who(thread as u32, None));
            }
        }
    }

    fn access(&mut self, access: &Access) {
        let region = access.region;
        let buffer = self.log.buffers.iter().position(|buffer| buffer.0 == region.base);
        match (region.space, access.kind) {
            (Space::Shared, _) => self.shared_access(access),
            // Constant tables and the heap of `println!` are no part of any lesson.
            _ if matches!(region.id, RegionId::Heap(_)) => {}
            (_, AccessKind::Load) if buffer.is_none() => {}
            _ => self.global_access(access, buffer),
        }
    }

    fn finish(self: Box<Self>) {
        let mut all = self.log.seen.lock().unwrap_or_else(PoisonError::into_inner);
        all.writers.extend(self.seen.writers);
        for (key, (tally, who)) in self.seen.tallies {
            match who {
                Some(who) => all.note_peak(key, tally, who),
                None => tally.0.iter().for_each(|it| all.total(key.0, key.1).add(it.0, it.1)),
            }
        }
    }
}
