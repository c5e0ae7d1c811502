//! One block at a time: its warps take turns until all have exited.

use super::barrier::Barriers;
use super::path::{Frame, Path, Polls, State, Warp};
use super::stack::Stack;
use super::undefined::SharedTaints;
use super::watchdog::{Sample, Watchdog};
use super::{Context, Halted, Log, Observers, schedule};
use crate::alu::lanes::{LANES, Mask, Row, lanes_of};
use crate::memory::Words;
use crate::observe::{At, Halt};
use crate::work;
use std::sync::atomic::Ordering::Relaxed;
use warplab_grid::Dim3;

/// The most rows that a block's warps hold between them: 256 MiB.
const MOST_ROWS: usize = 1 << 20;
/// A block stalls after this many rounds of waiting on global memory without changing any.
const IDLE_ROUNDS: u32 = 4;

/// Room for a block, used for one after another.
///
/// Registers are not cleared between warps. What a kernel finds in one that it never wrote is junk,
/// as on a GPU, but the same junk on every run.
pub struct Block<'a> {
    cx: &'a Context<'a>,
    shared: Words,
    warps: Vec<Warp<'a>>,
    /// Bit `i`: warp `i` has not exited.
    live: u32,
    barriers: Barriers,
    common: Common<'a>,
}

/// What the running warp needs of its block.
pub struct Common<'a> {
    pub observers: Observers<'a>,
    pub linear: u64,
    pub index: [u32; 3],
    pub work: u64,
    /// That of the checks, which counts only toward the limit.
    pub checking_work: u64,
    /// As much of both as the launch has been charged for.
    charged_work: u64,
    /// Global memory has changed, or a thread has exited.
    pub progressed: bool,
    pub waited_on_global: bool,
    pub watchdog: Watchdog,
    pub log: Log,
    pub shared_taints: SharedTaints,
    /// The stacks of warps that have exited. A kernel with no barrier needs only one, which stays
    /// in the host's cache.
    spare_stacks: Vec<Vec<Row>>,
    rows: usize,
}

pub enum Outcome {
    Ended,
    /// It waits for another block. `idle_work` is the work that it has just done, unless some of
    /// that made progress.
    Stalled {
        idle_work: Option<u64>,
    },
    /// It ran alone, and will go round for ever unless another block changes what it polls.
    Repeats,
    /// It can go on once its deferred writes are made.
    LogFull,
}

impl<'a> Block<'a> {
    pub fn new(cx: &'a Context<'a>, observers: Observers<'a>) -> Self {
        let warp = |_| Warp {
            stack: Stack::new(&cx.constants),
            live: 0,
            paths: Vec::new(),
            steps: 0,
            polls: Polls::default(),
        };
        let common = Common {
            observers,
            linear: 0,
            index: [0; 3],
            work: 0,
            checking_work: 0,
            charged_work: 0,
            progressed: false,
            waited_on_global: false,
            watchdog: Watchdog::default(),
            log: Log::default(),
            shared_taints: SharedTaints::default(),
            spare_stacks: Vec::new(),
            rows: 0,
        };
        let warps = cx.thread_indices.iter().map(warp).collect();
        let shared = Words::small(cx.info.shared_bytes);
        Self { cx, shared, warps, live: 0, barriers: Barriers::default(), common }
    }

    /// Becomes the block at this place in index order.
    pub fn start(&mut self, linear: u64) {
        let launch = self.cx.info.launch;
        let index = position(linear, launch.grid);
        (self.common.linear, self.common.index, self.common.work) = (linear, index.into(), 0);
        (self.common.checking_work, self.common.charged_work) = (0, 0);
        self.shared.clear();
        self.common.shared_taints.clear();
        self.barriers = Barriers::default();
        self.live = lowest_bits(self.warps.len() as u32);
        let frame = Frame { base: 0, layout: self.cx.program.frame };
        for (index, warp) in (0..).zip(&mut self.warps) {
            let lanes = lowest_bits(launch.block.count() as u32 - index * LANES as u32);
            (warp.live, warp.steps, warp.polls) = (lanes, 0, Polls::default());
            let (calls, callers) = (Vec::new(), Vec::new());
            warp.paths.push(Path {
                warp: index,
                lanes,
                segment: 0,
                frame,
                calls,
                callers,
                state: State::Ready,
            });
        }
        self.common.observers.tell(|observer| observer.block_begin(linear, index));
    }

