//! Moves the bytes of an access that is known to be sound, and tells the observers.

use super::Context;
use super::path::Path;
use super::schedule::Runner;
use super::stack::{ALL_LANES, each_lane, first_lane};
use crate::alu::lanes::{LANES, Mask, Row, lanes_of};
use crate::code::{Action, Atomic, Extend, MemoryOp, Reg, Source};
use crate::memory::{Claim, Region, RegionId, Sharing, Snapshot, Space, Span, Upset, Words};
use crate::observe::{Access, Ordering};
use crate::work;
use std::sync::atomic::Ordering::Relaxed;
use warplab_ptx as ptx;

/// The longest vector.
const MOST_ELEMENTS: usize = 8;

/// The lanes of an access that fall in one region.
pub struct Part<'p> {
    pub region: &'p Region,
    pub words: &'p Words,
    pub addresses: &'p Row,
    pub span: Span,
    pub lanes: Mask,
    pub consecutive: bool,
    pub request: Mask,
}

impl<'p> Part<'p> {
    /// The address of the first of `words`.
    #[inline(always)]
    fn origin(&self) -> u64 {
        self.region.base.wrapping_sub(self.region.start)
    }

    #[inline(always)]
    pub fn position(&self, lane: usize) -> u64 {
        self.addresses[lane].wrapping_sub(self.origin())
    }

    #[inline(always)]
    fn event(
        &self,
        op: &MemoryOp,
        path: &'p Path,
        values: &'p [&'p Row],
        writers: Mask,
        sharing: Sharing,
    ) -> Access<'p> {
        Access {
            at: path.at(op.site, self.lanes),
            kind: op.kind(),
            ordering: op.ordering,
            scope: op.scope,
            region: self.region,
            addresses: self.addresses,
            span: self.span,
            width: op.width,
            consecutive: self.consecutive,
            sharing,
            request: self.request,
            values,
            writers,
            contents: self.words,
        }
    }

    /// Loads the element that is `skip` bytes into each lane's vector.
    #[inline(always)]
    fn load(&self, op: &MemoryOp, skip: u64, row: &mut Row) {
        let (words, addresses, origin) =
            (self.words.view(), self.addresses, self.origin().wrapping_sub(skip));
        let position = |lane: usize| addresses[lane].wrapping_sub(origin);
        match op.size {
            size if self.span.end - self.span.start == op.width.into() => {
                let value = words.load(self.span.start + skip, size);
                each_lane(self.lanes, |lane| row[lane] = value);
            }
            4 if self.is_whole_line(op) => words.load_line(position(0), row),
            4 if self.lanes == ALL_LANES => words.gather(addresses, origin, row),
            4 => each_lane(self.lanes, |lane| row[lane] = words.load(position(lane), 4)),
            size => {
                lanes_of(self.lanes).for_each(|lane| row[lane] = words.load(position(lane), size))
            }
        }
    }

    #[inline(always)]
    fn store(&self, op: &MemoryOp, skip: u64, row: &Row) {
        let (words, addresses, origin) =
            (self.words.view(), self.addresses, self.origin().wrapping_sub(skip));
        let position = |lane: usize| addresses[lane].wrapping_sub(origin);
        match op.size {
            4 if self.is_whole_line(op) => words.store_line(position(0), row),
            4 => each_lane(self.lanes, |lane| words.store(position(lane), 4, row[lane])),
            size => {
                lanes_of(self.lanes).for_each(|lane| words.store(position(lane), size, row[lane]))
            }
        }
    }

    /// Whether a store would change memory.
    #[cold]
    fn differs_from(&self, op: &MemoryOp, values: &[&Row]) -> bool {
        (0..).zip(values).any(|(element, row)| {
            let mut present = **row;
            self.load(op, element * u64::from(op.size), &mut present);
            lanes_of(self.lanes).any(|lane| (present[lane] ^ row[lane]) << (64 - 8 * op.size) != 0)
        })
    }

    /// For an access that is not consecutive. Three lanes tell well enough whether it has a pattern.
    #[inline(always)]
    fn work_per_lane(&self) -> u64 {
        const LINE_BYTES: u64 = 128;
        let [a, b, c] =
            [0, 1, 2].map(|next| self.addresses[(first_lane(self.lanes) + next) % LANES]);
        let strides = [b.wrapping_sub(a), c.wrapping_sub(b)];
        let far = (strides[0] | strides[1]) >= LINE_BYTES;
        match (self.region.space, far) {
            (Space::Global, true) if strides[0] != strides[1] => work::PER_LANE_SCATTERED,
            (_, true) => work::PER_LANE_APART,
            (Space::Global, false) => work::PER_LANE_STRIDED,
            _ => 0,
        }
    }

    /// The commonest access of all: every lane takes the next word.
    fn is_whole_line(&self, op: &MemoryOp) -> bool {
        self.consecutive && self.lanes == ALL_LANES && op.width == 4
    }
}

