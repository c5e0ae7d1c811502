//! Runs a launch from stop to stop, forwards and, by running it again, backwards.

use crate::Answer;
use crate::lookout::Lookout;
use crate::points::{Hit, Points, Reason, Watched};
use crate::program::Program;
use crate::timeline::{Listener, Moment, Timeline};
use crate::view::View;
use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Break, Continue};
use warplab_grid::{Dim3, WARP_SIZE, counted};
use warplab_sim::alu::lanes::lanes_of;
use warplab_sim::observe::{Access, At, Watcher};

/// The latest writes that are listed of one element.
const MOST_WRITES: usize = 12;

/// A launch that can be made any number of times.
pub trait Target: Sync {
    /// Runs it on fresh memory. It may be called again from inside the watcher.
    fn launch(&self, watcher: &mut dyn Watcher);
    /// What the launch that ended last printed, and its findings.
    fn summary(&self) -> String;
}

/// Talks to the user.
pub trait Frontend: Send {
    fn stopped(&mut self, stop: &mut Stop) -> Resume;
    /// The launch has run to its end. True to stop at its last moment.
    fn ended(&mut self, summary: &str) -> bool;
    /// Asked often while the launch runs.
    fn interrupts(&mut self) -> bool {
        false
    }
}

pub struct Stop<'a> {
    pub(crate) reason: Reason,
    pub(crate) view: View<'a>,
    pub(crate) points: &'a mut Points,
    target: &'a dyn Target,
}

#[derive(Clone, Copy)]
pub enum Resume {
    Forwards(Option<Stride>),
    Backwards(Option<Stride>),
    /// To the first line of a block.
    Block(Dim3),
    /// From the start, as far as the first reason to stop.
    Run,
    Quit,
}

/// A step of one thread, to a line that is no more calls deep than this.
#[derive(Clone, Copy)]
pub struct Stride {
    block: Dim3,
    thread: u32,
    most_depth: usize,
}

impl Stride {
    pub(crate) fn through_calls(view: &View) -> Self {
        Self { block: view.moment.block, thread: view.thread, most_depth: usize::MAX }
    }

    pub(crate) fn over_calls(view: &View) -> Self {
        let most_depth = view.chosen_frame().map_or(usize::MAX, |frame| frame.depth);
        Self { most_depth, ..Self::through_calls(view) }
    }

    pub(crate) fn out_of_call(view: &View) -> Answer<Self> {
        let caller = view.frames().get(view.frame + 1).copied();
        let caller = caller.ok_or("this is the kernel itself, which nothing called")?;
        Ok(Self { most_depth: caller.depth, ..Self::through_calls(view) })
    }

    fn is_among(self, block: Dim3, at: At) -> bool {
        (block, at.warp) == (self.block, self.thread / WARP_SIZE)
            && at.lanes >> (self.thread % WARP_SIZE) & 1 != 0
    }

    fn ends_at(self, moment: Moment) -> Option<Hit> {
        let at = At { lanes: moment.arrival?.1, ..moment.paused.at() };
        let ends = self.is_among(moment.block, at) && at.callers.len() <= self.most_depth;
        ends.then_some(Hit { reason: Reason::Step, thread: self.thread })
    }
}

/// Stops first at the first line of the threads that `points` chooses.
pub fn debug(
    program: &Program,
    target: &dyn Target,
    mut points: Points,
    frontend: &mut dyn Frontend,
) {
    let mut goal = Goal::Start;
    loop {
        let (lookout, points) = (Lookout::default(), &mut points);
        let driver =
            Driver { program, target, points, frontend, lookout, goal, next: None, last: None };
        let Driver { next, last, .. } = listen(program, target, driver);
        goal = match (next, last) {
            (Some(Some(goal)), _) => goal,
            (None, Some((time, thread))) if frontend.ended(&target.summary()) => {
                Goal::Time(time, Hit { reason: Reason::End, thread })
            }
            _ => return,
        };
    }
}

fn listen<L: Listener>(program: &Program, target: &dyn Target, listener: L) -> L {
    let mut timeline = Timeline::new(program, listener);
    target.launch(&mut timeline);
    timeline.into_listener()
}

