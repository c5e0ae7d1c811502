//! Follows undefined values from where they arise to where they are used, as MemorySanitizer does.
//!
//! Reading an unwritten register or byte, or shuffling from an absent lane, is no fault: correct
//! kernels do so and drop the result. It gives a [`Taint`], which says which bits are undefined and
//! where they came from, and which travels with the value through registers, calls, and local and
//! shared memory. Observers are told when it decides a branch or an address, or reaches global
//! memory, an atomic or a print.
//!
//! A warp whose registers have never held a taint pays one test for each instruction.

mod collective;
mod flow;
mod memory;
mod padding;
mod shadow;

pub use collective::exchange;
pub use memory::SharedTaints;
pub use shadow::{Shadow, Taint};

use super::path::Frame;
use super::schedule::Runner;
use super::stack::{first_lane, groups};
use crate::alu::lanes::{LANES, Mask, lanes_of};
use crate::code::{Action, End, Op, Reg, Segment, Source, Step};
use crate::observe::{Birth, Site, UndefinedUse, Unset, Usage};
use crate::work;

impl Runner<'_, '_> {
    /// Checks a step's sources and gives its destinations their taints, before it runs. What a load
    /// brings or a store takes is left to the access.
    #[inline(never)]
    pub fn follow_step(&mut self, step: &Step, lanes: Mask) {
        if let Some(guard) = step.guard {
            self.require(guard.predicate, self.path.lanes, step.site, Usage::Branch);
        }
        let (mut tainted, mut has_result) = (0, false);
        step.op.sources(|source| tainted |= self.tainted(source) & lanes);
        step.op.destinations(|_| has_result = true);
        match &step.op {
            _ if tainted == 0 => {}
            Op::Memory(op) => {
                self.require(op.base, lanes, step.site, Usage::Address);
                if let Action::Atomic(atomic) = &op.action {
                    self.require(atomic.value, lanes, step.site, Usage::Atomic);
                    self.require(atomic.compare, lanes, step.site, Usage::Atomic);
                }
            }
            Op::StoreParam { .. } => {}
            _ if has_result => return self.spread(step, lanes, tainted),
            op => op.sources(|source| self.require(source, lanes, step.site, Usage::Address)),
        }
        step.op.destinations(|reg| self.define(reg, lanes));
    }

    /// The same for the instruction that ends a segment.
    #[inline(never)]
    pub fn follow_end(&mut self, segment: &Segment, lanes: Mask) {
        let site = segment.end_site();
        if let Some(guard) = segment.guard {
            self.require(guard.predicate, self.path.lanes, site, Usage::Branch);
        }
        segment.end.deciders(|source| self.require(source, lanes, site, Usage::Branch));
        if !matches!(segment.end, End::Collective(_)) {
            segment.end.destinations(|reg| self.define(reg, lanes));
        }
    }

    fn charge(&mut self, lanes: Mask) {
        self.block.checking_work += work::PER_LANE_UNDEFINED * u64::from(lanes.count_ones());
    }

    fn define(&mut self, reg: Reg, lanes: Mask) {
        self.warp.stack.shadow.clear(self.path.frame.base + reg as usize, lanes);
    }

    #[inline]
    pub fn tainted(&self, source: Source) -> Mask {
        self.warp.stack.shadow.lanes_of_source(self.path.frame.base, source)
    }

    /// A lane's taint in an operand of the instruction at `site`.
    fn taint(&self, source: Source, lane: usize, site: Site) -> Option<Taint> {
        let taint = self.warp.stack.shadow.of_source(self.path.frame.base, source, lane)?;
        Some(taint.read_by(|| self.birth(site, lane, Unset::Register)))
    }

    fn birth(&self, site: Site, lane: usize, cause: Unset) -> Birth {
        let site = self.cx.info.user_site(self.path.at(site, self.path.lanes));
        Birth { site, thread: self.path.warp * LANES as u32 + lane as u32, cause }
    }

    /// Reports the lanes in which an operand is undefined.
    #[inline]
    fn require(&mut self, source: Source, lanes: Mask, site: Site, usage: Usage) {
        if self.tainted(source) & lanes != 0 {
            let mut taints = [None; LANES];
            lanes_of(lanes).for_each(|lane| taints[lane] = self.taint(source, lane, site));
            self.report_use(site, usage, &taints);
        }
    }

    /// Tells observers of the lanes that have a taint, in one event for each place of birth.
    #[cold]
    pub fn report_use(&mut self, site: Site, usage: Usage, taints: &[Option<Taint>; LANES]) {
        self.charge(Mask::MAX);
        let birth = |lane: usize| taints[lane].map(|taint| taint.birth);
        for (_, lanes) in groups(Mask::MAX, |lane| birth(lane).map(|birth| birth.site)) {
            let Some(birth) = birth(first_lane(lanes)) else { continue };
            let region = match birth.cause {
                Unset::Shared(read) => self.cx.shared_array(read.address).cloned(),
                Unset::Global(read) => {
                    self.cx.with_allocation(read.address, |found| Some(found?.region.clone()))
                }
                _ => None,
            };
            let at = self.path.at(site, lanes);
            let event = UndefinedUse { at, usage, birth, region: region.as_ref() };
            self.block.observers.tell(|observer| observer.undefined_use(&event));
        }
    }
}

impl Shadow {
    /// The lanes enter a function, whose locals and registers they have not written.
    #[inline]
    pub fn enter(&mut self, cx: &super::Context, frame: Frame, lanes: Mask) {
        let Frame { base, layout } = frame;
        let registers = &cx.program.registers[layout.function as usize];
        if !cx.checks
            || self.is_unused() && layout.local_bytes == 0 && registers.maybe_unset.is_empty()
        {
            return;
        }
        self.forget(base..base + layout.rows(), lanes);
        self.unwrite(base + layout.first_local_row()..base + layout.rows(), lanes);
        for &reg in &registers.maybe_unset {
            let taint = Taint::of_unset_register(registers.masks[reg as usize]);
            lanes_of(lanes).for_each(|lane| self.set(base + reg as usize, lane, Some(taint)));
        }
    }
}
