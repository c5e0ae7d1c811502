//! Calls and returns.

use super::Halted;
use super::path::Frame;
use super::schedule::{Flow, Runner};
use super::stack::{each_lane, groups};
use crate::alu::lanes::{Mask, lanes_of};
use crate::code::{Call, Callee, End, FrameLayout, Segment};
use crate::memory::address;
use crate::observe::{Halt, Site, Trap};
use crate::work;
use warplab_ptx as ptx;

impl<'a> Runner<'_, 'a> {
    /// The lanes of each callee leave as a path of their own.
    pub fn call(&mut self, segment: &Segment, call: &Call) -> Result<Flow, Halted> {
        let site = segment.end_site();
        self.check_work(site)?;
        let targets = *self.operand(call.target);
        for (address, lanes) in groups(self.path.lanes, |lane| targets[lane]) {
            match self.callee(address, call) {
                Some((Callee::Function { entry, frame }, function)) => {
                    self.check_gpu_stack(site, entry)?;
                    let frame = self.open_frame(segment, frame)?;
                    self.warp.stack.shadow.enter(self.cx, frame, lanes);
                    for (slot, param) in call.args.iter().zip(&function.params) {
                        self.copy(
                            lanes,
                            (self.path.frame, slot.offset),
                            (frame, param.offset),
                            slot.size,
                        );
                    }
                    if lanes == self.path.lanes {
                        self.path.descend(site, frame);
                        return Ok(Flow::Go(entry));
                    }
                    let mut path = self.path.split_off(lanes, self.path.segment);
                    path.descend(site, frame);
                    path.segment = entry;
                    self.warp.paths.push(path);
                }
                Some((Callee::System(system), _)) => {
                    self.system_call(site, system, call, lanes);
                    self.send(lanes & self.path.lanes, segment.next);
                }
                None => self.trap(site, lanes, &Trap::BadCall { address }),
            }
        }
        Ok(Flow::Gone)
    }

    pub fn return_to_caller(&mut self, site: Site) -> Flow {
        let program = self.cx.program;
        let callee = self.path.frame;
        let Some(caller) = self.path.ascend() else { return Flow::Gone };
        let segment = &program.segments[caller as usize];
        let function = &program.module.functions[program.sites[site as usize].function];
        if let End::Call(call) = &segment.end {
            for (slot, value) in call.returns.iter().zip(&function.returns) {
                self.copy(
                    self.path.lanes,
                    (callee, value.offset),
                    (self.path.frame, slot.offset),
                    slot.size,
                );
            }
        }
        Flow::Go(segment.next)
    }

    /// The function at `address`, if it takes and returns what the call passes and expects.
    fn callee(&self, address: u64, call: &Call) -> Option<(Callee, &'a ptx::Function)> {
        let index = address::function_at(address)?;
        let callee = (*self.cx.program.callees.get(index)?)?;
        let function = &self.cx.program.module.functions[index];
        let agree = |slots: &[ptx::Slot], params: &[ptx::Param]| {
            slots.iter().map(|slot| slot.size).eq(params.iter().map(|param| param.size))
        };
        let returns_agree = call.returns.is_empty() || agree(&call.returns, &function.returns);
        (agree(&call.args, &function.params) && returns_agree).then_some((callee, function))
    }

    /// Halts if the call to the function that starts at segment `entry` would overflow a GPU's stack.
    fn check_gpu_stack(&mut self, site: Site, entry: u32) -> Result<(), Halted> {
        let program = self.cx.program;
        let Some(frames) = &program.gpu_frames else { return Ok(()) };
        let callee = program.segments[entry as usize].first_site;
        let (mut bytes, mut is_a_call, limit) = (0, false, self.cx.stack_bytes);
        for &open in self.path.callers.iter().chain(&[site, callee]) {
            let frame = frames[program.sites[open as usize].function];
            (bytes, is_a_call) = (bytes + frame.bytes, is_a_call || frame.stays_a_call);
        }
        self.block.work += self.path.callers.len() as u64;
        if bytes <= limit || !is_a_call {
            return Ok(());
        }
        let depth = self.path.calls.len() as u32 + 1;
        Err(self.halt(site, Halt::GpuStackOverflow { depth, bytes, limit }))
    }

    fn open_frame(&mut self, segment: &Segment, layout: FrameLayout) -> Result<Frame, Halted> {
        let base = self.path.frame.base + self.path.frame.layout.rows();
        let depth = self.path.calls.len() + 1;
        self.block.work += work::WARP_WIDE;
        if depth > address::MOST_DEPTH
            || !self.block.grow(&mut self.warp.stack.rows, base + layout.rows())
        {
            return Err(self.halt(segment.end_site(), Halt::StackOverflow { depth: depth as u32 }));
        }
        Ok(Frame { base, layout })
    }

    /// Copies between two frames' parameter areas, in the largest pieces that stay aligned.
    fn copy(&mut self, lanes: Mask, from: (Frame, u32), to: (Frame, u32), bytes: u32) {
        let piece = 1 << (from.1 | to.1 | bytes | 8).trailing_zeros();
        let stack = &mut self.warp.stack;
        for done in (0..bytes).step_by(piece as usize) {
            self.block.work += work::WARP_WIDE;
            each_lane(lanes, |lane| {
                let value = stack.load(from.0.params(), lane, from.1 + done, piece);
                stack.store(to.0.params(), lane, to.1 + done, piece, value);
            });
            for lane in lanes_of(if stack.shadow.is_unused() { 0 } else { lanes }) {
                let taint = stack.shadow.load(from.0.params(), lane, from.1 + done, piece);
                stack.shadow.store(to.0.params(), lane, to.1 + done, piece, taint);
            }
        }
    }
}
