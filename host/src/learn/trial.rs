//! One kernel, run on one case.

use super::case::{Argument, Case, Start};
use super::spec::Measure;
use super::witness::{Seen, Who, Witness};
use crate::device::sim::{Sim, SimOptions};
use crate::device::{Arg, Buffer, Call, Device, LoadedProgram, Observed, Program};
use crate::failure::Failure;
use std::rc::Rc;
use warplab_grid::{Major, Shape};
use warplab_sim::Config;
use warplab_sim::counters::Counters;

/// A case's buffers on a device, and the call that uses them.
pub struct Staged {
    pub call: Call,
    buffers: Vec<Buffer>,
}

impl Staged {
    pub fn new(
        device: Rc<dyn Device>,
        program: &Program,
        kernel: &str,
        case: &Case,
        contents: &[Vec<u8>],
    ) -> Result<Self, Failure> {
        let loaded = LoadedProgram::new(device, program.clone())?;
        let (mut args, mut buffers) = (Vec::new(), Vec::new());
        for argument in &case.arguments {
            let array = match argument {
                Argument::Array(array) => array,
                Argument::Scalar(bytes) => {
                    args.push(Arg(bytes.clone()));
                    continue;
                }
            };
            let bytes = &contents[buffers.len()];
            let buffer = match array.start {
                Start::Uninit => Buffer::new(&loaded.device, &array.name, bytes.len() as u64),
                _ => Buffer::holding(&loaded.device, &array.name, bytes),
            }?
            .shaped(Shape::new(array.element.size() as u64, array.size, Major::Row));
            args.push(Arg::pointer(&buffer));
            args.extend(array.is_slice.then(|| Arg::scalar(array.len() as u64)));
            buffers.push(buffer);
        }
        Ok(Self { call: loaded.kernel(kernel)?.call(case.launch, args)?, buffers })
    }

    pub fn contents(&self) -> Result<Vec<Vec<u8>>, Failure> {
        let read = |buffer: &Buffer| {
            let mut bytes = vec![0; buffer.bytes() as usize];
            buffer.read(0, &mut bytes).map(|()| bytes)
        };
        self.buffers.iter().map(read).collect()
    }
}

pub struct Trial {
    /// Each buffer after the launch.
    pub contents: Vec<Vec<u8>>,
    pub observed: Observed,
    pub seen: Seen,
}

impl Trial {
    pub fn run(
        program: &Program,
        kernel: &str,
        case: &Case,
        contents: &[Vec<u8>],
        max_steps: Option<u64>,
    ) -> Result<Self, Failure> {
        let sim = Rc::new(simulator(max_steps));
        let staged = Staged::new(sim.clone(), program, kernel, case, contents)?;
        let sizes = case.arrays().map(|array| array.element.size() as u64);
        let mut witness =
            Witness::new(staged.buffers.iter().map(Buffer::address).zip(sizes).collect());
        let observed = sim.launch_watched(&staged.call, Some(&mut witness))?;
        Ok(Self { contents: staged.contents()?, observed, seen: witness.into_seen() })
    }

    pub fn counters(&self) -> Counters {
        self.observed.counters.as_ref().map(|profile| profile.total).unwrap_or_default()
    }

    /// How much it used and, of a measure per thread, who did.
    pub fn used(&self, measure: Measure) -> (u64, Option<Who>) {
        if let Some(&(count, who)) = self.seen.peaks.get(&measure) {
            return (count, Some(who));
        }
        let total = self.seen.totals.get(&measure).copied();
        (counted(measure, &self.counters()).or(total).unwrap_or(0), None)
    }

    /// The line that used the most, where the counters can tell.
    pub fn costliest_line(&self, measure: Measure) -> Option<u32> {
        let lines = self.observed.counters.as_ref()?.lines.iter();
        let costs = lines.filter_map(|line| Some((counted(measure, &line.counters)?, line.line)));
        costs.max().map(|(_, line)| line)
    }
}

/// With all its checks, whatever the command line says.
pub fn simulator(max_steps: Option<u64>) -> Sim {
    let sms = Config::default().sms;
    Sim::open(None, SimOptions { no_checks: false, profile: false, max_steps, sms }, "")
}

fn counted(measure: Measure, counters: &Counters) -> Option<u64> {
    match measure {
        Measure::GlobalLoadSectors => Some(counters.global_load_sectors),
        Measure::GlobalStoreSectors => Some(counters.global_store_sectors),
        Measure::SharedConflicts => {
            Some(counters.shared_load_conflicts + counters.shared_store_conflicts)
        }
        _ => None,
    }
}
