//! Happens-before, for the threads of the block that runs.
//!
//! A barrier of the whole block, or a sync of the whole warp, is just a time: all before it is
//! ordered. Flags and partial meetings go through the [`Graph`], which other kernels never touch.

use super::graph::{Flag, Graph, Knowledge, Moment, Roots, Time};
use super::phases::{EndsPhase, waiting_room};
use super::shadow::Record;
use super::thread::{News, Poll, Pool, Released, Thread};
use crate::alu::lanes::ones;
use crate::analysis::Code;
use crate::check::barrier::Meeting;
use crate::memory::Space;
use crate::observe::{Access, At, Ordering, Scope};
use rustc_hash::FxHashMap;
use warplab_grid::WARP_SIZE;

pub(super) struct BlockOrder {
    pub block: u32,
    pub now: Time,
    block_synced: Time,
    warp_synced: Vec<Time>,
    /// Empty until the block first uses the graph.
    threads: Vec<Thread>,
    /// What only this block learns by reading each address.
    flags: FxHashMap<u64, Knowledge>,
    /// What `bar.arrive` left at each barrier.
    passed: FxHashMap<u32, Pool>,
}

impl BlockOrder {
    pub fn new(code: &Code) -> Self {
        let (threads, flags, passed) = Default::default();
        let warp_synced = vec![0; code.warps()];
        Self { block: 0, now: 0, block_synced: 0, warp_synced, threads, flags, passed }
    }

    pub fn block_begin(&mut self, block: u32, graph: &mut Graph) {
        (self.block, self.now, self.block_synced) = (block, graph.tick(), 0);
        self.warp_synced.fill(0);
        self.threads.clear();
        self.flags.clear();
        self.passed.clear();
    }

    /// Stands as it stood for one warp, in a block that made no use of the graph.
    pub fn return_to(&mut self, moment: Moment) {
        (self.block, self.block_synced) = (moment.block, moment.block_synced);
        self.warp_synced[moment.warp as usize] = moment.warp_synced;
    }

    /// Whether a barrier or a warp sync orders `earlier` before what any lane of `warp` does next.
    #[inline]
    pub fn synced_since(&self, earlier: &Record, warp: u32) -> bool {
        earlier.block == self.block
            && self.moment(warp).follows(earlier.thread.into(), earlier.time)
    }

    /// Whether program order or the graph puts `other`'s part of `earlier` before `thread`'s next access.
    pub fn precedes(&self, earlier: &Record, other: u32, thread: u32, graph: &mut Graph) -> bool {
        (earlier.block, other) == (self.block, thread)
            || graph.knows(self.thread(thread).known(), earlier.block, other, earlier.time)
    }

    /// Whether only a flag that `thread` did not acquire puts `other`'s part of `earlier` before it.
    pub fn lacks_acquire(
        &self,
        earlier: &Record,
        other: u32,
        thread: u32,
        graph: &mut Graph,
    ) -> bool {
        let state = self.thread(thread);
        let sure = state.known_for_sure();
        sure != state.known()
            && (earlier.block, other) != (self.block, thread)
            && !graph.knows(sure, earlier.block, other, earlier.time)
    }

    /// Whether `address` is a flag and `thread` has been handed something. It may then reset the
    /// flag plainly, as the last block does with its counter.
    pub fn owns_flag(&self, thread: u32, address: u64, graph: &Graph) -> bool {
        self.thread(thread).known().iter().any(|known| !known.is_empty())
            && (self.flags.contains_key(&address) || graph.flags.contains_key(&address))
    }

    pub fn fence(&mut self, at: At, scope: Scope, ordering: Ordering, graph: &mut Graph) {
        if acquires(ordering) && self.uses_graph() {
            self.update(at.warp, at.lanes, |thread| thread.acquire(scope, graph));
        }
        if releases(ordering) {
            let released = self.release(at.warp, at.lanes, scope, graph);
            for lane in ones(at.lanes) {
                let (fenced, new) =
                    (&mut self.thread_mut(at.warp, lane).fenced, released[lane as usize]);
                fenced.to_block = new.to_block;
                if scope > Scope::Block {
                    fenced.to_device = new.to_device;
                }
            }
        }
    }

