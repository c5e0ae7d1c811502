//! Decodes `cp.async` and `mbarrier` into ordinary accesses.
//!
//! A copy is made at once, as a load and a store, which is one of the times that a GPU may choose.
//! It is left to the checks to say whether the kernel waited for it. A barrier is a word of shared
//! memory: an arrival is a releasing atomic, and a test is an acquiring load. So a warp that waits
//! gives way as any spinning warp does, and the race check sees what the barrier orders.

use super::Lowering;
use crate::alu::lanes::{LaneFn, Row};
use crate::alu::mbarrier;
use crate::code::{Action, Atomic, Extend, Guard, Inputs, MemoryOp, Op, Reg, Source};
use crate::observe::{Ordering, Site};
use std::array::from_fn;
use warplab_ptx::{self as ptx, Async, AtomicOp, CopyLength, Operand, Type};

/// Makes a [`LaneFn`] of an expression over one lane of up to three sources.
macro_rules! each_lane {
    (|$a:pat_param, $b:pat_param, $c:pat_param| $result:expr) => {
        (|out: &mut Row, a: &Row, b: &Row, c: &Row, _: &Row| {
            *out = from_fn(|lane| {
                let ($a, $b, $c) = (a[lane], b[lane], c[lane]);
                u64::from($result)
            })
        }) as LaneFn
    };
}

impl Lowering<'_> {
    pub(super) fn asynchronous(&mut self, op: Async, site: Site) {
        match op {
            Async::Copy { to, from, bytes, length } => {
                self.async_copy([to, from], bytes, length, site)
            }
            Async::Group(step) => self.emit(Op::CopyGroup { site, step }),
            Async::Track { barrier, arrives } => {
                // The checks learn from this load which phase the copies belong to.
                self.barrier_state(&ptx::Access { order: Ordering::Relaxed, ..barrier }, site);
                self.arrival(&barrier, None, Operand::Imm(arrives.into()), false, site);
            }
            Async::Init { barrier, count } => {
                let (state, count) = (self.temporary(), self.source(count));
                self.compute(state, each_lane!(|count, _, _| mbarrier::new(count)), [count; 3]);
                self.access(&barrier, 1, Action::Store(vec![Source::Reg(state)]), site);
            }
            Async::Arrive { barrier, dst, count, drop } => {
                self.arrival(&barrier, Some(dst.0), count, drop, site);
            }
            Async::Test { barrier, dst, phase, by_parity } => {
                let (state, asked) = (self.barrier_state(&barrier, site), self.source(phase));
                let test = match by_parity {
                    true => each_lane!(|now, parity, _| mbarrier::is_over(now, parity)),
                    false => {
                        each_lane!(|now, then, _| mbarrier::is_over(now, mbarrier::phase(then)))
                    }
                };
                self.compute(dst.0, test, [state, asked, asked]);
            }
            Async::PendingCount { dst, state } => {
                let state = self.source(state);
                self.compute(dst.0, each_lane!(|state, _, _| mbarrier::pending(state)), [state; 3]);
            }
        }
    }

    fn barrier_state(&mut self, barrier: &ptx::Access, site: Site) -> Source {
        let state = self.temporary();
        self.access(barrier, 1, Action::Load(vec![(state, Extend::NONE)]), site);
        Source::Reg(state)
    }

    fn arrival(
        &mut self,
        at: &ptx::Access,
        dst: Option<Reg>,
        count: Operand,
        drop: bool,
        site: Site,
    ) {
        let (op, value) = (AtomicOp::Arrive { drop }, self.source(count));
        let atomic = Atomic { op, ty: Type::B64, dst, value, compare: value };
        self.access(at, 1, Action::Atomic(atomic), site);
    }

    fn async_copy(&mut self, ends: [ptx::Access; 2], bytes: u32, length: CopyLength, site: Site) {
        let ty = if bytes == 4 { Type::B32 } else { Type::B64 };
        let rows: Vec<Reg> = (0..bytes / ty.bytes()).map(|_| self.temporary()).collect();
        let [to, from] = ends.map(|end| ptx::Access { ty, ..end });
        let load = Action::Load(rows.iter().map(|&row| (row, Extend::NONE)).collect());
        let store = Action::Store(rows.iter().map(|&row| Source::Reg(row)).collect());
        if length == CopyLength::Bytes(Operand::Imm(bytes.into())) {
            self.access(&from, rows.len(), load, site);
            return self.access(&to, rows.len(), store, site);
        }
        let (zero, all, chosen) = (self.bits(0), self.bits(bytes.into()), self.temporary());
        for &row in &rows {
            self.compute(row, each_lane!(|zero, _, _| zero), [zero; 3]);
        }
        let (is_whole, sources) = match length {
            CopyLength::Bytes(length) => {
                (each_lane!(|length, all, _| length >= all), [self.source(length), all, all])
            }
            CopyLength::NoneIf(ptx::Condition { value, negated }) => {
                let keeps = self.bits(negated.into());
                (each_lane!(|ignore, keeps, _| ignore == keeps), [self.source(value), keeps, keeps])
            }
        };
        self.only_if(chosen, is_whole, sources, |this| this.access(&from, rows.len(), load, site));
        self.access(&to, rows.len(), store, site);
        if let CopyLength::Bytes(_) = length {
            self.copy_part([to, from], [sources[0], all], bytes, [chosen, rows[0]], site);
        }
    }

    /// Lanes that copy less than all do so in aligned pieces: one for each bit of their length.
    fn copy_part(
        &mut self,
        ends: [ptx::Access; 2],
        [length, all]: [Source; 2],
        bytes: u32,
        [chosen, value]: [Reg; 2],
        site: Site,
    ) {
        let address = self.temporary();
        let types = [Type::B64, Type::B32, Type::B16, Type::B8];
        for ty in types.into_iter().filter(|ty| ty.bytes() < bytes) {
            let piece = self.bits(ty.bytes().into());
            let [to, from] = ends.map(|end| ptx::Access { ty, ..end });
            let load = self.memory_op(&from, 1, Action::Load(vec![(value, Extend::NONE)]), site);
            let store = self.memory_op(&to, 1, Action::Store(vec![Source::Reg(value)]), site);
            let has_piece = each_lane!(|length, all, piece| length < all && length & piece != 0);
            let after_larger_pieces = each_lane!(|base, length, piece| {
                base.wrapping_add(length & (2 * piece).wrapping_neg())
            });
            self.only_if(chosen, has_piece, [length, all, piece], |this| {
                for op in [load, store] {
                    this.compute(address, after_larger_pieces, [op.base, length, piece]);
                    this.emit(Op::Memory(Box::new(MemoryOp { base: Source::Reg(address), ..op })));
                }
            });
        }
    }

    /// Emits steps for the lanes that pass both the instruction's guard and `test`.
    fn only_if(
        &mut self,
        row: Reg,
        test: LaneFn,
        sources: [Source; 3],
        steps: impl FnOnce(&mut Self),
    ) {
        let guard = self.guard.take();
        if guard.is_some() {
            self.compute(row, each_lane!(|_, _, _| false), sources);
        }
        self.guard = guard;
        self.compute(row, test, sources);
        self.guard = Some(Guard { predicate: Source::Reg(row), negated: false });
        steps(self);
        self.guard = guard;
    }

    fn compute(&mut self, dst: Reg, run: LaneFn, [a, b, c]: [Source; 3]) {
        self.emit(Op::Lanes { run, dst, inputs: Inputs::new(dst, [a, b, c, c]) });
    }
}
