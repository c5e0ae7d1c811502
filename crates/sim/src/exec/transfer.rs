//! Moves the bytes of an access that is known to be sound, and tells the observers.

use super::path::Path;
use super::schedule::Runner;
use super::stack::{ALL_LANES, each_lane, first_lane};
use crate::alu::lanes::{LANES, Mask, Row, lanes_of};
use crate::code::{Action, Atomic, Extend, MemoryOp, Reg, Source};
use crate::memory::{Region, RegionId, Space, Words};
use crate::observe::{Access, Ordering};
use crate::work;
use warplab_ptx as ptx;

/// The longest vector.
const MOST_ELEMENTS: usize = 8;

/// The lanes of an access that fall in one region.
pub struct Part<'p> {
    pub region: &'p Region,
    pub words: &'p Words,
    pub addresses: &'p Row,
    pub lanes: Mask,
    pub consecutive: bool,
    pub request: Mask,
}

impl<'p> Part<'p> {
    /// The address of the first of `words`.
    #[inline]
    fn origin(&self) -> u64 {
        self.region.base.wrapping_sub(self.region.start)
    }

    #[inline]
    fn position(&self, lane: usize) -> u64 {
        self.addresses[lane].wrapping_sub(self.origin())
    }

    #[inline]
    fn event(
        &self,
        op: &MemoryOp,
        path: &'p Path,
        values: &'p [&'p Row],
        writers: Mask,
    ) -> Access<'p> {
        Access {
            at: path.at(op.site, self.lanes),
            kind: op.kind(),
            ordering: op.ordering,
            scope: op.scope,
            region: self.region,
            addresses: self.addresses,
            width: op.width,
            consecutive: self.consecutive,
            request: self.request,
            values,
            writers,
            contents: self.words,
        }
    }

    /// Loads the element that is `skip` bytes into each lane's vector.
    #[inline]
    fn load(&self, op: &MemoryOp, skip: u64, row: &mut Row) {
        let (words, addresses, origin) =
            (self.words.view(), self.addresses, self.origin().wrapping_sub(skip));
        let position = |lane: usize| addresses[lane].wrapping_sub(origin);
        match op.size {
            4 if self.is_whole_line(op) => words.load_line(position(0), row),
            4 => each_lane(self.lanes, |lane| row[lane] = words.load(position(lane), 4)),
            size => {
                lanes_of(self.lanes).for_each(|lane| row[lane] = words.load(position(lane), size))
            }
        }
    }

    #[inline]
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

    /// For an access that is not consecutive. Three lanes tell well enough whether it has a pattern.
    #[inline]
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
    pub fn transfer(&mut self, op: &MemoryOp, part: &Part) {
        if op.ordering != Ordering::Weak {
            self.block.work += work::PER_LANE_ORDERED * u64::from(part.lanes.count_ones());
        }
        if !part.consecutive {
            self.block.work += part.work_per_lane() * u64::from(part.lanes.count_ones());
        }
        match &op.action {
            Action::Load(dst) => self.load(op, part, dst),
            Action::Store(src) => self.store(op, part, src),
            Action::Atomic(atomic) => self.atomic(op, part, atomic),
        }
    }

    fn load(&mut self, op: &MemoryOp, part: &Part, dst: &[(Reg, Extend)]) {
        if part.region.id != RegionId::Params {
            let event = part.event(op, &self.path, &[], 0);
            self.block.observers.tell(|observer| observer.access(&event));
        }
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
                    part.region.space != Space::Shared,
                );
            }
        }
    }

    fn store(&mut self, op: &MemoryOp, part: &Part, src: &[Source]) {
        self.preserve(part);
        let mut rows = [part.addresses; MOST_ELEMENTS];
        for (row, &source) in rows.iter_mut().zip(src) {
            *row = self.warp.stack.get(self.path.frame.base, source);
        }
        let values = &rows[..src.len()];
        let event = part.event(op, &self.path, values, part.lanes);
        self.block.observers.tell(|observer| observer.access(&event));
        for (element, row) in (0..).zip(values) {
            part.store(op, element * u64::from(op.size), row);
        }
        self.block.progressed |= part.region.space != Space::Shared;
    }

    /// No other host thread can touch the place: global atomics make the launch serial.
    #[inline(never)]
    fn atomic(&mut self, op: &MemoryOp, part: &Part, atomic: &Atomic) {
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
        let event = part.event(op, &self.path, &values, writers);
        self.block.observers.tell(|observer| observer.access(&event));
        self.block.progressed |= global && old != new;
        self.warp.polls.record(part.lanes, part.addresses, &old, global);
        if let Some(dst) = atomic.dst {
            self.set(dst, part.lanes, &old);
        }
    }

    /// What an atomic leaves in memory.
    pub fn combine(&self, atomic: &Atomic, space: ptx::Space, old: u64, lane: usize) -> u64 {
        let [value, compare] = [atomic.value, atomic.compare]
            .map(|source| self.operand(source)[lane] & atomic.ty.mask());
        crate::alu::atomic(atomic.op, atomic.ty, space, old, value, compare)
    }

    #[inline]
    fn preserve(&self, part: &Part) {
        let (Some(snapshot), RegionId::Buffer(buffer)) = (&self.cx.snapshot, part.region.id) else {
            return;
        };
        // An aligned access never crosses a page, and a consecutive warp touches at most two.
        let ends = 1 << first_lane(part.lanes) | 1 << part.lanes.ilog2();
        let lanes = if part.consecutive { ends } else { part.lanes };
        snapshot.preserve(buffer, part.words, lanes_of(lanes).map(|lane| part.position(lane)));
    }
}
