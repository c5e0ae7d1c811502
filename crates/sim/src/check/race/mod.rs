//! Finds data races in shared and global memory.
//!
//! Two accesses race if different threads touch the same byte, at least one writes, and nothing
//! orders them. The check asks whether the program *guarantees* an order, not which came first
//! here, so one run finds a race that a GPU would lose only now and then.
//!
//! Each access goes through three steps:
//!
//! 1. [`shadow`] gives the earlier accesses to the same bytes, less those that their [`strength`]
//!    lets it meet, and then keeps this one.
//! 2. [`order`] says whether each of those happened before it. Nearly always a barrier or a warp
//!    sync did that, and comparing two times is enough. Only a hand-over through a fence and a
//!    flag, or a barrier of some of the threads, needs a search of the [`graph`].
//! 3. [`conflict`] looks at what is left lane by lane, excuses what is harmless, and reports.
//!
//! One shadow for the whole launch would make blocks wait for each other. So they first run in
//! parallel, each with a shadow of its own, and leave only a [`footprint`]: the bytes that they
//! read and wrote. In most kernels no block touches what another writes, and then no race between
//! blocks is possible. If two footprints do collide, the launch is undone and run again in block
//! order, with one shadow for all. Either way, findings never depend on the host's timing.
//!
//! Three kinds of access take a shorter way, with the same findings. Those whose [`Sharing`] rules
//! out a race get no record, [`quiet_reads`] get one only if a write comes near, and
//! [`flag_stores`] are compared when they reach memory.

mod conflict;
mod flag_stores;
mod footprint;
mod graph;
mod order;
mod phases;
mod quiet_reads;
mod shadow;
mod strength;
mod thread;

use super::barrier::Meeting;
use super::lock;
use super::runs::{self, LINE_BYTES, Run, Shape};
use super::tally::Reporter;
use crate::analysis::Code;
use crate::memory::{RegionId, Sharing, Space, Span};
use crate::observe::{Access, AccessKind, Arrival, At, LaunchInfo, Order, Ordering, Scope};
use conflict::Comparison;
use flag_stores::{FlagStores, Noted};
use footprint::Footprints;
use graph::Graph;
use order::BlockOrder;
use quiet_reads::QuietReads;
use shadow::{Record, Shadow};
use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use strength::{Class, Strength};
use warplab_grid::WARP_SIZE;
use warplab_ptx::Op;

/// What the blocks of a launch share.
pub(super) struct Races {
    blocks: Blocks,
    buffer_bytes: u64,
}

enum Blocks {
    Parallel(Footprints, FlagStores),
    Serial(Arc<Mutex<History>>),
}

/// The accesses to global memory so far: one block's in a parallel run, and all blocks' in a serial one.
struct History {
    shadow: Shadow,
    graph: Graph,
}

impl History {
    fn new(buffer_bytes: u64) -> Arc<Mutex<Self>> {
        Arc::new(Mutex::new(Self { shadow: Shadow::new(buffer_bytes), graph: Graph::default() }))
    }
}

impl Races {
    pub fn new(info: &LaunchInfo, order: Order) -> Self {
        let buffer_bytes = info.buffer_bytes;
        let blocks = match order {
            Order::Parallel => {
                Blocks::Parallel(Footprints::default(), FlagStores::new(buffer_bytes))
            }
            Order::Serial => Blocks::Serial(History::new(buffer_bytes)),
        };
        Self { blocks, buffer_bytes }
    }

    pub fn blocks_collided(&self) -> bool {
        matches!(&self.blocks, Blocks::Parallel(footprints, flags) if footprints.collided() || flags.need_graph())
    }

    pub fn detector<'a>(&'a self, code: &'a Code) -> Detector<'a> {
        let (history, parallel) = match &self.blocks {
            Blocks::Parallel(footprints, flags) => {
                (History::new(self.buffer_bytes), Some((footprints, flags)))
            }
            Blocks::Serial(history) => (history.clone(), None),
        };
        Detector {
            code,
            history,
            parallel,
            shared: Shadow::new(0),
            quiet: QuietReads::new(),
            order: BlockOrder::new(code),
            deferred: VecDeque::new(),
            deferred_order: BlockOrder::new(code),
            runs: Vec::new(),
        }
    }
}

/// Checks one batch of blocks.
pub(super) struct Detector<'a> {
    code: &'a Code,
    history: Arc<Mutex<History>>,
    parallel: Option<(&'a Footprints, &'a FlagStores)>,
    /// Shared memory since the last barrier of the whole block.
    shared: Shadow,
    quiet: QuietReads,
    order: BlockOrder,
    /// The flag stores that have not reached memory.
    deferred: VecDeque<Noted>,
    deferred_order: BlockOrder,
    /// Of the access in hand.
    runs: Vec<Run>,
}

