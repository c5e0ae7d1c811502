//! Hands each event of a batch of blocks to the checks that care about it.

use super::barrier::Barriers;
use super::in_flight::InFlight;
use super::race::Detector;
use super::tally::Reporter;
use super::{Run, faults, lock, undefined};
use crate::counters::Counter;
use crate::memory::Space;
use crate::observe::{
    Access, Alarm, Arrival, At, BadFormat, CopyGroup, Halt, Observer, Scope, Stray, Trap,
    UndefinedUse, WarpSync,
};
use multiversion::multiversion;
use warplab_grid::Dim3;

pub(super) struct Checker<'a> {
    run: &'a Run,
    counter: Counter<'a>,
    reporter: Reporter<'a>,
    /// `None` when the checks are off.
    plugins: Option<Plugins<'a>>,
}

struct Plugins<'a> {
    races: Detector<'a>,
    barriers: Barriers<'a>,
    in_flight: Option<InFlight<'a>>,
}

impl<'a> Checker<'a> {
    pub fn new(run: &'a Run, checks: bool) -> Self {
        let plugins = checks.then(|| Plugins {
            races: run.races.detector(&run.code),
            barriers: Barriers::new(&run.code),
            in_flight: InFlight::new(&run.code),
        });
        Self { run, counter: Counter::new(&run.code), reporter: Reporter::new(&run.code), plugins }
    }
}

impl Observer for Checker<'_> {
    fn block_begin(&mut self, linear: u64, _: Dim3) {
        self.reporter.block = linear;
        if let Some(plugins) = &mut self.plugins {
            plugins.races.block_begin(linear);
            plugins.barriers.block_begin();
            plugins.in_flight.iter_mut().for_each(InFlight::block_begin);
        }
    }

    fn block_end(&mut self) {
        if let Some(plugins) = &mut self.plugins {
            plugins.races.block_end();
        }
    }

    fn instructions(&mut self, at: At, count: u32) {
        self.counter.instructions(at, count);
    }

    fn branch(&mut self, at: At, divergent: bool) {
        self.counter.branch(at, divergent);
    }

    fn access(&mut self, access: &Access) {
        check_access(self, access);
    }

    fn deferred_store(&mut self, access: &Access) {
        if let Some(plugins) = &mut self.plugins {
            plugins.races.deferred_store(access, &mut self.reporter);
        }
    }

    fn undefined_use(&mut self, event: &UndefinedUse) {
        undefined::used(event, &mut self.reporter);
    }

    fn stray(&mut self, stray: &Stray) {
        if self.plugins.is_some() {
            faults::stray(stray, &mut self.reporter);
        }
    }

    fn fence(&mut self, at: At, scope: Scope) {
        if let Some(plugins) = &mut self.plugins {
            plugins.races.fence(at, scope);
        }
    }

    fn copy_group(&mut self, at: At, step: CopyGroup) {
        if let Some(Plugins { races, in_flight: Some(in_flight), .. }) = &mut self.plugins {
            in_flight.group(at, step, |run| races.copy_landed(at, run));
        }
    }

    fn barrier_arrive(&mut self, arrival: &Arrival) {
        if let Some(plugins) = &mut self.plugins {
            plugins.races.barrier_arrive(arrival);
            plugins.barriers.arrive(arrival, &mut self.reporter);
        }
    }

    fn barrier_release(&mut self, id: u32, warps: u32) {
        if let Some(plugins) = &mut self.plugins {
            let meeting = plugins.barriers.release(id, warps, &mut self.reporter);
            plugins.races.barrier_release(id, &meeting);
        }
    }

    fn warp_sync(&mut self, sync: &WarpSync) {
        if let Some(plugins) = &mut self.plugins {
            faults::warp_sync(sync, &mut self.reporter);
            if sync.orders_memory {
                plugins.races.warp_sync(sync.at);
            } else {
                plugins.races.exchange(sync.at);
            }
        }
    }

    fn exit(&mut self, at: At) {
        if let Some(plugins) = &mut self.plugins {
            plugins.barriers.exit(at);
        }
    }

    fn bad_format(&mut self, at: At, format: &BadFormat) {
        if self.plugins.is_some() {
            faults::bad_format(at, format, &mut self.reporter);
        }
    }

    fn trap(&mut self, at: At, trap: &Trap) {
        faults::trap(at, trap, &mut self.reporter);
        if let Some(plugins) = &mut self.plugins {
            plugins.barriers.excuse(at);
        }
    }

    fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.reporter.work)
    }

    fn halt(&mut self, at: At, halt: Halt) {
        faults::halt(at, halt, &mut self.reporter);
        // Another block's write may be why this one never ended.
        self.block_end();
    }

    fn take_alarms(&mut self) -> Vec<Alarm> {
        self.reporter.tally.take_alarms()
    }

    fn finish(self: Box<Self>) {
        lock(&self.run.counters).merge(&self.counter.sites);
        lock(&self.run.tally).merge(self.reporter.tally);
    }
}

#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+lzcnt+popcnt"))]
fn check_access(checker: &mut Checker<'_>, access: &Access) {
    if access.region.space == Space::Const {
        return;
    }
    checker.counter.access(access);
    if let Some(Plugins { races, barriers, in_flight }) = &mut checker.plugins {
        races.access(access, &mut checker.reporter);
        barriers.access(access.at);
        in_flight.iter_mut().for_each(|copies| copies.access(access, &mut checker.reporter));
    }
}
