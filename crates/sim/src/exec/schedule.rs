//! Which lanes of a warp run next.
//!
//! A warp starts as one [`Path`]: a set of lanes, and the place that they have reached. A branch on
//! which they disagree splits it in two. There is no stack of places to rejoin at. Instead the code
//! is numbered so that every segment comes before those that it leads to (see `code::order`), and
//! the path with the lowest number always runs. Lanes that took the short arm of an `if` so stand
//! at its end until the others arrive, and paths that stand at one place merge.
//!
//! That rule alone would hang a lock: the lanes that spin on it are earlier than the lane that
//! holds it. So at the end of each loop iteration the path is asked whether it is only waiting
//! (see [`Polls`](super::path::Polls)). If it is, it is set aside until the warp's other lanes and
//! the block's other warps have had a turn. That is the forward progress of Volta and later.
//!
//! Turns are measured in [`work`], never in time, so every run interleaves alike.

use super::block::Common;
use super::path::{Path, State, Warp};
use super::stack::groups;
use super::{Context, Halted, collective};
use crate::alu::lanes::Mask;
use crate::code::{End, Segment, Source};
use crate::memory::Words;
use crate::observe::{Halt, Site, Trap};
use crate::work;
use multiversion::multiversion;

/// A loop that seems not to be waiting still gives way to its warp's other lanes once in this many
/// turns, in case it reads a flag with plain loads.
const YIELD_EVERY: u64 = 64;

/// Runs one path of a warp, with all that its instructions can reach.
pub struct Runner<'r, 'a> {
    pub cx: &'a Context<'a>,
    pub shared: &'r Words,
    pub block: &'r mut Common<'a>,
    pub warp: &'r mut Warp<'a>,
    /// The block's warps before this one, and those after it.
    pub neighbours: [&'r [Warp<'a>]; 2],
    pub path: Path,
    /// The block's work at which this warp's turn ends.
    deadline: u64,
}

/// What a path does after a segment.
pub enum Flow {
    Go(u32),
    Wait(State),
    /// The warp's turn is over.
    Pause,
    /// None of its lanes is left.
    Gone,
}

