//! Finds barriers that the threads of a block do not reach together, or do not agree on.

use super::tally::{Cause, Culprits, Reporter};
use crate::analysis::Code;
use crate::finding::Fault;
use crate::observe::{Arrival, At, Site};
use rustc_hash::FxHashMap;
use warplab_grid::WARP_SIZE;
use warplab_ptx::{BarrierKind, Op};

/// A lane mask for each warp of a block.
pub(super) type Threads = [u32; 32];

/// The threads that a barrier lets go.
pub(super) struct Meeting {
    pub waiters: Threads,
    /// Every thread that is still alive waited.
    pub whole_block: bool,
}

/// Lanes that wait at a barrier.
struct Waiting {
    id: u32,
    who: Culprits,
    /// The barrier instruction itself, and the calls that led to it.
    site: Site,
    callers: Vec<Site>,
    aligned: bool,
    /// The barrier names a number of threads, so other warps may have other work.
    counted: bool,
}

/// How the first to arrive used a barrier.
#[derive(Clone, Copy)]
struct Terms {
    who: Culprits,
    threads: u32,
    reduces: bool,
}

pub(super) struct Barriers<'a> {
    code: &'a Code,
    /// For each barrier, until it completes.
    terms: [Option<Terms>; 16],
    waiting: Vec<Waiting>,
    ended: Threads,
    /// Threads that exited, and that no barrier has yet been seen to miss.
    unblamed: Threads,
    /// Who touched memory where since the last barrier, with one entry per site and warp.
    accesses: Vec<Culprits>,
    /// Where in `accesses` each site and warp is. It is never cleared: a stale index does not match.
    access_index: Vec<u32>,
    reachable: FxHashMap<Vec<Site>, Vec<bool>>,
}

impl<'a> Barriers<'a> {
    pub fn new(code: &'a Code) -> Self {
        Self {
            code,
            terms: [None; 16],
            waiting: Vec::new(),
            ended: [0; 32],
            unblamed: [0; 32],
            accesses: Vec::new(),
            access_index: vec![0; if code.has_barrier { code.sites() * code.warps() } else { 0 }],
            reachable: FxHashMap::default(),
        }
    }

    pub fn block_begin(&mut self) {
        (self.ended, self.unblamed) = ([0; 32], [0; 32]);
        self.terms = [None; 16];
        self.waiting.clear();
        self.accesses.clear();
    }

    #[inline]
    pub fn access(&mut self, at: At) {
        if !self.code.has_barrier {
            return;
        }
        let site = self.code.user_site(at);
        let index = &mut self.access_index[at.warp as usize * self.code.sites() + site as usize];
        match self.accesses.get_mut(*index as usize) {
            Some(known) if (known.site, known.warp) == (site, at.warp) => known.lanes |= at.lanes,
            _ => {
                *index = self.accesses.len() as u32;
                self.accesses.push(Culprits { site, warp: at.warp, lanes: at.lanes });
            }
        }
    }

    pub fn exit(&mut self, at: At) {
        self.excuse(at);
        self.unblamed[at.warp as usize] |= at.lanes;
    }

    /// The lanes ended by a fault that has its own finding.
    pub fn excuse(&mut self, at: At) {
        self.ended[at.warp as usize] |= at.lanes;
    }

    pub fn arrive(
        &mut self,
        &Arrival { at, id, threads, aligned, waits }: &Arrival,
        reporter: &mut Reporter,
    ) {
        let who = reporter.culprits(at, at.lanes);
        let op = &self.code.instruction(at.site).op;
        let reduces = matches!(op, Op::Barrier { kind: BarrierKind::Reduce { .. }, .. });
        self.check_terms(
            id,
            Terms { who, threads: threads.unwrap_or(self.whole_block()), reduces },
            reporter,
        );
        if waits {
            let (callers, counted) = (at.callers.to_vec(), threads.is_some());
            self.waiting.push(Waiting { id, who, site: at.site, callers, aligned, counted });
        }
    }

