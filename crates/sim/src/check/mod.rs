//! Finds faults and counts work. Each check is a plug-in on the events of [`crate::observe`].

mod barrier;
mod distinct;
mod faults;
mod in_flight;
mod observer;
mod race;
mod runs;
mod tally;
mod undefined;

use crate::analysis::Code;
use crate::counters::{Profile, SiteCounters};
use crate::exec::lock;
use crate::finding::Finding;
use crate::observe::{LaunchInfo, Observer, Order, Watcher};
use observer::Checker;
use race::Races;
use std::sync::Mutex;
use tally::Tally;

/// The checks and counters of one launch.
pub struct Watch {
    checks: bool,
    run: Option<Run>,
}

/// One attempt at the launch; a rerun starts another.
struct Run {
    code: Code,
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

impl Watch {
    /// Without `checks` it still counts, and reports what stops a thread.
    pub fn new(checks: bool) -> Self {
        Self { checks, run: None }
    }

    pub fn report(self) -> Report {
        let Some(run) = self.run else { return Report::default() };
        let mut findings =
            distinct::findings(std::mem::take(&mut *lock(&run.tally)).into_entries());
        run.code.add_clues(&mut findings);
        let counters = lock(&run.counters).by_line(&run.code);
        Report { findings, counters }
    }
}

impl Watcher for Watch {
    fn begin(&mut self, info: &LaunchInfo, order: Order) {
        let code = Code::new(info);
        self.run = Some(Run {
            races: Races::new(info, order),
            tally: Mutex::default(),
            counters: Mutex::new(SiteCounters::new(&code)),
            code,
        });
    }

    fn observer(&self) -> Box<dyn Observer + '_> {
        let run = self.run.as_ref().expect("a launch begins before its blocks run");
        Box::new(Checker::new(run, self.checks))
    }

    fn may_need_serial(&self) -> bool {
        self.checks
    }

    fn needs_serial(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.races.blocks_collided())
    }
}