enum Goal {
    Start,
    AnyHit,
    Stride(Stride),
    AnyLine(Reason),
    Block(Dim3),
    Time(u64, Hit),
}

/// One run, with the user.
struct Driver<'a> {
    program: &'a Program,
    target: &'a dyn Target,
    points: &'a mut Points,
    frontend: &'a mut dyn Frontend,
    lookout: Lookout,
    goal: Goal,
    /// Once this run is given up: the goal of the next, if there is to be one.
    next: Option<Option<Goal>>,
    /// The latest moment's time, and a thread that ran then.
    last: Option<(u64, u32)>,
}

impl Driver<'_> {
    fn reached(&self, moment: Moment, hits: &[Hit]) -> Option<Hit> {
        let (warp, lanes) = (moment.paused.at().warp, moment.arrival.map_or(0, |it| it.1));
        let first = || lanes_of(lanes).next().map(|lane| warp * WARP_SIZE + lane as u32);
        let (reason, thread) = match &self.goal {
            Goal::AnyHit => return hits.first().cloned(),
            Goal::Time(time, hit) => return (*time == moment.time).then(|| hit.clone()),
            // Other warps pass breakpoints meanwhile, or no step over a barrier would ever end.
            Goal::Stride(stride) => {
                let is_own = stride.is_among(moment.block, moment.paused.at());
                let hit = hits.iter().find(|hit| is_own || hit.reason.breakpoint().is_none());
                return self.points.meeting(hit, stride.ends_at(moment));
            }
            Goal::Start => (Reason::Start, self.points.filter.first(moment.block, warp, lanes)?),
            Goal::AnyLine(reason) => (reason.clone(), first()?),
            Goal::Block(block) => (Reason::Step, first().filter(|_| *block == moment.block)?),
        };
        Some(Hit { reason, thread })
    }

    fn give_up(&mut self, next: Option<Goal>) -> ControlFlow<()> {
        self.next = Some(next);
        Break(())
    }

    /// The last such stop before now, or else the start.
    fn before(&self, now: u64, stride: Option<Stride>) -> Goal {
        let (program, points) = (self.program, self.points.clone());
        let search =
            Search { program, points, lookout: Lookout::default(), stride, now, found: None };
        listen(program, self.target, search).found.unwrap_or(Goal::Start)
    }
}

impl Listener for Driver<'_> {
    fn moment(&mut self, moment: Moment) -> ControlFlow<()> {
        let at = moment.paused.at();
        self.last = Some((moment.time, at.warp * WARP_SIZE + at.lanes.trailing_zeros()));
        if moment.time.is_multiple_of(1024) && self.frontend.interrupts() {
            self.goal = Goal::AnyLine(Reason::Interrupted);
        }
        let mut hits = self.lookout.hits(self.program, self.points, moment);
        let mut reached = self.reached(moment, &hits);
        while let Some(Hit { reason, thread }) = reached.take() {
            let shown = reason.breakpoint();
            let (is_start, is_end) =
                (matches!(reason, Reason::Start), matches!(reason, Reason::End));
            let view = View { program: self.program, moment, thread, frame: 0 };
            let mut stop = Stop { reason, view, points: self.points, target: self.target };
            let order = |Dim3 { x, y, z }| (z, y, x);
            self.goal = match self.frontend.stopped(&mut stop) {
                Resume::Forwards(None) => Goal::AnyHit,
                Resume::Forwards(Some(stride)) => Goal::Stride(stride),
                Resume::Block(block) if order(block) > order(moment.block) => Goal::Block(block),
                Resume::Block(block) => return self.give_up(Some(Goal::Block(block))),
                Resume::Backwards(stride) => {
                    let goal = self.before(moment.time + u64::from(is_end), stride);
                    return self.give_up(Some(goal));
                }
                Resume::Run => return self.give_up(Some(Goal::AnyHit)),
                Resume::Quit => return self.give_up(None),
            };
            if is_start {
                // A breakpoint on the first line has not been passed yet.
                hits = self.lookout.hits(self.program, self.points, moment);
            } else {
                // Other breakpoints may have chosen other lanes of this warp.
                let is_other = |hit: &Hit| hit.reason.breakpoint() != shown && hit.thread != thread;
                hits.retain(|hit| {
                    shown.is_some() && is_other(hit) && self.points.breakpoint_of(hit).is_some()
                });
            }
            reached = hits.first().filter(|_| matches!(self.goal, Goal::AnyHit)).cloned();
        }
        Continue(())
    }

    fn writes(&mut self, block: Dim3, access: &Access) {
        self.lookout.writes(self.points, block, access);
    }

    fn ends(&mut self, block: Dim3, at: At) {
        if matches!(self.goal, Goal::Stride(stride) if stride.is_among(block, at)) {
            self.goal = Goal::AnyLine(Reason::ThreadEnded);
        }
    }
}