    /// A barrier counts whole warps.
    fn whole_block(&self) -> u32 {
        self.code.warps() as u32 * WARP_SIZE
    }

    fn check_terms(&mut self, id: u32, own: Terms, reporter: &mut Reporter) {
        let Terms { who, threads, reduces } = own;
        if threads > self.whole_block() {
            return reporter.report(who, Cause::BarrierCount, |_| Fault::BarrierCount { threads });
        }
        let (first, block) = (*self.terms[id as usize].get_or_insert(own), reporter.block);
        if (first.threads, first.reduces) != (threads, reduces) {
            reporter.report(who, Cause::BarrierMismatch, |_| Fault::BarrierMismatch {
                other: self.code.party(block, first.who.first_thread(), first.who.site),
                counts: (first.threads != threads).then_some([threads, first.threads]),
                reduces,
            });
        }
    }

    pub fn release(&mut self, id: u32, warps: u32, reporter: &mut Reporter) -> Meeting {
        self.terms[id as usize] = None;
        let leaves = |group: &mut Waiting| group.id == id && warps >> group.who.warp & 1 == 1;
        let groups: Vec<Waiting> = self.waiting.extract_if(.., leaves).collect();
        let mut waiters = [0; 32];
        groups.iter().for_each(|group| waiters[group.who.warp as usize] |= group.who.lanes);
        let whole_block = (0..self.code.warps())
            .all(|warp| waiters[warp] | self.ended[warp] == self.code.lanes(warp as u32));
        self.report_splits(&groups, reporter);
        if let Some(barrier) = groups.iter().find(|group| !group.counted) {
            self.report_absent(barrier, &waiters, reporter);
        }
        if whole_block {
            self.accesses.clear();
        }
        Meeting { waiters, whole_block }
    }

    fn report_splits(&self, groups: &[Waiting], reporter: &mut Reporter) {
        for group in groups {
            let must_match = |other: &&Waiting| !group.counted || other.who.warp == group.who.warp;
            let first = groups.iter().find(must_match).unwrap_or(group);
            if first.site != group.site && (first.aligned || group.aligned) {
                let (block, other) = (reporter.block, first.who);
                reporter.report(group.who, Cause::SplitBarrier { other: other.site }, |_| {
                    let other = self.code.party(block, other.first_thread(), other.site);
                    Fault::SplitBarrier { other }
                });
            }
        }
    }

    /// Reports the threads that exited instead of reaching `barrier`.
    fn report_absent(&mut self, barrier: &Waiting, waiters: &Threads, reporter: &mut Reporter) {
        let mut absent = std::mem::take(&mut self.unblamed);
        if absent == [0; 32] {
            return;
        }
        let code = self.code;
        let path = [&barrier.callers[..], &[barrier.site]].concat();
        let after =
            self.reachable.entry(path).or_insert_with_key(|path| code.reachable_after(path));
        // In a loop, code before the barrier is also after it. What the waiters ran is before.
        let by_waiter = |access: &&Culprits| access.lanes & waiters[access.warp as usize] != 0;
        let mut before: Vec<Site> =
            self.accesses.iter().filter(by_waiter).map(|a| a.site).collect();
        before.sort_unstable();
        let mut blame = |warp: u32, lanes: u32, access: Option<Site>| {
            let cause = Cause::MissedBarrier { then_accessed: access.is_some() };
            let who = Culprits { warp, lanes, ..barrier.who };
            reporter.report(who, cause, |_| Fault::MissedBarrier {
                then_accessed: access.map(|site| code.source(site)),
            });
        };
        for &Culprits { site, warp, lanes } in &self.accesses {
            let lanes = lanes & absent[warp as usize];
            if lanes != 0 && after[site as usize] && before.binary_search(&site).is_err() {
                absent[warp as usize] &= !lanes;
                blame(warp, lanes, Some(site));
            }
        }
        for (warp, lanes) in (0..WARP_SIZE).zip(absent).filter(|&(_, lanes)| lanes != 0) {
            blame(warp, lanes, None);
        }
    }
}