    /// Runs until the block ends or stalls.
    pub fn run(&mut self) -> Result<Outcome, Halted> {
        self.common.watchdog = Watchdog::starting_at(self.common.work);
        Ok(match self.run_rounds()? {
            Outcome::Repeats => Outcome::Stalled { idle_work: Some(work::SLICE) },
            outcome => outcome,
        })
    }

    fn run_rounds(&mut self) -> Result<Outcome, Halted> {
        let (mut idle_rounds, mut idle_since) = (0, Some(self.common.work));
        while self.live != 0 {
            if self.cx.halted.load(Relaxed) {
                return Err(Halted);
            }
            if idle_rounds == IDLE_ROUNDS {
                return Ok(Outcome::Stalled {
                    idle_work: idle_since.map(|start| self.common.work - start),
                });
            }
            let runnable = self.live & !self.barriers.blocked;
            if runnable == 0 {
                return Err(self.halt(lanes_of(self.live).next(), Halt::Deadlock));
            }
            if !self.common.charge(self.cx) {
                return Err(self.give_up(false));
            }
            if self.common.log.is_full() {
                return Ok(Outcome::LogFull);
            }
            if self.common.watchdog.is_due(self.common.work) && self.repeats() {
                let polls = self.common.watchdog.since.polled_global;
                return if polls { Ok(Outcome::Repeats) } else { Err(self.give_up(true)) };
            }
            (self.common.progressed, self.common.waited_on_global) = (false, false);
            lanes_of(runnable).try_for_each(|index| self.give_turn(index))?;
            let watching = self.common.observers.0.iter_mut().map(|observer| observer.take_work());
            self.common.checking_work += watching.sum::<u64>();
            if self.common.progressed {
                (idle_rounds, idle_since) = (0, None);
            } else if self.common.waited_on_global {
                idle_rounds += 1;
            }
        }
        self.common.charge(self.cx);
        self.common.observers.tell(|observer| observer.block_end());
        Ok(Outcome::Ended)
    }

    #[cold]
    fn repeats(&mut self) -> bool {
        let sample = Sample::of(self.cx, &self.warps, &self.barriers, &self.shared);
        self.common.watchdog.repeats(self.common.work, sample)
    }

    fn give_turn(&mut self, index: usize) -> Result<(), Halted> {
        let warp = &mut self.warps[index];
        if warp.stack.rows.is_empty() {
            warp.stack.rows = self.common.spare_stacks.pop().unwrap_or_default();
            if !self.common.grow(&mut warp.stack.rows, self.cx.program.frame.rows()) {
                return Err(self.halt(Some(index), Halt::StackOverflow { depth: 0 }));
            }
            warp.stack.shadow.reset();
            warp.stack.shadow.enter(
                self.cx,
                Frame { base: 0, layout: self.cx.program.frame },
                warp.live,
            );
        }
        let (before, rest) = self.warps.split_at_mut(index);
        let (warp, after) = rest.split_first_mut().expect("the block has this warp");
        schedule::take_turn(self.cx, &self.shared, &mut self.common, warp, [before, after])?;
        if warp.polls.global {
            self.common.watchdog.since.polled_global = true;
            // A barrier ends the turn before the iteration, so only the watchdog sees such a wait.
            if warp.polls.waiting && !self.common.waited_on_global {
                self.common.watchdog.look_often();
            }
        }
        if warp.live == 0 {
            self.live &= !(1 << index);
            self.common.spare_stacks.push(std::mem::take(&mut warp.stack.rows));
        } else {
            self.barriers.count_in(self.cx, index, warp);
            // A tile that is full by its barrier is then read with no look at the bitmap.
            self.shared.written.settle();
        }
        self.barriers.release(self.cx, &mut self.common, &mut self.warps, self.live);
        Ok(())
    }