/// One run that only looks for the stop before `now`.
struct Search<'a> {
    program: &'a Program,
    points: Points,
    lookout: Lookout,
    stride: Option<Stride>,
    now: u64,
    found: Option<Goal>,
}

impl Listener for Search<'_> {
    fn moment(&mut self, moment: Moment) -> ControlFlow<()> {
        if moment.time >= self.now {
            return Break(());
        }
        let mut hits = || self.lookout.hits(self.program, &mut self.points, moment).into_iter();
        let hit = match self.stride.map(|stride| stride.ends_at(moment)) {
            None => hits().next(),
            Some(None) => None,
            Some(end) => {
                let hit = hits().find(|hit| hit.reason.breakpoint().is_some());
                self.points.meeting(hit.as_ref(), end)
            }
        };
        if let Some(hit) = hit {
            self.found = Some(Goal::Time(moment.time, hit));
        }
        Continue(())
    }

    fn writes(&mut self, block: Dim3, access: &Access) {
        self.lookout.writes(&self.points, block, access);
    }
}

impl Stop<'_> {
    /// The writes of an element so far, the latest last: each with its thread, line and value.
    pub(crate) fn who_wrote(&self, view: &View, element: &str) -> Answer<String> {
        let (program, watched) = (view.program, Watched::new(view, element)?);
        let (now, latest) = (view.moment.time, VecDeque::new());
        let history = History { program, watched, now, writers: 0, latest, count: 0 };
        let History { latest, count, watched, .. } = listen(program, self.target, history);
        let heading = match count - latest.len() as u64 {
            _ if count == 0 => {
                format!("No thread has written {element}, which is {}", view.read(watched.place))
            }
            0 => format!("{} of {element} so far, the latest last:", counted(count, "write")),
            _ => {
                format!("The latest {} of {} of {element}:", latest.len(), counted(count, "write"))
            }
        };
        Ok(latest.into_iter().fold(heading, |text, write| text + "\n  " + &write))
    }
}

/// One run that notes the writes of an element, as far as `now`.
struct History<'a> {
    program: &'a Program,
    watched: Watched,
    now: u64,
    /// Since the last moment.
    writers: u32,
    latest: VecDeque<String>,
    count: u64,
}

impl Listener for History<'_> {
    fn moment(&mut self, moment: Moment) -> ControlFlow<()> {
        let writers = std::mem::take(&mut self.writers);
        if let Some(lane) = lanes_of(writers).next() {
            let thread = moment.paused.at().warp * WARP_SIZE + lane as u32;
            let view = View { program: self.program, moment, thread, frame: 0 };
            let place =
                view.chosen_frame().map(|it| self.program.place(it.line)).unwrap_or_default();
            let others = match writers.count_ones() - 1 {
                0 => String::new(),
                others => format!(" and {} of its warp", counted(others, "more lane")),
            };
            let value = view.read(self.watched.place);
            self.latest.push_back(format!("{value}, by {}{others}, at {place}", view.who()));
            self.latest.drain(..self.latest.len().saturating_sub(MOST_WRITES));
            self.count += 1;
        }
        if moment.time >= self.now { Break(()) } else { Continue(()) }
    }

    fn writes(&mut self, block: Dim3, access: &Access) {
        self.writers |= self.watched.writers(block, access);
    }
}
