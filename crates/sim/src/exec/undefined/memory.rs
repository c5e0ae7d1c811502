//! Undefined values on their way into and out of memory.
//!
//! Shared and local memory keep a value's taint. Global memory is where results go, so it keeps
//! only which bytes are written: an undefined value that is stored there is a use, unless it is
//! padding or goes to the heap, and then its bytes stay as unwritten as they were.

use super::padding::Pieces;
use super::shadow::{Taint, bits_of_bytes};
use crate::alu::lanes::{LANES, Mask, lanes_of};
use crate::code::{Action, Atomic, Extend, MemoryOp, Reg, Source, Window};
use crate::exec::access::window_of;
use crate::exec::schedule::Runner;
use crate::exec::stack::select;
use crate::exec::transfer::Part;
use crate::memory::{Region, RegionId, Space, Words};
use crate::observe::{AccessKind, Site, Unset, UnsetRead, Usage};
use rustc_hash::FxHashMap;
use warplab_ptx as ptx;

/// The taints that were stored in shared memory, by byte. One holds while its byte counts as unwritten.
pub type SharedTaints = FxHashMap<u64, Taint>;

impl Part<'_> {
    /// The lanes that touch a byte which holds no defined value.
    #[inline(always)]
    pub fn undefined_lanes(&self, width: u32) -> Mask {
        let written = &self.words.written;
        match written.surely_has(self.span.into()) {
            true => 0,
            false => select(self.lanes, |lane| written.missing(self.position(lane), width) != 0),
        }
    }

    #[inline(always)]
    fn mark_written(&self, width: u32, lanes: Mask) {
        let written = &self.words.written;
        if self.consecutive && lanes == self.lanes {
            written.add(self.span.into());
        } else if !written.surely_has(self.span.into()) {
            let positions = lanes_of(lanes).map(|lane| self.position(lane));
            positions.for_each(|position| written.add(position..position + u64::from(width)));
        }
    }
}

impl Runner<'_, '_> {
    #[inline(always)]
    pub fn follow_load(&mut self, op: &MemoryOp, part: &Part, dst: &[(Reg, Extend)]) {
        let lanes = if self.cx.checks { part.undefined_lanes(op.width) } else { 0 };
        if lanes != 0 {
            self.taint_loaded(op, part, dst, lanes);
        }
    }

    #[cold]
    fn taint_loaded(&mut self, op: &MemoryOp, part: &Part, dst: &[(Reg, Extend)], lanes: Mask) {
        dst.iter().for_each(|_| self.charge(lanes));
        let pieces = Pieces::around(&self.cx.info, op.site);
        for lane in lanes_of(lanes) {
            let address = part.addresses[lane];
            let read = UnsetRead { kind: AccessKind::Load, address, width: op.width };
            for (element, &(reg, extend)) in (0..).zip(dst) {
                let position = part.position(lane) + element * u64::from(op.size);
                let may_be_padding = pieces.may_be_struct()
                    && part.words.written.missing(pieces.anchor(position), 1) == 0;
                let place =
                    Place { region: part.region, words: part.words, position, size: op.size };
                let taint = self.taint_at(place, op.site, lane, read, may_be_padding);
                self.set_loaded(reg, lane, extend, taint);
            }
        }
    }

    fn set_loaded(&mut self, reg: Reg, lane: usize, extend: Extend, taint: Option<Taint>) {
        let taint = taint.and_then(|taint| taint.with_bits(extend.apply(taint.bits)));
        self.warp.stack.shadow.set(self.path.frame.base + reg as usize, lane, taint);
    }

