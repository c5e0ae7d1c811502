//! The instructions inside a segment.

use super::schedule::Runner;
use super::stack::{each_lane, select};
use crate::alu::lanes::{Mask, Row, lanes_of};
use crate::code::{Guard, Op, Reg, Scalar, Source, Step, Varying};
use crate::memory::{RegionId, Space, address};
use crate::work;
use std::array::from_fn;
use warplab_ptx as ptx;

impl Runner<'_, '_> {
    #[inline(always)]
    pub fn step(&mut self, step: &Step) {
        let lanes = self.passing(step.guard);
        if self.warp.stack.shadow.in_registers {
            self.follow_step(step, lanes);
        }
        if lanes == 0 {
            return;
        }
        match step.op {
            Op::Lanes { run, dst, ref inputs } => {
                let lanes = self.widened(lanes);
                if lanes != Mask::MAX {
                    self.block.work += u64::from(lanes.count_ones()) / work::LANES_PER_BLEND;
                }
                self.warp.stack.compute(self.path.frame.base, lanes, run, dst, inputs);
            }
            Op::Read { dst, value } => self.read(lanes, dst, value),
            Op::Memory(ref op) => super::access::access(self, op, lanes),
            Op::Pause { after } => self.pause(step.site, after),
            _ => self.step_by_lane(step, lanes),
        }
    }

    /// The path's lanes in which the guard holds.
    #[inline(always)]
    pub fn passing(&self, guard: Option<Guard>) -> Mask {
        match guard {
            None => self.path.lanes,
            Some(guard) => self.path.lanes & self.warp.stack.passing(self.path.frame.base, guard),
        }
    }

    #[inline]
    pub fn operand(&self, source: Source) -> &Row {
        self.warp.stack.get(self.path.frame.base, source)
    }

    #[inline]
    pub fn register(&mut self, reg: Reg) -> &mut Row {
        &mut self.warp.stack.rows[self.path.frame.base + reg as usize]
    }

    #[inline(always)]
    pub fn set(&mut self, reg: Reg, lanes: Mask, values: &Row) {
        let lanes = self.widened(lanes);
        self.warp.stack.set(self.path.frame.base + reg as usize, lanes, values);
    }

    /// Lanes that have exited will never look at their registers, so a whole row can be written.
    #[inline]
    fn widened(&self, lanes: Mask) -> Mask {
        if lanes == self.warp.live { Mask::MAX } else { lanes }
    }

    #[inline(always)]
    fn read(&mut self, lanes: Mask, dst: Reg, value: Varying) {
        let uniform = match value {
            Varying::ThreadIdx(axis) => {
                let row = &self.cx.thread_indices[self.path.warp as usize][usize::from(axis)];
                return self.set(dst, lanes, row);
            }
            Varying::OfLane(value) => {
                return self.set(dst, lanes, &from_fn(|lane| value(lane as u64)));
            }
            Varying::BlockIdx(axis) => self.block.index[usize::from(axis)].into(),
            Varying::Warp => self.path.warp.into(),
            Varying::Sm => self.block.linear % u64::from(self.cx.sms),
            Varying::Steps(mask) => self.warp.steps & mask,
            Varying::ActiveMask => lanes.into(),
            Varying::Address(area, offset) => {
                address::of_area(self.path.calls.len(), area).wrapping_add_signed(offset)
            }
        };
        let (lanes, row) = (self.widened(lanes), self.register(dst));
        each_lane(lanes, |lane| row[lane] = uniform);
    }

    #[inline(never)]
    fn step_by_lane(&mut self, step: &Step, lanes: Mask) {
        self.block.work += work::PER_LANE * u64::from(lanes.count_ones());
        let params = self.path.frame.params();
        match step.op {
            Op::Scalar(ref scalar) => self.scalar(scalar, lanes),
            Op::LoadParam { dst, offset, size, extend } => {
                let values =
                    from_fn(|lane| extend.apply(self.warp.stack.load(params, lane, offset, size)));
                self.set(dst, lanes, &values);
                if !self.warp.stack.shadow.is_unused() {
                    self.follow_param_load(dst, lanes, offset, size, extend);
                }
            }
            Op::StoreParam { src, offset, size } => {
                let values = *self.operand(src);
                each_lane(lanes, |lane| {
                    self.warp.stack.store(params, lane, offset, size, values[lane])
                });
                if !self.warp.stack.shadow.is_unused() {
                    self.follow_param_store(step.site, src, lanes, offset, size);
                }
            }
            Op::IsSpace { dst, src, space } => {
                let inside = select(lanes, |lane| self.space_of(self.operand(src)[lane]) == space);
                self.set(dst, lanes, &from_fn(|lane| u64::from(inside >> lane & 1)));
            }
            Op::CopyGroup { site, step } => {
                let at = self.path.at(site, lanes);
                self.block.observers.tell(|observer| observer.copy_group(at, step));
            }
            Op::Fence { site, scope } => {
                let at = self.path.at(site, lanes);
                self.block.observers.tell(|observer| observer.fence(at, scope));
            }
            Op::Lanes { .. } | Op::Read { .. } | Op::Memory(_) | Op::Pause { .. } => {}
        }
    }

    fn scalar(&mut self, scalar: &Scalar, lanes: Mask) {
        self.block.work += work::PER_LANE_COMPUTED * u64::from(lanes.count_ones());
        for lane in lanes_of(lanes) {
            let [a, b, c, d] = scalar.src;
            let input = |source| self.operand(source)[lane];
            let inputs = [input(a), input(b), input(c), input(d)];
            for (&dst, value) in scalar.dst.iter().zip(crate::alu::eval(&scalar.op, inputs)) {
                self.register(dst)[lane] = value;
            }
        }
    }

    fn space_of(&self, generic: u64) -> ptx::Space {
        let is_constant = |address| {
            self.cx.buffers.near(address).is_some_and(|buffer| buffer.region.space == Space::Const)
        };
        match generic {
            _ if address::same_slot(generic, address::SHARED_WINDOW) => ptx::Space::Shared,
            _ if address::same_slot(generic, address::LOCAL_WINDOW) => ptx::Space::Local,
            _ if address::owner(generic) == Some(RegionId::Params) => ptx::Space::Param,
            _ if is_constant(generic) => ptx::Space::Const,
            _ => ptx::Space::Global,
        }
    }
}
