//! A block's barriers. As on a GPU they count warps: a warp arrives once all its live lanes have,
//! and one that has exited is not waited for.

use super::Context;
use super::block::Common;
use super::path::{Path, State, Warp};
use super::schedule::{Flow, Runner};
use super::stack::first_lane;
use crate::alu::lanes::{LANES, lanes_of};
use crate::code::{Barrier, End};
use crate::observe::{Arrival, Site, Trap};
use crate::work;
use warplab_ptx::BarrierReduction;

const BARRIERS: usize = 16;

impl Runner<'_, '_> {
    pub fn arrive(&mut self, site: Site, barrier: &Barrier) -> Flow {
        let lanes = self.path.lanes;
        let read = |source| self.operand(source)[first_lane(lanes)] as u32;
        let (id, threads) = (read(barrier.id), barrier.threads.map(read));
        let whole_warps = |threads: u32| threads > 0 && threads.is_multiple_of(LANES as u32);
        if id as usize >= BARRIERS || !threads.is_none_or(whole_warps) {
            self.trap(site, lanes, &Trap::BadBarrier { id, threads });
            return Flow::Gone;
        }
        self.block.work += 2 * work::WARP_WIDE;
        let Barrier { aligned, waits, .. } = *barrier;
        let arrival = Arrival { at: self.path.at(site, lanes), id, threads, aligned, waits };
        self.block.observers.tell(|observer| observer.barrier_arrive(&arrival));
        Flow::Wait(State::Barrier { id, threads })
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    /// Bit `i` is warp `i`.
    warps: u32,
    arrivals: u32,
    expected_threads: Option<u32>,
    /// For a reduction: the lanes that voted, and those that voted true.
    votes: u32,
    ayes: u32,
}

#[derive(Default)]
pub struct Barriers {
    tallies: [Tally; BARRIERS],
    /// Bit `i`: some warp has arrived at barrier `i`.
    in_use: u32,
    /// Bit `i`: warp `i` has no lane that can go on.
    pub blocked: u32,
}

impl Barriers {
    /// All that they hold, to be compared.
    pub fn state(&self) -> impl Iterator<Item = u64> {
        let tallies = self.tallies.iter().flat_map(|it| [it.warps, it.arrivals, it.votes, it.ayes]);
        tallies.chain([self.blocked]).map(u64::from)
    }

    /// Counts the warp in, if all its lanes are at a barrier. Lanes of one warp that wait at
    /// different barriers block it for good.
    pub fn count_in(&mut self, cx: &Context, index: usize, warp: &mut Warp) {
        let id_of = |path: &Path| match path.state {
            State::Barrier { id, .. } => Some(id),
            _ => None,
        };
        let Some(&Path { state: State::Barrier { id, threads }, .. }) = warp.paths.first() else {
            return;
        };
        if warp.paths.iter().any(|path| id_of(path).is_none()) {
            return;
        }
        self.blocked |= 1 << index;
        if warp.paths.iter().any(|path| id_of(path) != Some(id)) {
            return;
        }
        self.in_use |= 1 << id;
        let tally = &mut self.tallies[id as usize];
        (tally.warps, tally.expected_threads) = (tally.warps | 1 << index, threads);
        tally.arrivals += 1;
        for path in &mut warp.paths {
            let Some((barrier, next)) = instruction(cx, path) else { continue };
            if let Some((_, _, condition)) = barrier.reduce {
                tally.votes += path.lanes.count_ones();
                tally.ayes +=
                    (path.lanes & warp.stack.passing(path.frame.base, condition)).count_ones();
            }
            if !barrier.waits {
                (path.segment, path.state) = (next, State::Ready);
                self.blocked &= !(1 << index);
            }
        }
    }

    /// Completes each barrier that has all the warps it expects, or all that are `live`.
    pub fn release(&mut self, cx: &Context, block: &mut Common, warps: &mut [Warp], live: u32) {
        for id in lanes_of(self.in_use) {
            let tally = self.tallies[id];
            let enough = tally
                .expected_threads
                .is_some_and(|threads| tally.arrivals >= threads / LANES as u32);
            if live == 0 || !(enough || live & !tally.warps == 0) {
                continue;
            }
            self.tallies[id] = Tally::default();
            self.in_use &= !(1 << id);
            block.observers.tell(|observer| observer.barrier_release(id as u32, tally.warps));
            for index in lanes_of(tally.warps) {
                if wake(cx, &mut warps[index], id as u32, tally) {
                    self.blocked &= !(1 << index);
                }
            }
        }
    }
}

/// Whether any of the warp's lanes were waiting at this barrier.
fn wake(cx: &Context, warp: &mut Warp, barrier_id: u32, tally: Tally) -> bool {
    let mut woken = false;
    for path in &mut warp.paths {
        let waits_here = matches!(path.state, State::Barrier { id, .. } if id == barrier_id);
        let Some((barrier, next)) = instruction(cx, path).filter(|_| waits_here) else { continue };
        if let Some((reduction, dst, _)) = barrier.reduce {
            let result = match reduction {
                BarrierReduction::Count => tally.ayes.into(),
                BarrierReduction::And => (tally.ayes == tally.votes).into(),
                BarrierReduction::Or => (tally.ayes != 0).into(),
            };
            warp.stack.set(path.frame.base + dst as usize, path.lanes, &[result; LANES]);
        }
        (path.segment, path.state, woken) = (next, State::Ready, true);
    }
    woken
}

/// The barrier that ends a path's segment, and the segment after it.
fn instruction<'a>(cx: &Context<'a>, path: &Path) -> Option<(&'a Barrier, u32)> {
    let segment = &cx.program.segments[path.segment as usize];
    match &segment.end {
        End::Barrier(barrier) => Some((barrier, segment.next)),
        _ => None,
    }
}