/// Gives the warp a turn. It ends when no lane can go on, or when its time is up.
#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+lzcnt+popcnt"))]
pub fn take_turn<'a>(
    cx: &'a Context<'a>,
    shared: &Words,
    block: &mut Common<'a>,
    warp: &mut Warp<'a>,
    neighbours: [&[Warp<'a>]; 2],
) -> Result<(), Halted> {
    let spinning = warp.paths.iter_mut().filter(|path| path.state == State::Spinning);
    spinning.for_each(|path| path.state = State::Ready);
    (warp.polls.any, warp.polls.global) = (false, false);
    let deadline = block.work + work::SLICE;
    loop {
        while let Some(path) = warp.take_earliest() {
            if !(Runner { cx, shared, block, warp, neighbours, path, deadline }).follow()? {
                return Ok(());
            }
        }
        if !warp.any(State::Meeting) || !collective::gather(cx, block, warp) {
            return Ok(());
        }
    }
}

impl Runner<'_, '_> {
    /// Runs the path for as long as it is the earliest. False if the warp's turn is over.
    #[inline(always)]
    fn follow(mut self) -> Result<bool, Halted> {
        let turn_goes_on = loop {
            let segment = &self.cx.program.segments[self.path.segment as usize];
            self.enter(segment)?;
            for step in &segment.ops {
                self.step(step);
            }
            match self.leave(segment)? {
                Flow::Go(next) => self.path.segment = next,
                Flow::Wait(state) => {
                    self.path.state = state;
                    break true;
                }
                Flow::Pause => break false,
                Flow::Gone => return Ok(true),
            }
            if self.warp.has_caught_up_with(&self.path) {
                break true;
            }
        };
        self.block.work += (self.warp.paths.len() * (1 + self.path.calls.len())) as u64;
        self.warp.paths.push(self.path);
        Ok(turn_goes_on)
    }

    #[inline(always)]
    fn enter(&mut self, segment: &Segment) -> Result<(), Halted> {
        if segment.instructions == 0 {
            return Ok(());
        }
        self.warp.steps += u64::from(segment.instructions);
        self.block.work += segment.work;
        self.block.watchdog.since.effects.add(segment.effects);
        if let Some(limit) = self.cx.max_steps.filter(|&limit| self.warp.steps > limit) {
            return Err(self.stop_at_limit(segment.first_site, limit));
        }
        let at = self.path.at(segment.first_site, self.path.lanes);
        self.block.observers.tell(|observer| observer.instructions(at, segment.instructions));
        Ok(())
    }

    #[inline(always)]
    fn leave(&mut self, segment: &Segment) -> Result<Flow, Halted> {
        let (site, lanes) = (segment.end_site(), self.path.lanes);
        let skipping = lanes & !self.passing(segment.guard);
        if self.warp.stack.shadow.in_registers {
            self.follow_end(segment, lanes & !skipping);
        }
        if let End::Branch(target) = segment.end {
            self.report_branch(
                site,
                lanes,
                skipping != 0 && skipping != lanes && target != segment.next,
            );
        }
        if skipping == lanes {
            return Ok(Flow::Go(segment.next));
        }
        self.send(skipping, segment.next);
        Ok(match &segment.end {
            End::Fall => Flow::Go(segment.next),
            End::Latch => self.latch(segment)?,
            End::Branch(target) => Flow::Go(*target),
            End::Table { index, targets } => self.jump(site, *index, targets),
            End::Call(call) => self.call(segment, call)?,
            End::Return => self.return_to_caller(site),
            End::Exit => {
                let at = self.path.at(site, self.path.lanes);
                self.block.observers.tell(|observer| observer.exit(at));
                self.retire(self.path.lanes);
                Flow::Gone
            }
            End::Trap => {
                let lacks_workspace = self.cx.program.syncs_grid && !self.cx.cooperative;
                let trap = if lacks_workspace { Trap::NotCooperative } else { Trap::Instruction };
                self.trap(site, self.path.lanes, &trap);
                Flow::Gone
            }
            End::Barrier(barrier) => self.arrive(site, barrier),
            End::Collective(collective) => self.meet(segment, collective),
        })
    }

    /// Ends a loop iteration, which is the only place where a path yields.
    #[inline(always)]
    fn latch(&mut self, segment: &Segment) -> Result<Flow, Halted> {
        self.check_work(segment.first_site)?;
        let out_of_time = self.block.work >= self.deadline;
        if !(self.warp.polls.repeated() | out_of_time) {
            return Ok(Flow::Go(segment.next));
        }
        self.path.segment = segment.next;
        self.block.waited_on_global |= self.warp.polls.global;
        let gives_way = self.warp.polls.any
            || self.block.watchdog.suspicious
            || (self.block.work / work::SLICE).is_multiple_of(YIELD_EVERY);
        Ok(if gives_way { Flow::Wait(State::Spinning) } else { Flow::Pause })
    }

    fn jump(&mut self, site: Site, index: Source, targets: &[u32]) -> Flow {
        let (indices, lanes) = (*self.warp.stack.get(self.path.frame.base, index), self.path.lanes);
        let target = |lane: usize| targets.get(indices[lane] as u32 as usize).copied();
        self.report_branch(site, lanes, groups(lanes, target).count() > 1);
        self.block.work += work::WARP_WIDE;
        for (target, group) in groups(lanes, target) {
            match target {
                Some(target) if group == self.path.lanes => return Flow::Go(target),
                Some(target) => self.send(group, target),
                None => {
                    let index = indices[super::stack::first_lane(group)] as u32;
                    self.trap(site, group, &Trap::BadJump { index });
                }
            }
        }
        Flow::Gone
    }

    #[inline(always)]
    fn report_branch(&mut self, site: Site, lanes: Mask, divergent: bool) {
        let at = self.path.at(site, lanes);
        self.block.observers.tell(|observer| observer.branch(at, divergent));
    }

    /// Splits `lanes` off, as a new path that starts at `segment`.
    #[inline]
    pub fn send(&mut self, lanes: Mask, segment: u32) {
        if lanes != 0 {
            self.warp.paths.push(self.path.split_off(lanes, segment));
        }
    }

    pub fn trap(&mut self, site: Site, lanes: Mask, trap: &Trap) {
        let at = self.path.at(site, lanes);
        self.block.observers.tell(|observer| observer.trap(at, trap));
        self.retire(lanes);
    }

    fn retire(&mut self, lanes: Mask) {
        self.path.lanes &= !lanes;
        self.warp.live &= !lanes;
        self.block.progressed = true;
    }

    /// Applies the limits on work. Only a loop or a call can go on for ever, so only they ask.
    pub fn check_work(&mut self, site: Site) -> Result<(), Halted> {
        let is_block_within = self.block.work + self.block.checking_work <= self.cx.work_limit
            || self.cx.max_steps.is_some();
        if is_block_within && self.block.charge(self.cx) {
            return Ok(());
        }
        Err(self.stop_at_limit(site, self.warp.steps))
    }

    #[cold]
    fn stop_at_limit(&mut self, site: Site, limit: u64) -> Halted {
        let site = self.cx.program.steering_read(self.path.segment).unwrap_or(site);
        self.halt(site, Halt::StepLimit { limit, waiting: self.warp.polls.waiting })
    }

    pub fn halt(&mut self, site: Site, halt: Halt) -> Halted {
        self.block.halt(self.cx, self.path.at(site, self.path.lanes), halt)
    }
}
