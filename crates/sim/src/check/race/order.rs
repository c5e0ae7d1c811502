//! Happens-before, for the threads of the block that runs.
//!
//! A barrier of the whole block, or a sync of the whole warp, is just a time: all before it is
//! ordered. Flags and partial meetings go through the [`Graph`], which other kernels never touch.

use super::graph::{Graph, Knowledge, Moment, Time};
use super::shadow::{Record, Strength};
use crate::alu::lanes::ones;
use crate::analysis::Code;
use crate::check::barrier::Meeting;
use crate::memory::Space;
use crate::observe::{Access, AccessKind, Ordering, Scope};
use rustc_hash::FxHashMap;
use warplab_grid::WARP_SIZE;

/// Which accesses of other threads are known to come before a thread's next one.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Thread {
    /// From barriers, syncs and the flags that it polled earlier.
    learned: Knowledge,
    /// What the flag at `polled_address` told it. A flag only gains, so a new poll replaces this.
    polled: Knowledge,
    polled_address: u64,
    /// What a flag that it raises tells its own block, and what it tells all blocks.
    fenced_for_block: Knowledge,
    fenced_for_device: Knowledge,
}

impl Thread {
    fn known(&self) -> [Knowledge; 2] {
        [self.learned, self.polled]
    }

    fn poll(&mut self, address: u64, flag: Knowledge, graph: &mut Graph) {
        if flag.is_empty() {
            return;
        }
        if self.polled_address != address {
            self.learned = graph.join(self.learned, self.polled);
        }
        (self.polled, self.polled_address) = (flag, address);
    }
}

/// Gathers what threads know as they meet.
#[derive(Clone, Copy, Default)]
struct Pool {
    all: Thread,
    /// Neighbours mostly know the same, and are then joined once.
    previous: Thread,
}

impl Pool {
    fn add(&mut self, thread: Thread, graph: &mut Graph) {
        let Self { all, previous } = self;
        let mut join = |all: &mut Knowledge, new: Knowledge, previous: Knowledge| {
            if new != previous {
                *all = graph.join(*all, new);
            }
        };
        join(&mut all.learned, thread.learned, previous.learned);
        join(&mut all.learned, thread.polled, previous.polled);
        join(&mut all.fenced_for_block, thread.fenced_for_block, previous.fenced_for_block);
        join(&mut all.fenced_for_device, thread.fenced_for_device, previous.fenced_for_device);
        *previous = thread;
    }
}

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

    /// Whether `address` is a flag and `thread` has been handed something. It may then reset the
    /// flag plainly, as the last block does with its counter.
    pub fn owns_flag(&self, thread: u32, address: u64, graph: &Graph) -> bool {
        self.thread(thread).known().iter().any(|known| !known.is_empty())
            && (self.flags.contains_key(&address) || graph.flags.contains_key(&address))
    }

    pub fn fence(&mut self, warp: u32, lanes: u32, scope: Scope, graph: &mut Graph) {
        self.now = graph.tick();
        let moment = self.moment(warp);
        let mut latest: Option<([Knowledge; 2], Knowledge)> = None;
        for lane in ones(lanes) {
            let thread = self.thread_mut(warp, lane);
            let known = thread.known();
            let same = latest.filter(|latest| latest.0 == known);
            let past = same.map_or_else(|| graph.publish(moment, lanes, known), |same| same.1);
            latest = Some((known, past));
            thread.fenced_for_block = past.of_lanes(1 << lane);
            if scope > Scope::Block {
                thread.fenced_for_device = thread.fenced_for_block;
            }
        }
    }

    /// Passes knowledge through the addresses of an atomic, volatile or ordered access.
    pub fn signal(&mut self, access: &Access, graph: &mut Graph) -> Strength {
        let warp = access.at.warp;
        if matches!(access.ordering, Ordering::Release | Ordering::AcqRel) {
            self.fence(warp, access.writers, access.scope, graph);
        }
        let mut raised = false;
        if !self.threads.is_empty() || !graph.flags.is_empty() {
            for lane in ones(access.at.lanes) {
                let address = access.addresses[lane as usize];
                if access.kind != AccessKind::Store {
                    self.read_flag(warp, lane, address, graph);
                }
                if access.writers >> lane & 1 == 1 {
                    raised |= self.raise_flag(
                        warp * WARP_SIZE + lane,
                        address,
                        access.region.space,
                        graph,
                    );
                }
            }
        }
        match access.ordering {
            Ordering::Volatile if !raised => Strength::Volatile,
            _ => Strength::Atomic,
        }
    }

    fn read_flag(&mut self, warp: u32, lane: u32, address: u64, graph: &mut Graph) {
        let [near, far] = [&self.flags, &graph.flags]
            .map(|flags| flags.get(&address).copied().unwrap_or_default());
        let flag = graph.join(near, far);
        if !flag.is_empty() {
            self.thread_mut(warp, lane).poll(address, flag, graph);
        }
    }

    /// Whether the thread had fenced, so that its write is a flag.
    fn raise_flag(&mut self, thread: u32, address: u64, space: Space, graph: &mut Graph) -> bool {
        let Thread { fenced_for_block: near, fenced_for_device, .. } = self.thread(thread);
        let far = if space == Space::Shared { Knowledge::default() } else { fenced_for_device };
        if !far.is_empty() {
            let flag = graph.join(graph.flags.get(&address).copied().unwrap_or_default(), far);
            graph.flags.insert(address, flag);
        }
        if near != far {
            let flag = self.flags.entry(address).or_default();
            *flag = graph.join(*flag, near);
        }
        !near.is_empty()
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
            let Thread { polled, .. } = self.thread(warp * WARP_SIZE + lane);
            pool.add(Thread { polled, ..Thread::default() }, graph);
        }
        let told = pool.all.learned;
        let mut latest = (Knowledge::default(), told);
        for lane in ones(lanes).filter(|_| !told.is_empty()) {
            let thread = self.thread_mut(warp, lane);
            if thread.learned != latest.0 {
                latest = (thread.learned, graph.join(thread.learned, told));
            }
            (thread.learned, thread.polled) = (latest.1, Knowledge::default());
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
            ones(lanes).for_each(|lane| *self.thread_mut(warp, lane) = pool.all);
        }
    }

    fn gather(&self, pool: &mut Pool, warp: u32, lanes: u32, timed: bool, graph: &mut Graph) {
        ones(lanes).for_each(|lane| pool.add(self.thread(warp * WARP_SIZE + lane), graph));
        if !timed {
            let known = [pool.all.learned, Knowledge::default()];
            pool.all.learned = graph.publish(self.moment(warp), lanes, known);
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