    /// For each of `lanes`, all that it has done and learned.
    fn release(
        &mut self,
        warp: u32,
        lanes: u32,
        scope: Scope,
        graph: &mut Graph,
    ) -> [Released; 32] {
        self.now = graph.tick();
        let (moment, mut released) = (self.moment(warp), [Released::default(); 32]);
        let mut latest: Option<(Roots, Knowledge)> = None;
        for lane in ones(lanes) {
            let known @ [acquired, polled, seen] = self.thread_mut(warp, lane).known();
            let past = match latest {
                Some((same, past)) if same == known => past,
                _ => {
                    let earlier = graph.join(acquired, seen);
                    graph.publish(moment, lanes, [earlier, polled])
                }
            };
            latest = Some((known, past));
            let to_block = past.of_lanes(1 << lane);
            let to_device = if scope > Scope::Block { to_block } else { Knowledge::default() };
            released[lane as usize] = Released { to_block, to_device };
        }
        released
    }

    /// Passes knowledge through the addresses of an atomic, volatile or ordered access, which
    /// `reads` them unless it is a store or a `red`. Says whether it raised a flag.
    pub fn signal(
        &mut self,
        access: &Access,
        reads: bool,
        ends_phase: Option<EndsPhase>,
        graph: &mut Graph,
    ) -> bool {
        let warp = access.at.warp;
        // Unlike a fence, a release speaks only through its own address.
        let released = releases(access.ordering)
            .then(|| self.release(warp, access.writers, access.scope, graph));
        let mut raised = false;
        if self.uses_graph() || !graph.flags.is_empty() {
            for lane in ones(access.at.lanes) {
                if reads {
                    self.read_flag(access, lane, graph);
                }
                if access.writers >> lane & 1 == 1 {
                    let mut tells = self.thread(warp * WARP_SIZE + lane).fenced;
                    if let Some(released) = &released {
                        let Released { to_block, to_device } = released[lane as usize];
                        tells.to_block = to_block;
                        tells.to_device =
                            if to_device.is_empty() { tells.to_device } else { to_device };
                    }
                    raised |= !tells.to_block.is_empty();
                    let (address, space) = (access.addresses[lane as usize], access.region.space);
                    let flag = if ends_phase.is_some() { waiting_room(address) } else { address };
                    self.raise_flag(flag, space, tells, graph);
                    if ends_phase.is_some_and(|ends| ends(access.values[0][lane as usize])) {
                        self.end_phase(address, graph);
                    }
                }
            }
        }
        raised
    }

    fn read_flag(&mut self, access: &Access, lane: u32, graph: &mut Graph) {
        let address = access.addresses[lane as usize];
        let near = self.flags.get(&address).copied().unwrap_or_default();
        let far = graph.flags.get(&address).copied().unwrap_or_default();
        let from_afar = !far.tells.is_empty() && far.only_block != Some(self.block);
        let news = News { told: graph.join(near, far.tells), from_afar };
        if !news.told.is_empty() {
            let acquired = acquires(access.ordering) && news.is_within(access.scope);
            self.thread_mut(access.at.warp, lane)
                .read_flag(Poll { address, news, acquired }, graph);
        }
    }

    fn end_phase(&mut self, barrier: u64, graph: &mut Graph) {
        if let Some(&near) = self.flags.get(&waiting_room(barrier)) {
            self.flags.insert(barrier, near);
        }
        if let Some(&far) = graph.flags.get(&waiting_room(barrier)) {
            graph.flags.insert(barrier, far);
        }
    }

    fn raise_flag(&mut self, address: u64, space: Space, tells: Released, graph: &mut Graph) {
        let far = if space == Space::Shared { Knowledge::default() } else { tells.to_device };
        if !far.is_empty() {
            let first = Flag { tells: Knowledge::default(), only_block: Some(self.block) };
            let flag = graph.flags.get(&address).copied().unwrap_or(first);
            let only_block = flag.only_block.filter(|&block| block == self.block);
            let flag = Flag { tells: graph.join(flag.tells, far), only_block };
            graph.flags.insert(address, flag);
        }
        if tells.to_block != far {
            let flag = self.flags.entry(address).or_default();
            *flag = graph.join(*flag, tells.to_block);
        }
    }

    pub fn warp_sync(&mut self, warp: u32, lanes: u32, whole_warp: bool, graph: &mut Graph) {
        self.now = graph.tick();
        if whole_warp {
            self.warp_synced[warp as usize] = self.now;
        }
        self.meet(Pool::default(), &[(warp, lanes)], whole_warp, graph);
    }

