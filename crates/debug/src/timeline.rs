//! Turns the pauses of a launch into numbered moments.

use crate::flow::Start;
use crate::program::{Line, Program};
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use warplab_grid::Dim3;
use warplab_ptx::Op;
use warplab_sim::alu::lanes::{LANES, Mask, lanes_of};
use warplab_sim::observe::{Access, At, LaunchInfo, Observer, Order, Paused, Trap, Watcher};

#[derive(Clone, Copy)]
pub struct Moment<'a> {
    /// Counted from 1, and the same on every run.
    pub time: u64,
    pub block: Dim3,
    pub paused: &'a dyn Paused,
    /// The line that lanes have just come to, and those lanes.
    pub arrival: Option<(Line, Mask)>,
    /// The lanes are about to trap.
    pub traps: bool,
}

#[allow(unused_variables)]
pub trait Listener: Send {
    /// To break gives the launch up, and nothing more is heard of it.
    fn moment(&mut self, moment: Moment) -> ControlFlow<()>;
    /// The next moment comes after this write.
    fn writes(&mut self, block: Dim3, access: &Access) {}
    fn ends(&mut self, block: Dim3, at: At) {}
}

/// Watches one run of a launch for a listener.
pub struct Timeline<'p, L> {
    program: &'p Program,
    state: Mutex<State<L>>,
}

struct State<L> {
    listener: L,
    time: u64,
    given_up: bool,
}

impl<'p, L: Listener> Timeline<'p, L> {
    pub fn new(program: &'p Program, listener: L) -> Self {
        Self { program, state: Mutex::new(State { listener, time: 0, given_up: false }) }
    }

    pub fn into_listener(self) -> L {
        self.state.into_inner().unwrap_or_else(PoisonError::into_inner).listener
    }

    fn state(&self) -> Option<MutexGuard<'_, State<L>>> {
        self.state.lock().ok().filter(|state| !state.given_up)
    }
}

impl<L: Listener> Watcher for Timeline<'_, L> {
    /// A launch with pauses is serial, and so never starts over.
    fn begin(&mut self, _: &LaunchInfo, _: Order) {}

    fn observer(&self) -> Box<dyn Observer + '_> {
        Box::new(Batch { timeline: self, block: Dim3::new(0, 0, 0), lines: Vec::new() })
    }
}

struct Batch<'t, 'p, L> {
    timeline: &'t Timeline<'p, L>,
    block: Dim3,
    /// The line that each lane of each warp came to last.
    lines: Vec<[Line; LANES]>,
}

impl<L> Batch<'_, '_, L> {
    /// Lanes that go round a loop within one line arrive there once.
    fn arrive(&mut self, at: At, line: Line, start: Start) -> Option<(Line, Mask)> {
        self.lines.resize(self.lines.len().max(at.warp as usize + 1), [(0, 0); LANES]);
        let mut arriving = 0;
        for lane in lanes_of(at.lanes) {
            let last = std::mem::replace(&mut self.lines[at.warp as usize][lane], line);
            arriving |= Mask::from(start == Start::First || last != line) << lane;
        }
        (arriving != 0).then_some((line, arriving))
    }
}

impl<L: Listener> Observer for Batch<'_, '_, L> {
    fn block_begin(&mut self, _: u64, index: Dim3) {
        self.block = index;
    }

    fn access(&mut self, access: &Access) {
        if access.writers != 0
            && let Some(mut state) = self.timeline.state()
        {
            state.listener.writes(self.block, access);
        }
    }

    fn exit(&mut self, at: At) {
        if let Some(mut state) = self.timeline.state() {
            state.listener.ends(self.block, at);
        }
    }

    fn trap(&mut self, at: At, _: &Trap) {
        self.exit(at);
    }

    fn pause(&mut self, paused: &dyn Paused) -> ControlFlow<()> {
        let (timeline, at) = (self.timeline, paused.at());
        let Some(mut state) = timeline.state() else { return ControlFlow::Break(()) };
        let (program, origin) = (timeline.program, paused.info().sites[at.site as usize]);
        let start = program.start(origin).filter(|_| !paused.is_after());
        let arrival = start.and_then(|start| self.arrive(at, program.line(origin)?, start));
        let instruction = program.instruction(origin);
        let traps = matches!(instruction.op, Op::Trap) && instruction.guard.is_none();
        state.time += 1;
        let moment = Moment { time: state.time, block: self.block, paused, arrival, traps };
        let flow = state.listener.moment(moment);
        state.given_up = flow.is_break();
        flow
    }

    fn finish(self: Box<Self>) {}
}
