//! Watches a launch for what the counters do not keep: who wrote what, and who did the most.

use super::spec::Measure;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, PoisonError};
use warplab_grid::{Dim3, WARP_SIZE};
use warplab_sim::memory::{RegionId, Space};
use warplab_sim::observe::{Access, AccessKind, At, LaunchInfo, Observer, Order, Watcher};

const PER_THREAD: [Measure; 3] =
    [Measure::ThreadReads, Measure::ThreadWrites, Measure::ThreadSharedAccesses];
/// Shared memory and statics have no known element type.
const WORD_BYTES: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Who {
    pub block: Dim3,
    pub thread: Dim3,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

#[derive(Default)]
pub struct Seen {
    /// By the buffer's place among the buffers and the element: the last to write it.
    pub writers: HashMap<(usize, usize), Who>,
    pub totals: BTreeMap<Measure, u64>,
    /// Of the measures per thread, the highest, and the first thread to reach it.
    pub peaks: BTreeMap<Measure, (u64, Who)>,
}

impl Seen {
    fn note_peak(&mut self, measure: Measure, count: u64, who: Who) {
        if self.peaks.get(&measure).is_none_or(|peak| count > peak.0) {
            self.peaks.insert(measure, (count, who));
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
        let (block, threads) = (Dim3::new(0, 0, 0), Vec::new());
        Box::new(Batch { log: self, info, block, threads, seen: Seen::default() })
    }
}

struct Batch<'a> {
    log: &'a WriteLog,
    info: &'a LaunchInfo,
    block: Dim3,
    /// What each thread of this block has used, in the order of [`PER_THREAD`].
    threads: Vec<[u64; 3]>,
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
        std::iter::once(&at.site).chain(at.callers.iter().rev()).find_map(|&site| {
            let origin = self.info.sites[site as usize];
            let body = self.info.module.functions[origin.function].body.as_ref()?;
            Some(body.instructions[origin.instruction].source?.line)
        })
    }
}

impl Observer for Batch<'_> {
    fn block_begin(&mut self, _: u64, index: Dim3) {
        self.block = index;
        self.threads = vec![[0; 3]; self.info.launch.block.count() as usize];
    }

    fn block_end(&mut self) {
        for (column, measure) in PER_THREAD.into_iter().enumerate() {
            let counts = self.threads.iter().map(|counts| counts[column]).enumerate();
            if let Some((thread, count)) = counts.rev().max_by_key(|&(_, count)| count) {
                self.seen.note_peak(measure, count, self.who(thread as u32, None));
            }
        }
    }

    fn access(&mut self, access: &Access) {
        let (region, buffers) = (access.region, &self.log.buffers);
        let buffer = buffers.iter().position(|buffer| buffer.0 == region.base);
        let (column, total) = match (region.space, access.kind) {
            (Space::Shared, AccessKind::Atomic) => (2, Some(Measure::SharedAtomics)),
            (Space::Shared, _) => (2, None),
            // Constant tables and the heap of `println!` are no part of any lesson.
            _ if matches!(region.id, RegionId::Heap(_)) => return,
            (_, AccessKind::Load) if buffer.is_none() => return,
            (_, AccessKind::Load) => (0, Some(Measure::GlobalReads)),
            (_, AccessKind::Store) => (1, None),
            (_, AccessKind::Atomic) => (1, Some(Measure::GlobalAtomics)),
        };
        let element_bytes = buffer.map_or(WORD_BYTES, |buffer| buffers[buffer].1);
        let elements = u64::from(access.width).div_ceil(element_bytes);
        if let Some(measure) = total {
            let lanes = u64::from(access.at.lanes.count_ones());
            *self.seen.totals.entry(measure).or_default() += lanes * elements;
        }
        let line = self.line(access.at);
        for lane in (0..WARP_SIZE).filter(|lane| access.at.lanes >> lane & 1 == 1) {
            let thread = access.at.warp * WARP_SIZE + lane;
            self.threads[thread as usize][column] += elements;
            if let Some(buffer) = buffer.filter(|_| access.writers >> lane & 1 == 1) {
                let (first, who) =
                    (access.position(lane as usize) / element_bytes, self.who(thread, line));
                self.seen
                    .writers
                    .extend((first..first + elements).map(|at| ((buffer, at as usize), who)));
            }
        }
    }

    fn finish(self: Box<Self>) {
        let mut all = self.log.seen.lock().unwrap_or_else(PoisonError::into_inner);
        all.writers.extend(self.seen.writers);
        for (measure, count) in self.seen.totals {
            *all.totals.entry(measure).or_default() += count;
        }
        for (measure, (count, who)) in self.seen.peaks {
            all.note_peak(measure, count, who);
        }
    }
}