    fn taint_at(
        &self,
        Place { region, words, position, size }: Place,
        site: Site,
        lane: usize,
        read: UnsetRead,
        may_be_padding: bool,
    ) -> Option<Taint> {
        // The driver clears its own shared memory.
        if *region.name == *ptx::Variable::RESERVED_SHARED {
            return None;
        }
        let shared = region.space == Space::Shared;
        let birth =
            self.birth(site, lane, if shared { Unset::Shared(read) } else { Unset::Global(read) });
        let of_byte = |byte: usize| {
            let stored = self.block.shared_taints.get(&(position + byte as u64)).filter(|_| shared);
            let taint = stored.copied().unwrap_or(Taint { bits: 0xff, birth, may_be_padding });
            taint.with_bits(taint.bits << (8 * byte))
        };
        lanes_of(words.written.missing(position, size) as Mask).map(of_byte).fold(None, Taint::join)
    }

    #[inline(always)]
    pub fn follow_store(&mut self, op: &MemoryOp, part: &Part, src: &[Source]) {
        if !self.cx.checks {
            return part.words.assume_written();
        }
        let mut tainted = 0;
        if self.warp.stack.shadow.in_registers {
            src.iter().for_each(|&source| tainted |= self.tainted(source) & part.lanes);
        }
        part.mark_written(op.width, part.lanes & !tainted);
        if tainted != 0 {
            self.store_taints(op, part, src, tainted);
        }
    }

    #[cold]
    fn store_taints(&mut self, op: &MemoryOp, part: &Part, src: &[Source], lanes: Mask) {
        src.iter().for_each(|_| self.charge(lanes));
        let (pieces, written) = (Pieces::around(&self.cx.info, op.site), &part.words.written);
        let mut results = [None; LANES];
        for lane in lanes_of(lanes) {
            for (element, &source) in (0..).zip(src) {
                let start = part.position(lane) + element * u64::from(op.size);
                let taint = self.taint(source, lane, op.site).and_then(|it| it.part(0, op.size));
                let is_padding = |taint: Taint| {
                    let has_data = pieces.count > 1 || taint.part(0, 1).is_none();
                    taint.may_be_padding && pieces.may_be_struct() && has_data
                };
                let is_result = matches!(part.region.id, RegionId::Buffer(_))
                    && taint.is_some_and(|taint| !is_padding(taint));
                results[lane] = results[lane].or(taint.filter(|_| is_result));
                for (byte, at) in (0..op.size).zip(start..) {
                    match taint.filter(|_| !is_result).and_then(|taint| taint.part(byte, 1)) {
                        None => written.add(at..at + 1),
                        Some(taint) if part.region.space == Space::Shared => {
                            written.remove(at..at + 1);
                            self.block.shared_taints.insert(at, taint);
                        }
                        Some(_) => {}
                    }
                }
            }
        }
        self.report_use(op.site, Usage::Result, &results);
    }

    #[inline]
    pub fn follow_atomic(&mut self, op: &MemoryOp, part: &Part, atomic: &Atomic) {
        if !self.cx.checks {
            return part.words.assume_written();
        }
        let lanes = part.undefined_lanes(op.width);
        if lanes == 0 {
            return;
        }
        // An exchange whose result nothing reads is how an atomic store is often spelled.
        if atomic.op != ptx::AtomicOp::Exch || atomic.dst.is_some() {
            let mut taints = [None; LANES];
            for lane in lanes_of(lanes) {
                let (address, position) = (part.addresses[lane], part.position(lane));
                let read = UnsetRead { kind: AccessKind::Atomic, address, width: op.width };
                let place =
                    Place { region: part.region, words: part.words, position, size: op.size };
                taints[lane] = self.taint_at(place, op.site, lane, read, false);
                part.mark_written(op.width, 1 << lane);
            }
            self.report_use(op.site, Usage::Atomic, &taints);
        }
        part.mark_written(op.width, lanes);
    }