impl Runner<'_, '_> {
    #[inline(always)]
    pub fn transfer(&mut self, op: &MemoryOp, part: &Part) {
        if op.ordering != Ordering::Weak {
            self.block.work += work::PER_LANE_ORDERED * u64::from(part.lanes.count_ones());
        }
        if !part.consecutive {
            self.block.work += part.work_per_lane() * u64::from(part.lanes.count_ones());
        }
        let Some(sharing) = self.claim(op, part) else {
            return self.cx.halted.store(true, Relaxed);
        };
        match (&op.action, part.region.id) {
            (Action::Load(dst), _) => self.load(op, part, dst, sharing),
            (_, RegionId::Buffer(buffer)) if sharing == Sharing::Deferred => {
                self.defer(op, part, buffer)
            }
            (Action::Store(src), _) => self.store(op, part, src),
            (Action::Atomic(atomic), _) => self.atomic(op, part, atomic),
        }
    }

    /// `None` if a parallel run cannot make the access, and must be thrown away.
    #[inline(always)]
    fn claim(&self, op: &MemoryOp, part: &Part) -> Option<Sharing> {
        let Some(claims) = &self.cx.claims else { return Some(Sharing::Any) };
        let refuse = || {
            claims.upset(Upset::NeedsOrder);
            None
        };
        let buffer = match part.region.id {
            RegionId::Buffer(buffer) => buffer,
            RegionId::Heap(_) => return refuse(),
            _ => return Some(Sharing::Any),
        };
        let claim = match op.action {
            Action::Load(_) => Claim::Read,
            Action::Store(ref src) if op.deferrable && self.is_flag(op, part, src[0]) => {
                Claim::Flag
            }
            Action::Store(_) => Claim::Write,
            // Which thread comes first to unwritten bytes depends on the order.
            Action::Atomic(ref atomic) if op.deferrable && part.undefined_lanes(op.width) == 0 => {
                Claim::Atomic { width: atomic.ty.element().bytes() }
            }
            Action::Atomic(_) => return refuse(),
        };
        match claims.claim(buffer, claim)? {
            sharing if sharing == Sharing::Deferred || op.ordering == Ordering::Weak => {
                Some(sharing)
            }
            _ => refuse(),
        }
    }

    /// The log keeps one place and one defined value for the whole warp.
    #[inline(never)]
    fn is_flag(&self, op: &MemoryOp, part: &Part, value: Source) -> bool {
        let values = self.operand(value);
        part.span.end - part.span.start == op.width.into()
            && lanes_of(part.lanes).all(|lane| values[lane] == values[first_lane(part.lanes)])
            && self.tainted(value) & part.lanes == 0
    }

    #[inline(never)]
    fn defer(&mut self, op: &MemoryOp, part: &Part, buffer: u32) {
        let (stack, log) = (&self.warp.stack, &mut self.block.log);
        let values = match &op.action {
            Action::Atomic(atomic) => {
                let values = stack.get(self.path.frame.base, atomic.value);
                log.atomic(buffer, part, op, atomic, values);
                self.warp.polls.any = true;
                values
            }
            Action::Store(src) => {
                let values = stack.get(self.path.frame.base, src[0]);
                log.flag(buffer, part, op, self.path.warp, values[first_lane(part.lanes)]);
                values
            }
            Action::Load(_) => return,
        };
        let values = [values];
        let event = part.event(op, &self.path, &values, part.lanes, Sharing::Deferred);
        self.block.observers.tell(|observer| observer.access(&event));
    }

    #[inline(always)]
    fn load(&mut self, op: &MemoryOp, part: &Part, dst: &[(Reg, Extend)], sharing: Sharing) {
        if part.region.id != RegionId::Params {
            let event = part.event(op, &self.path, &[], 0, sharing);
            self.block.observers.tell(|observer| observer.access(&event));
        }
        self.follow_load(op, part, dst);
        for (element, &(reg, extend)) in (0..).zip(dst) {
            let row = &mut self.warp.stack.rows[self.path.frame.base + reg as usize];
            part.load(op, element * u64::from(op.size), row);
            if extend.is_signed() {
                lanes_of(part.lanes).for_each(|lane| row[lane] = extend.apply(row[lane]));
            }
            if op.ordering != Ordering::Weak {
                self.warp.polls.record(
                    part.lanes,
                    part.addresses,
                    row,
                    part.region.space == Space::Global,
                );
            }
        }
    }