    /// Runs a stalled block until it ends, makes progress, repeats or meets its limit. That tells a wait
    /// from a long loop that only looks like one, such as an `atomicMax` that no element raises.
    pub fn run_alone(&mut self) -> Result<Outcome, Halted> {
        self.common.watchdog = Watchdog::suspecting();
        loop {
            match self.run_rounds()? {
                Outcome::Stalled { idle_work: Some(_) } => {}
                // On its way into this cycle it may have freed another block.
                Outcome::Repeats if self.common.watchdog.changed_global() => {
                    return Ok(Outcome::Stalled { idle_work: None });
                }
                outcome => return Ok(outcome),
            }
        }
    }

    /// Ends the launch at a warp that could still run. `endless` if that is proven, not just likely.
    pub fn give_up(&mut self, endless: bool) -> Halted {
        let index = lanes_of(self.live & !self.barriers.blocked).next();
        let Warp { steps, ref polls, .. } = self.warps[index.unwrap_or(0)];
        let waiting = polls.waiting;
        self.halt(
            index,
            match endless {
                true => Halt::Endless { steps, waiting },
                false => Halt::StepLimit { limit: steps, waiting },
            },
        )
    }

    fn halt(&mut self, warp: Option<usize>, reason: Halt) -> Halted {
        let warp = &self.warps[warp.unwrap_or(0)];
        let running =
            warp.paths.iter().find(|path| matches!(path.state, State::Ready | State::Spinning));
        let Some(path) = running.or(warp.paths.first()) else { return Halted };
        let segment = &self.cx.program.segments[path.segment as usize];
        let site = match path.state {
            State::Ready | State::Spinning => {
                self.cx.program.steering_read(path.segment).unwrap_or(segment.first_site)
            }
            State::Meeting | State::Barrier { .. } => segment.end_site(),
        };
        self.common.halt(self.cx, path.at(site, path.lanes), reason)
    }

    /// The host memory that its warps' stacks take.
    pub fn stack_bytes(&self) -> usize {
        self.common.rows * size_of::<Row>()
    }

    /// What counts toward its limit.
    pub fn work(&self) -> u64 {
        self.common.work + self.common.checking_work
    }

    pub fn apply_log(&mut self) {
        self.common.log.apply(self.cx, &mut self.common.observers);
    }

    pub fn take_log(&mut self) -> Log {
        std::mem::take(&mut self.common.log)
    }

    pub fn take_observers(&mut self) -> Observers<'a> {
        Observers(std::mem::take(&mut self.common.observers.0))
    }
}

impl Common<'_> {
    /// Adds its latest work to the launch's. False if that is then over `max_work`.
    #[inline]
    pub fn charge(&mut self, cx: &Context) -> bool {
        let Some(most) = cx.max_work else { return true };
        let work = self.work + self.checking_work;
        let latest = work - std::mem::replace(&mut self.charged_work, work);
        cx.work_done.fetch_add(latest, Relaxed) + latest <= most
    }

    /// Makes a stack at least this long. False if the block would then hold too much.
    pub fn grow(&mut self, stack: &mut Vec<Row>, rows: usize) -> bool {
        if rows > stack.len() {
            self.rows += rows - stack.len();
            if self.rows > MOST_ROWS {
                return false;
            }
            stack.resize(rows, [0; LANES]);
        }
        true
    }

    pub fn halt(&mut self, cx: &Context, at: At, halt: Halt) -> Halted {
        self.observers.tell(|observer| observer.halt(at, halt));
        cx.halted.store(true, Relaxed);
        Halted
    }
}

/// The `linear`-th position in a shape, x fastest.
pub fn position(linear: u64, shape: Dim3) -> Dim3 {
    let (width, height) = (u64::from(shape.x), u64::from(shape.y));
    let row = linear / width;
    Dim3::new((linear % width) as u32, (row % height) as u32, (row / height) as u32)
}

/// At least one bit, and at most all.
fn lowest_bits(count: u32) -> Mask {
    Mask::MAX >> Mask::BITS.saturating_sub(count)
}
