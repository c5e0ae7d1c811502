//! One kernel, run on one case.

use super::Error;
use super::budget::Measure;
use super::case::{Argument, Case, Start};
use super::run_limit::RunLimit;
use super::write_log::{Counting, Seen, Who, WriteLog};
use warplab::internal::{Arg, Call, Observed, Program, SimSettings};
use warplab::{Buffer, Device};
use warplab_grid::{Major, Shape};
use warplab_sim::counters::Counters;
use warplab_sim::observe::Watcher;

/// A case's buffers on a device, and the call that uses them.
pub struct Staged {
    pub call: Call,
    buffers: Vec<Buffer<u8>>,
}

impl Staged {
    pub fn new(
        device: &Device,
        program: &Program,
        kernel: &str,
        case: &Case,
        contents: &[Vec<u8>],
    ) -> Result<Self, Error> {
        let loaded = device.load_program(program.clone())?;
        let (mut args, mut buffers) = (Vec::new(), Vec::new());
        for argument in &case.arguments {
            let array = match argument {
                Argument::Array(array) => array,
                Argument::Scalar(bytes) => {
                    args.push(Arg::untyped(bytes.clone()));
                    continue;
                }
            };
            let bytes = &contents[buffers.len()];
            let buffer = match array.start {
                Start::Uninit => device.uninitialized(&array.name, bytes.len()),
                _ => device.upload(&array.name, bytes),
            }?
            .shaped(Shape::new(array.element.size() as u64, array.size, Major::Row));
            args.extend(match array.is_slice {
                true => Arg::list((&buffer, array.len())),
                false => Arg::list((&buffer,)),
            });
            buffers.push(buffer);
        }
        Ok(Self { call: loaded.kernel(kernel)?.call(case.launch, args)?, buffers })
    }

    pub fn contents(&self) -> Result<Vec<Vec<u8>>, Error> {
        Ok(self.buffers.iter().map(Buffer::to_vec).collect::<Result<_, _>>()?)
    }
}

pub struct CaseRun {
    /// Each buffer after the launch.
    pub contents: Vec<Vec<u8>>,
    pub observed: Observed,
    pub seen: Seen,
}

impl CaseRun {
    pub fn run(
        program: &Program,
        kernel: &str,
        case: &Case,
        contents: &[Vec<u8>],
        limit: Option<RunLimit>,
    ) -> Result<Self, Error> {
        let sim = Device::open_simulator(simulator(limit));
        let staged = Staged::new(&sim, program, kernel, case, contents)?;
        let sizes = case.arrays().map(|array| array.element.size() as u64);
        let mut log =
            WriteLog::new(staged.buffers.iter().map(Buffer::address).zip(sizes).collect());
        let observed = staged.call.run_watched(&mut log)?;
        Ok(Self { contents: staged.contents()?, observed, seen: log.into_seen() })
    }

    /// Runs a case only for a watcher's sake.
    pub fn watch(
        program: &Program,
        kernel: &str,
        case: &Case,
        limit: RunLimit,
        watcher: &mut dyn Watcher,
    ) -> Result<Observed, Error> {
        let sim = Device::open_simulator(simulator(Some(limit)));
        Ok(Staged::new(&sim, program, kernel, case, &case.contents())?.call.run_watched(watcher)?)
    }

    pub fn counters(&self) -> Counters {
        self.observed.counters.as_ref().map(|profile| profile.total).unwrap_or_default()
    }

    /// How much it used and, of a measure per thread, who did.
    pub fn used(&self, measure: Measure, counting: Counting) -> (u64, Option<Who>) {
        match self.seen.tallies.get(&(measure, counting)) {
            Some((tally, who)) => (tally.count(), *who),
            None => (counted(measure, &self.counters()).unwrap_or(0), None),
        }
    }

    /// The line that used the most.
    pub fn costliest_line(&self, measure: Measure, counting: Counting) -> Option<u32> {
        if let Some((tally, _)) = self.seen.tallies.get(&(measure, counting)) {
            return tally.costliest_line();
        }
        let lines = self.observed.counters.as_ref()?.lines.iter();
        let costs = lines.filter_map(|line| Some((counted(measure, &line.counters)?, line.line)));
        costs.max().map(|(_, line)| line)
    }
}

/// With all its checks, whatever the command line says.
pub fn simulator(limit: Option<RunLimit>) -> SimSettings {
    let (max_steps, max_work) = (limit.map(RunLimit::steps), limit.map(RunLimit::work));
    SimSettings { max_steps, max_work, ..SimSettings::default() }
}

fn counted(measure: Measure, counters: &Counters) -> Option<u64> {
    match measure {
        Measure::GlobalLoadSectors => Some(counters.global_load_sectors),
        Measure::GlobalStoreSectors => Some(counters.global_store_sectors),
        Measure::DivergentBranches => Some(counters.divergent_branches),
        Measure::SharedConflicts => {
            Some(counters.shared_load_conflicts + counters.shared_store_conflicts)
        }
        _ => None,
    }
}
