//! Finds faults and counts work. Each check is a plug-in on the events of [`crate::observe`].

mod barrier;
mod byte_set;
mod distinct;
mod faults;
mod in_flight;
mod initialized;
mod observer;
mod race;
mod runs;
mod tally;

pub use initialized::NeverWritten;

use crate::analysis::Code;
use crate::counters::{Profile, SiteCounters};
use crate::exec::lock;
use crate::finding::Finding;
use crate::memory::Region;
use crate::observe::{LaunchInfo, Observer, Order, Watcher};
use initialized::Initialized;
use observer::Checker;
use race::Races;
use std::ops::Range;
use std::sync::Mutex;
use tally::Tally;

/// What the checks remember from one launch to the next: which bytes were ever written.
#[derive(Debug, Default)]
pub struct Checks {
    initialized: Initialized,
}

impl Checks {
    pub fn allocated(&mut self, region: &Region) {
        self.initialized.allocated(region);
    }

    pub fn freed(&mut self, region: &Region) {
        self.initialized.forget(region);
    }

    /// The host wrote these offsets of `region`.
    pub fn host_wrote(&mut self, region: &Region, offsets: Range<u64>) {
        self.initialized.host_wrote(region, offsets);
    }

    /// A copy passes on which bytes were never written.
    pub fn copied(
        &mut self,
        from: &Region,
        from_offset: u64,
        to: &Region,
        to_offset: u64,
        len: u64,
    ) {
        self.initialized.copied(from, from_offset, to, to_offset, len);
    }

    pub fn unwritten(&self, region: &Region, offsets: Range<u64>) -> Option<NeverWritten> {
        self.initialized.unwritten(region, offsets)
    }

    /// Watches one launch. Without `checks` it still counts, and reports what stops a thread.
    pub fn watch(&mut self, checks: bool) -> Watch<'_> {
        Watch { initialized: &mut self.initialized, checks, run: None }
    }
}

/// The checks and counters of one launch.
pub struct Watch<'a> {
    initialized: &'a mut Initialized,
    checks: bool,
    run: Option<Run>,
}

/// One attempt at the launch; a serial rerun starts another.
struct Run {
    code: Code,
    shared_bytes: u64,
    races: Races,
    tally: Mutex<Tally>,
    counters: Mutex<SiteCounters>,
}

#[derive(Debug, Default)]
pub struct Report {
    /// Errors first, then in the order in which they happened.
    pub findings: Vec<Finding>,
    pub counters: Profile,
}

impl Watch<'_> {
    pub fn report(self) -> Report {
        let Some(run) = self.run else { return Report::default() };
        if self.checks {
            self.initialized.keep_launch();
        } else {
            // Nothing saw what this launch wrote, so no later read can be blamed.
            *self.initialized = Initialized::default();
        }
        let findings = distinct::findings(std::mem::take(&mut *lock(&run.tally)).into_entries());
        let counters = lock(&run.counters).by_line(&run.code);
        Report { findings, counters }
    }
}

impl Watcher for Watch<'_> {
    fn begin(&mut self, info: &LaunchInfo, order: Order) {
        self.initialized.undo_launch();
        let code = Code::new(info);
        self.run = Some(Run {
            shared_bytes: info.shared_bytes,
            races: Races::new(info, order),
            tally: Mutex::default(),
            counters: Mutex::new(SiteCounters::new(&code)),
            code,
        });
    }

    fn observer(&self) -> Box<dyn Observer + '_> {
        let run = self.run.as_ref().expect("a launch begins before its blocks run");
        Box::new(Checker::new(run, self.checks.then_some(self.initialized)))
    }

    fn may_need_serial(&self) -> bool {
        self.checks
    }

    fn needs_serial(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.races.blocks_collided())
    }
}