    pub fn uses_graph(&self) -> bool {
        !self.threads.is_empty()
    }

    /// A shuffle or a vote orders none of the lanes' own accesses, but it can tell them of a flag
    /// that one has read, which counts as reading it.
    pub fn exchange(&mut self, warp: u32, lanes: u32, graph: &mut Graph) {
        let mut pool = Pool::default();
        for lane in ones(lanes) {
            let Thread { poll, .. } = self.thread(warp * WARP_SIZE + lane);
            pool.add(Thread { poll, ..Thread::default() }, graph);
        }
        if pool.all != Thread::default() {
            self.update(warp, lanes, |thread| {
                thread.poll = Poll::default();
                thread.learn(&pool.all, graph);
            });
        }
    }

    /// Changes what each of `lanes` has learned: once for neighbours that have learned the same, so
    /// that they share the new nodes.
    fn update(&mut self, warp: u32, lanes: u32, mut change: impl FnMut(&mut Thread)) {
        let mut latest: Option<(Thread, Thread)> = None;
        for lane in ones(lanes) {
            let thread = self.thread_mut(warp, lane);
            let before = Thread { fenced: Released::default(), ..*thread };
            let (_, after) =
                *latest.insert(latest.filter(|it| it.0 == before).unwrap_or_else(|| {
                    let mut after = before;
                    change(&mut after);
                    (before, after)
                }));
            *thread = Thread { fenced: thread.fenced, ..after };
        }
    }

    /// The lanes arrive at barrier `id` and go on without waiting.
    pub fn pass_barrier(&mut self, id: u32, warp: u32, lanes: u32, graph: &mut Graph) {
        self.now = graph.tick();
        let mut pool = self.passed.remove(&id).unwrap_or_default();
        self.gather(&mut pool, warp, lanes, false, graph);
        self.passed.insert(id, pool);
    }

    pub fn release_barrier(&mut self, id: u32, meeting: &Meeting, graph: &mut Graph) {
        self.now = graph.tick();
        if meeting.whole_block {
            self.block_synced = self.now;
        }
        let pool = self.passed.remove(&id).unwrap_or_default();
        let groups: [_; 32] = std::array::from_fn(|warp| (warp as u32, meeting.waiters[warp]));
        self.meet(pool, &groups[..self.warp_synced.len()], meeting.whole_block, graph);
    }

    /// Each lane of `groups` learns what all know. If `timed`, a sync time covers their own accesses.
    fn meet(&mut self, mut pool: Pool, groups: &[(u32, u32)], timed: bool, graph: &mut Graph) {
        if timed && self.threads.is_empty() && pool.all == Thread::default() {
            return;
        }
        for &(warp, lanes) in groups.iter().filter(|group| group.1 != 0) {
            self.gather(&mut pool, warp, lanes, timed, graph);
        }
        for &(warp, lanes) in groups {
            for lane in ones(lanes) {
                let thread = self.thread_mut(warp, lane);
                *thread = pool.leaving(*thread);
            }
        }
    }

    fn gather(&self, pool: &mut Pool, warp: u32, lanes: u32, timed: bool, graph: &mut Graph) {
        ones(lanes).for_each(|lane| pool.add(self.thread(warp * WARP_SIZE + lane), graph));
        if !timed {
            let known = [pool.all.acquired, Knowledge::default()];
            pool.all.acquired = graph.publish(self.moment(warp), lanes, known);
        }
    }

    #[inline]
    pub fn moment(&self, warp: u32) -> Moment {
        let Self { block, block_synced, .. } = *self;
        Moment { block, warp, block_synced, warp_synced: self.warp_synced[warp as usize] }
    }

    fn thread(&self, thread: u32) -> Thread {
        self.threads.get(thread as usize).copied().unwrap_or_default()
    }

    fn thread_mut(&mut self, warp: u32, lane: u32) -> &mut Thread {
        self.threads.resize(self.warp_synced.len() * WARP_SIZE as usize, Thread::default());
        &mut self.threads[(warp * WARP_SIZE + lane) as usize]
    }
}

fn acquires(ordering: Ordering) -> bool {
    matches!(ordering, Ordering::Acquire | Ordering::AcqRel)
}

fn releases(ordering: Ordering) -> bool {
    matches!(ordering, Ordering::Release | Ordering::AcqRel)
}
