//! What the driver saw, over all the processes of a run.

use crate::protocol::{Refusal, code};
use crate::{Launched, StreamRace};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use warplab_sim::NeverWritten;
use warplab_sim::finding::Finding;

/// A program that fails in ever new words must not fill the memory.
const MOST_REFUSALS: usize = 1000;

#[derive(Default)]
pub struct Ledger {
    /// Those that called the driver.
    pub processes: u64,
    /// By kernel.
    pub launches: BTreeMap<String, u64>,
    /// The kernels of which a launch was refused.
    pub refused_kernels: BTreeSet<String>,
    /// Those whose address a program asked for. It is the device's alone.
    pub managed_variables: BTreeSet<String>,
    pub findings: Vec<Found>,
    pub races: Vec<StreamRace>,
    pub refusals: Vec<Refused>,
    /// Bytes that were copied to the host though nothing had written them, and the first one's buffer.
    pub unwritten: Option<(NeverWritten, String)>,
    /// How often a program asked for the time between two events.
    pub event_times: u64,
    /// What the programs made and never released themselves.
    pub unreleased: Objects,
    /// A kernel printed more than the simulator keeps.
    pub output_truncated: bool,
    /// The simulator itself panicked, so the run is not fully checked.
    pub crashed: bool,
}

/// A fault at one place, as its first launch showed it.
pub struct Found {
    pub finding: Finding,
    pub launch: Arc<Launched>,
    pub launches: u64,
}

/// How far a run has got.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Those that have started.
    pub launches: u64,
    /// Of the launch that was last heard of.
    pub kernel: Arc<str>,
    pub blocks_done: u64,
    pub blocks: u64,
    /// The launches that have not ended.
    pub running: u64,
    pub calls: u64,
    /// The processes that are between calls, and have results that they have not waited for.
    pub keeping_results: u64,
}

/// A call that failed.
#[derive(Debug, Serialize)]
pub struct Refused {
    pub function: String,
    pub code: u32,
    /// As `cuda.h` names the code.
    pub name: Option<String>,
    pub reason: String,
    pub count: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Objects {
    pub contexts: u64,
    pub modules: u64,
    pub allocations: u64,
    pub streams: u64,
    pub events: u64,
}

impl Refused {
    pub fn is_unsupported(&self) -> bool {
        self.code == code::NOT_SUPPORTED
    }

    /// The program gave machine code, which a GPU might have run.
    pub fn is_machine_code(&self) -> bool {
        self.code == code::NO_BINARY_FOR_GPU
    }

    /// Bindings ask for NVIDIA's private calls as they start, and most do without them.
    pub fn is_private_call(&self) -> bool {
        self.function == "cuGetExportTable"
    }
}

impl Ledger {
    pub(crate) fn launched(&mut self, launch: &Arc<Launched>, findings: Vec<Finding>) {
        let kernel = &*launch.kernel;
        *self.launches.entry(kernel.into()).or_default() += 1;
        let key = |f: &Finding| (f.kind(), f.severity(), f.source.clone());
        // One line may have several findings in a launch, and each counts once.
        let mut earlier: Vec<usize> = (0..self.findings.len()).collect();
        for finding in findings {
            let same = |&index: &usize| {
                let found = &self.findings[index];
                Arc::ptr_eq(&found.launch.program, &launch.program)
                    && found.finding.kernel == kernel
                    && key(&found.finding) == key(&finding)
            };
            match earlier.iter().position(same) {
                Some(at) => self.findings[earlier.remove(at)].launches += 1,
                None => self.findings.push(Found { finding, launch: launch.clone(), launches: 1 }),
            }
        }
    }

    pub(crate) fn raced(&mut self, race: StreamRace) {
        match self.races.iter_mut().find(|earlier| earlier.is_like(&race)) {
            Some(earlier) => earlier.count += 1,
            None => self.races.push(race),
        }
    }

    pub(crate) fn downloaded(&mut self, unwritten: NeverWritten, buffer: &str) {
        match &mut self.unwritten {
            Some((earlier, _)) => earlier.bytes += unwritten.bytes,
            None => self.unwritten = Some((unwritten, buffer.into())),
        }
    }

    pub(crate) fn refused(&mut self, function: &str, Refusal { code, why }: &Refusal) {
        let same =
            |old: &Refused| (&*old.function, old.code, &old.reason) == (function, *code, why);
        if let Some(index) = self.refusals.iter().position(same) {
            self.refusals[index].count += 1;
        } else if self.refusals.len() < MOST_REFUSALS {
            let (function, name, reason) = (function.into(), code::name(*code), why.clone());
            self.refusals.push(Refused { function, code: *code, name, reason, count: 1 });
        }
    }
}
