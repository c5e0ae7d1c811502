//! Finds accesses to shared memory that a `cp.async` may still be filling.
//!
//! A copy is in flight from its instruction until its thread waits for its group, or until some
//! thread sees the end of the `mbarrier` phase that tracks it. A wait for a group tells only the
//! thread that waits, so the race check counts it as that thread's write: other threads still need
//! a barrier after it.

use super::faults;
use super::runs::{self, LINE_BYTES, Run, Shape};
use super::tally::{Cause, Reporter, place};
use crate::alu::lanes::{lanes_of, ones};
use crate::alu::mbarrier;
use crate::analysis::Code;
use crate::finding::Fault;
use crate::memory::Space;
use crate::observe::{Access, AccessKind, At, CopyGroup, Site};
use warplab_grid::WARP_SIZE;
use warplab_ptx::{Async, Op};

struct Copy {
    /// Its bytes, as the one lane of a run.
    run: Run,
    site: Site,
    /// How many groups its thread had committed before it.
    group: u32,
    /// The place of the barrier that tracks it, and the phase.
    tracker: Option<(u64, u64)>,
}

#[derive(Default)]
struct Thread {
    copies: Vec<Copy>,
    committed: u32,
}

pub(super) struct InFlight<'a> {
    code: &'a Code,
    threads: Vec<Thread>,
    /// For each line of shared memory, the bytes in flight.
    lines: Vec<u128>,
    /// The phases that track some copy, each with its barrier's place first.
    trackers: Vec<(u64, u64)>,
    /// Of the access in hand.
    runs: Vec<Run>,
}

impl<'a> InFlight<'a> {
    /// `None` for a kernel that makes no such copy.
    pub fn new(code: &'a Code) -> Option<Self> {
        code.has_async_copies.then(|| Self {
            code,
            threads: (0..code.warps() * WARP_SIZE as usize).map(|_| Thread::default()).collect(),
            lines: vec![0; code.shared_bytes().div_ceil(LINE_BYTES) as usize],
            trackers: Vec::new(),
            runs: Vec::new(),
        })
    }

    pub fn block_begin(&mut self) {
        self.threads.fill_with(Thread::default);
        self.lines.fill(0);
        self.trackers.clear();
    }

    pub fn access(&mut self, access: &Access, reporter: &mut Reporter) {
        if access.region.space != Space::Shared {
            return;
        }
        match self.code.instruction(access.at.site).op {
            // A narrower store is a piece of a copy that is noted already.
            Op::Async(Async::Copy { bytes, .. }) if access.width < bytes => {}
            Op::Async(Async::Copy { .. }) => self.start(access),
            Op::Async(Async::Track { .. }) if access.kind == AccessKind::Load => self.track(access),
            Op::Async(Async::Test { .. }) => self.see_phases(access),
            _ => {
                runs::split(access.into(), self.code.load(access.at.site), &mut self.runs);
                self.runs.iter().for_each(|run| self.check(access, run, reporter));
            }
        }
    }

    /// Shows `landed` each copy that the lanes now know to be done.
    pub fn group(&mut self, at: At, step: CopyGroup, mut landed: impl FnMut(&Run)) {
        for lane in ones(at.lanes) {
            let thread = &mut self.threads[(at.warp * WARP_SIZE + lane) as usize];
            let first_left = match step {
                CopyGroup::Commit => {
                    thread.committed += 1;
                    continue;
                }
                CopyGroup::Wait { newest_left } => thread.committed.saturating_sub(newest_left),
                CopyGroup::WaitAll => u32::MAX,
            };
            let done = thread.copies.partition_point(|copy| copy.group < first_left);
            for copy in thread.copies.drain(..done) {
                self.lines[copy.run.line as usize] &= !copy.run.bytes;
                // A barrier that tracks the copy tells other threads of it too.
                if copy.tracker.is_none() {
                    landed(&copy.run);
                }
            }
        }
    }

    fn start(&mut self, access: &Access) {
        let site = self.code.user_site(access.at);
        for lane in ones(access.at.lanes) {
            let position = access.position(lane as usize);
            let (offset, width) = ((position % LINE_BYTES) as u8, access.width as u8);
            let shape = Shape { count: 1, offset, stride: 0, width };
            let run =
                Run { line: position / LINE_BYTES, first_lane: lane, shape, bytes: shape.bytes() };
            let thread = &mut self.threads[(access.at.warp * WARP_SIZE + lane) as usize];
            let line = &mut self.lines[run.line as usize];
            if *line & run.bytes != 0 {
                // Or a loop that never waits would keep a record of every pass.
                thread.copies.retain(|earlier| earlier.run != run);
            }
            *line |= run.bytes;
            thread.copies.push(Copy { run, site, group: thread.committed, tracker: None });
        }
    }

    fn track(&mut self, access: &Access) {
        for lane in lanes_of(access.at.lanes) {
            let tracker = current_phase(access, lane);
            let thread = &mut self.threads[(access.at.warp * WARP_SIZE) as usize + lane];
            thread.copies.iter_mut().for_each(|copy| _ = copy.tracker.get_or_insert(tracker));
            if !self.trackers.contains(&tracker) {
                self.trackers.push(tracker);
            }
        }
    }

    fn see_phases(&mut self, access: &Access) {
        for lane in lanes_of(access.at.lanes) {
            let (barrier, now) = current_phase(access, lane);
            let is_over = |&mut (place, phase): &mut (u64, u64)| place == barrier && phase != now;
            for over in self.trackers.extract_if(.., is_over) {
                for thread in &mut self.threads {
                    for copy in thread.copies.extract_if(.., |copy| copy.tracker == Some(over)) {
                        self.lines[copy.run.line as usize] &= !copy.run.bytes;
                    }
                }
            }
        }
    }

    fn check(&self, access: &Access, run: &Run, reporter: &mut Reporter) {
        let early = run.bytes & self.lines[run.line as usize];
        if early == 0 {
            return;
        }
        let (who, block) =
            (reporter.culprits(access.at, run.lanes_touching(early)), reporter.block);
        reporter.report(who, Cause::InFlight(place(access.region)), |lane| {
            let fills = |copy: &&Copy| {
                copy.run.line == run.line && run.lanes_touching(copy.run.bytes) >> lane & 1 == 1
            };
            let mut copiers = (0..).zip(&self.threads);
            let (index, thread, copy) = copiers
                .find_map(|(index, thread)| {
                    Some((index, thread, thread.copies.iter().rfind(fills)?))
                })
                .expect("a byte is in flight only while its copy is kept");
            Fault::CopyInFlight {
                touch: faults::touch(self.code, access, lane),
                other: self.code.party(block, index, copy.site),
                uncommitted: copy.group == thread.committed && copy.tracker.is_none(),
            }
        });
    }
}

fn current_phase(access: &Access, lane: usize) -> (u64, u64) {
    let place = access.position(lane);
    (place, mbarrier::phase(access.contents.load(place, 8)))
}
