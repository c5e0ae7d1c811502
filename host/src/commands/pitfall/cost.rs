//! What a speed pitfall costs: the same measures of it and of its fix.

use super::staged::Staged;
use crate::failure::Failure;
use serde::Serialize;
use warplab::Module;
use warplab::internal::Timing;
use warplab_course::pitfalls::{Experiment, Pitfall, Setting};
use warplab_grid::{Arch, Launch, Occupancy, occupancy};
use warplab_sim::ASSUMED_REGISTERS;
use warplab_sim::counters::Counters;

#[derive(Serialize)]
pub struct Comparison {
    pub faulty: Cost,
    pub fixed: Cost,
}

#[derive(Serialize)]
pub struct Cost {
    pub kernel: &'static str,
    pub launch: Launch,
    /// On every device that ran it.
    pub verified: bool,
    pub registers: Option<u32>,
    pub shared_bytes: u32,
    pub occupancy: Occupancy,
    pub sms_with_work: u64,
    pub counters: Counters,
    pub gpu: Option<Timed>,
}

/// A GPU needs more elements than the simulator for a time that is not just the launch's.
#[derive(Serialize)]
pub struct Timed {
    pub elements: u64,
    pub verified: bool,
    pub time: Timing,
}

pub fn compare(
    pitfall: &Pitfall,
    setting: Setting,
    simulator: &Module,
    gpu: Option<&Module>,
) -> Result<Comparison, Failure> {
    let cost = |fixed| {
        let experiment =
            |for_timing| (pitfall.experiment)(Setting { fixed, for_timing, ..setting });
        let timed = gpu.map(|gpu| time(&experiment(true), gpu)).transpose()?.flatten();
        count(&experiment(false), simulator, gpu.unwrap_or(simulator), timed)
    };
    Ok(Comparison { faulty: cost(false)?, fixed: cost(true)? })
}

/// Registers come from `chosen`, since a GPU's driver knows them better than our record.
fn count(
    experiment: &Experiment,
    simulator: &Module,
    chosen: &Module,
    gpu: Option<Timed>,
) -> Result<Cost, Failure> {
    let evidence = Staged::new(experiment, simulator)?.run()?;
    let needs = chosen.kernel(experiment.kernel)?.needs();
    let device = simulator.device().info();
    let arch: Arch = device.arch.parse().expect("the simulator has a known architecture");
    let threads = experiment.launch.block.count() as u32;
    Ok(Cost {
        kernel: experiment.kernel,
        launch: experiment.launch,
        verified: evidence.verdict.wrong == 0 && gpu.as_ref().is_none_or(|timed| timed.verified),
        registers: needs.registers,
        shared_bytes: needs.static_shared,
        occupancy: occupancy(
            arch,
            threads,
            needs.registers.unwrap_or(ASSUMED_REGISTERS),
            needs.static_shared,
        ),
        sms_with_work: experiment.launch.grid.count().min(device.sms.into()),
        counters: evidence.observed.counters.unwrap_or_default().total,
        gpu,
    })
}

fn time(experiment: &Experiment, gpu: &Module) -> Result<Option<Timed>, Failure> {
    let staged = Staged::new(experiment, gpu)?;
    let verdict = staged.run()?.verdict;
    let time = gpu.device().time(std::slice::from_ref(&staged.call))?;
    Ok(time.map(|time| Timed { elements: verdict.checked, verified: verdict.wrong == 0, time }))
}