    #[inline(always)]
    fn store(&mut self, op: &MemoryOp, part: &Part, src: &[Source]) {
        if let RegionId::Buffer(buffer) = part.region.id {
            let positions = lanes_of(part.lanes).map(|lane| part.position(lane));
            self.cx.preserve(buffer, part.words, part.span, positions);
        }
        self.follow_store(op, part, src);
        let mut rows = [part.addresses; MOST_ELEMENTS];
        for (row, &source) in rows.iter_mut().zip(src) {
            *row = self.warp.stack.get(self.path.frame.base, source);
        }
        let values = &rows[..src.len()];
        let event = part.event(op, &self.path, values, part.lanes, Sharing::Any);
        self.block.observers.tell(|observer| observer.access(&event));
        if self.block.watchdog.suspicious && part.region.space != Space::Shared {
            self.block.watchdog.since.global_changed |= part.differs_from(op, values);
        }
        for (element, row) in (0..).zip(values) {
            part.store(op, element * u64::from(op.size), row);
        }
        self.block.progressed |= part.region.space != Space::Shared;
    }

    /// No other host thread can touch the place: a parallel run defers global atomics, or ends.
    #[inline(never)]
    fn atomic(&mut self, op: &MemoryOp, part: &Part, atomic: &Atomic) {
        self.follow_atomic(op, part, atomic);
        let global = part.region.space != Space::Shared;
        let space = if global { ptx::Space::Global } else { ptx::Space::Shared };
        let (mut old, mut new, mut writers) = ([0; LANES], [0; LANES], part.lanes);
        for lane in lanes_of(part.lanes) {
            old[lane] = part.words.load(part.position(lane), op.size);
            new[lane] = self.combine(atomic, space, old[lane], lane);
            part.words.view().store(part.position(lane), op.size, new[lane]);
            let expected = self.operand(atomic.compare)[lane] & atomic.ty.mask();
            writers &=
                !(Mask::from(atomic.op == ptx::AtomicOp::Cas && old[lane] != expected) << lane);
        }
        let values = [&new];
        let event = part.event(op, &self.path, &values, writers, Sharing::Any);
        self.block.observers.tell(|observer| observer.access(&event));
        self.block.progressed |= global && old != new;
        self.block.watchdog.since.global_changed |= global && old != new;
        // One that could have been deferred cannot be a poll, and must take turns as it would then.
        match global && op.deferrable {
            true => self.warp.polls.any = true,
            false => self.warp.polls.record(part.lanes, part.addresses, &old, global),
        }
        if let Some(dst) = atomic.dst {
            self.set(dst, part.lanes, &old);
        }
    }

    /// What an atomic leaves in memory.
    pub fn combine(&self, atomic: &Atomic, space: ptx::Space, old: u64, lane: usize) -> u64 {
        let [value, compare] = [atomic.value, atomic.compare]
            .map(|source| self.operand(source)[lane] & atomic.ty.mask());
        updated(atomic.op, atomic.ty, space, old, value, compare)
    }
}

/// [`crate::alu::atomic`], with the sums that nearly all atomics are done on the spot.
#[inline(always)]
pub fn updated(
    op: ptx::AtomicOp,
    ty: ptx::Type,
    space: ptx::Space,
    old: u64,
    value: u64,
    compare: u64,
) -> u64 {
    let [a, b] = [old, value].map(|bits| f32::from_bits(bits as u32));
    match (op, ty) {
        (ptx::AtomicOp::Add, ptx::Type::U32 | ptx::Type::S32) => {
            (old as u32).wrapping_add(value as u32).into()
        }
        (ptx::AtomicOp::Add, ptx::Type::F32)
            if a.is_normal() && b.is_normal() && (a + b).is_normal() =>
        {
            (a + b).to_bits().into()
        }
        _ => crate::alu::atomic(op, ty, space, old, value, compare),
    }
}

impl Context<'_> {
    /// Saves what a parallel run is about to overwrite at these positions, which lie in `span`.
    #[inline(always)]
    pub fn preserve(
        &self,
        buffer: u32,
        words: &Words,
        span: Span,
        positions: impl Iterator<Item = u64>,
    ) {
        let Some(snapshot) = &self.snapshot else { return };
        // An aligned access never crosses a page.
        match Snapshot::is_wide(&span.into()) {
            true => positions.for_each(|at| snapshot.preserve(buffer, words, at..at + 1)),
            false => snapshot.preserve(buffer, words, span.into()),
        }
    }
}