impl Detector<'_> {
    pub fn block_begin(&mut self, block: u64) {
        self.shared.clear();
        self.quiet.clear();
        // Blocks run in order, so the index wraps only after 2^32 of them have run.
        self.order.block_begin(block as u32, &mut lock(&self.history).graph);
    }

    pub fn block_end(&mut self) {
        if let Some((footprints, flags)) = self.parallel {
            if self.order.uses_graph() {
                flags.handed_over.store(true, Relaxed);
            }
            let history = &mut *lock(&self.history);
            history.shadow.lines().iter().for_each(|line| footprints.add(line));
            history.shadow.clear();
            history.graph.clear();
        }
    }

    pub fn fence(&mut self, at: At, scope: Scope) {
        if let Op::Fence { order, .. } = self.code.instruction(at.site).op {
            self.order.fence(at, scope, order, &mut lock(&self.history).graph);
        }
    }

    /// For an atomic, volatile or ordered access.
    fn signal(&mut self, access: &Access) -> Strength {
        let site = access.at.site;
        let op = &self.code.instruction(site).op;
        let is_red = matches!(op, Op::Atomic { dst: None, .. });
        let reads = access.kind != AccessKind::Store && !is_red;
        let ends_phase = phases::of_arrival(access, op);
        let raised = self.order.signal(access, reads, ends_phase, &mut lock(&self.history).graph);
        let class = match (access.ordering, access.region.space) {
            (Ordering::Volatile, Space::Shared) if !raised => Class::Volatile,
            (_, Space::Shared) => Class::Device,
            (Ordering::Volatile, _) if self.code.load(site).writes_back => Class::Volatile,
            _ if access.scope == Scope::Block => Class::Block,
            _ => Class::Device,
        };
        let element_bytes = match op {
            Op::Atomic { access, .. } => access.ty.element().bytes(),
            _ => self.code.element_bytes(site, access.width),
        };
        Strength::new(class, element_bytes)
    }

    pub fn warp_sync(&mut self, at: At) {
        let whole_warp = at.lanes == self.code.lanes(at.warp);
        self.order.warp_sync(at.warp, at.lanes, whole_warp, &mut lock(&self.history).graph);
    }

    pub fn exchange(&mut self, at: At) {
        if self.order.uses_graph() {
            self.order.exchange(at.warp, at.lanes, &mut lock(&self.history).graph);
        }
    }

    pub fn barrier_arrive(&mut self, &Arrival { at, id, waits, .. }: &Arrival) {
        if !waits {
            self.order.pass_barrier(id, at.warp, at.lanes, &mut lock(&self.history).graph);
        }
    }

    pub fn barrier_release(&mut self, id: u32, meeting: &Meeting) {
        self.order.release_barrier(id, meeting, &mut lock(&self.history).graph);
        if meeting.whole_block {
            self.shared.clear();
            self.quiet.clear();
        }
    }

    /// The wait for an asynchronous copy counts as a write. The copy's start was checked as one.
    pub fn copy_landed(&mut self, at: At, run: &Run) {
        let record = Record {
            time: self.order.now,
            block: self.order.block,
            site: self.code.user_site(at),
            thread: (at.warp * WARP_SIZE + run.first_lane) as u16,
            shape: run.shape,
            action: AccessKind::Store.into(),
            strength: Strength::PLAIN,
        };
        let start = run.line * LINE_BYTES + u64::from(run.shape.offset);
        if self.quiet.is_disturbed_by_write(Span { start, end: start + u64::from(run.shape.width) })
        {
            self.quiet.move_to(&mut self.shared, &mut self.runs);
        }
        self.shared.access(RegionId::Shared(0), run, record, |_| {});
    }

    #[inline(always)]
    pub fn access(&mut self, access: &Access, reporter: &mut Reporter) {
        if access.sharing == Sharing::ReadOnly {
            return;
        }
        let (at, load) = (access.at, self.code.load(access.at.site));
        let strength = match access.ordering {
            Ordering::Weak if load.guess => Strength::new(Class::Volatile, access.width),
            Ordering::Weak if access.kind != AccessKind::Atomic => Strength::PLAIN,
            _ => self.signal(access),
        };
        let record = Record {
            time: self.order.now,
            block: self.order.block,
            site: self.code.user_site(at),
            thread: (at.warp * WARP_SIZE) as u16,
            shape: Shape::default(),
            action: access.kind.into(),
            strength,
        };
        if access.sharing == Sharing::Deferred {
            if access.kind == AccessKind::Store {
                let (moment, rank) = (self.order.moment(at.warp), reporter.reserve_rank());
                self.deferred.push_back(Noted { record, moment, rank });
            }
            return;
        }
        if access.region.space == Space::Shared {
            let reads = access.kind == AccessKind::Load;
            if reads && strength == Strength::PLAIN && self.quiet.list(access, record, load) {
                return;
            }
            if reads || self.quiet.is_disturbed_by_write(access.span) {
                self.quiet.move_to(&mut self.shared, &mut self.runs);
            }
        }
        runs::split(access.into(), load, &mut self.runs);
        self.compare(access, record, reporter);
    }

    #[inline(always)]
    fn compare(&mut self, access: &Access, record: Record, reporter: &mut Reporter) {
        let History { shadow, graph } = &mut *lock(&self.history);
        self.parallel.iter().for_each(|(footprints, _)| footprints.prepare(access.region));
        // All shared arrays lie in one memory, whose lines the runs count.
        let (shadow, region) = match access.region.space {
            Space::Shared => (&mut self.shared, RegionId::Shared(0)),
            _ => (shadow, access.region.id),
        };
        reporter.work += crate::work::PER_RECORD * self.runs.len() as u64;
        for run in &self.runs {
            let record = record.of_run(run);
            let mut comparison = Comparison::new(access, run, record, &self.order, graph, reporter);
            shadow.access(region, run, record, |earlier| comparison.with(earlier));
            comparison.with_itself();
        }
    }

    pub fn deferred_store(&mut self, access: &Access, reporter: &mut Reporter) {
        let Some(((_, flags), noted)) = self.parallel.zip(self.deferred.pop_front()) else {
            return;
        };
        runs::split(access.into(), Default::default(), &mut self.runs);
        flags.check(access, &self.runs, noted, &mut self.deferred_order, reporter);
    }
}