    /// One lane's access at `offset` in the area of local memory that starts at row `area`.
    #[inline]
    pub fn follow_local(&mut self, op: &MemoryOp, area: usize, lane: usize, offset: u32) {
        let offset_of = |element: usize| offset + element as u32 * op.size;
        match &op.action {
            Action::Load(dst) => {
                for (element, &(reg, extend)) in dst.iter().enumerate() {
                    if !self.warp.stack.shadow.is_defined(area, lane, offset_of(element), op.size) {
                        self.charge(1 << lane);
                        let taint = self.local_taint(op, area, lane, offset, offset_of(element));
                        self.set_loaded(reg, lane, extend, taint);
                    }
                }
            }
            Action::Store(src) => {
                for (element, &source) in src.iter().enumerate() {
                    let taint = self.taint(source, lane, op.site);
                    self.warp.stack.shadow.store(area, lane, offset_of(element), op.size, taint);
                }
            }
            Action::Atomic(_) => {
                let mut taints = [None; LANES];
                taints[lane] = self.local_taint(op, area, lane, offset, offset);
                self.report_use(op.site, Usage::Atomic, &taints);
                self.warp.stack.shadow.store(area, lane, offset, op.size, None);
            }
        }
    }

    /// The taint of the element at `offset`, in a vector that starts at `start`.
    #[cold]
    fn local_taint(
        &self,
        op: &MemoryOp,
        area: usize,
        lane: usize,
        start: u32,
        offset: u32,
    ) -> Option<Taint> {
        let shadow = &self.warp.stack.shadow;
        let bits = bits_of_bytes(shadow.unwritten(area, lane, offset, op.size));
        let fresh = (bits != 0).then(|| {
            // An enum's unused payload can be long, so here only the copy's first byte must be set.
            let pieces = Pieces::around(&self.cx.info, op.site);
            let first = u64::from(start).saturating_sub(pieces.lead) as u32;
            let may_be_padding = pieces.may_be_struct()
                && [first, pieces.local_anchor(offset.into()) as u32]
                    .into_iter()
                    .any(|byte| shadow.unwritten(area, lane, byte, 1) == 0);
            Taint { bits, birth: self.birth(op.site, lane, Unset::Local), may_be_padding }
        });
        Taint::join(shadow.load(area, lane, offset, op.size), fresh)
    }

    /// A load from the running call's parameter area, which holds only what was stored in it.
    pub fn follow_param_load(&mut self, dst: Reg, lanes: Mask, at: u32, size: u32, extend: Extend) {
        for lane in lanes_of(lanes) {
            let taint = self.warp.stack.shadow.load(self.path.frame.params(), lane, at, size);
            self.set_loaded(dst, lane, extend, taint);
        }
    }

    pub fn follow_param_store(&mut self, site: Site, src: Source, lanes: Mask, at: u32, size: u32) {
        for lane in lanes_of(lanes) {
            let taint = self.taint(src, lane, site);
            self.warp.stack.shadow.store(self.path.frame.params(), lane, at, size, taint);
        }
    }

    /// The taint of the byte at a generic address, which a system call at `site` reads.
    pub fn taint_of_byte(&self, site: Site, lane: usize, generic: u64) -> Option<Taint> {
        if !self.cx.checks {
            return None;
        }
        let (window, start) = window_of(generic);
        let address = generic.wrapping_sub(start);
        let within = |region: &Region, words: &Words| {
            let position =
                region.holds(address, 1).then(|| address - region.base + region.start)?;
            let read = UnsetRead { kind: AccessKind::Load, address, width: 1 };
            self.taint_at(Place { region, words, position, size: 1 }, site, lane, read, false)
        };
        match window {
            Window::Local => {
                let (area, shadow) = (self.local_area(address), &self.warp.stack.shadow);
                let offset = area.offset(address, 1)?;
                let birth = self.birth(site, lane, Unset::Local);
                match shadow.unwritten(area.first_row, lane, offset, 1) {
                    0 => shadow.load(area.first_row, lane, offset, 1),
                    _ => Some(Taint { bits: 0xff, birth, may_be_padding: false }),
                }
            }
            Window::Shared => within(self.cx.shared_array(address)?, self.shared),
            _ => self
                .cx
                .with_allocation(address, |found| within(&found?.region, found?.words.as_ref()?)),
        }
    }
}

/// An aligned value in global or shared memory.
struct Place<'p> {
    region: &'p Region,
    words: &'p Words,
    position: u64,
    size: u32,
}
