//! `warplab pitfall`. The simulator always runs, since it shows what a GPU hides; a GPU adds what
//! the hardware really does.

mod cost;
mod hardware;
mod staged;
mod text;

use crate::device::SimOptions;
use crate::failure::Failure;
use crate::kernels::embedded::{EmbeddedCrate, embed};
use crate::options::Global;
use crate::workload::Verdict;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use cost::Comparison;
use hardware::Hardware;
use include_dir::include_dir;
use serde::Serialize;
use staged::{Evidence, Staged};
use warplab::Device;
use warplab::internal::{DeviceInfo, DeviceKind, Observed, Program};
use warplab_course::pitfalls::gaps::Gaps;
use warplab_course::pitfalls::{self, Experiment, Harm, Pitfall, Setting};
use warplab_grid::{Extent, Launch};

const KERNELS: EmbeddedCrate = embed!(
    "kernels-gpu/pitfalls",
    "pitfalls",
    include_dir!("$CARGO_MANIFEST_DIR/../kernels-gpu/pitfalls/src")
);

#[derive(clap::Args)]
pub struct Args {
    /// Which one; leave it out for the list
    #[arg(value_name = "NAME", value_parser = by_name(), hide_possible_values = true)]
    pitfall: Option<&'static Pitfall>,
    /// Run the corrected twin
    #[arg(long, requires = "pitfall")]
    fixed: bool,
}

fn by_name() -> impl TypedValueParser<Value = &'static Pitfall> {
    PossibleValuesParser::new(pitfalls::all().map(|pitfall| pitfall.name)).try_map(|name| {
        pitfalls::all().find(|pitfall| pitfall.name == name).ok_or("no such pitfall")
    })
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum PitfallReport {
    List {
        pitfalls: Vec<&'static Pitfall>,
    },
    Lesson(Box<Lesson>),
    /// From the child process to its parent.
    Hardware(Hardware),
}

#[derive(Serialize)]
pub struct Lesson {
    #[serde(flatten)]
    pub pitfall: &'static Pitfall,
    pub fixed: bool,
    pub device: DeviceInfo,
    pub kernel: &'static str,
    pub kernel_code: Option<String>,
    pub host_code: Option<&'static str>,
    pub size: Extent,
    pub launch: Launch,
    /// This and what follows it, down to the counters, is the simulator's.
    pub verified: bool,
    pub verdict: Verdict,
    #[serde(skip)]
    pub wrong_elements: Vec<u64>,
    pub never_written: Option<Gaps>,
    #[serde(flatten)]
    pub observed: Observed,
    /// Of a correctness pitfall, on a GPU.
    pub hardware: Option<Hardware>,
    /// Of a speed pitfall.
    pub comparison: Option<Comparison>,
}

pub fn run(args: &Args, global: &Global) -> Result<PitfallReport, Failure> {
    let Some(pitfall) = args.pitfall else {
        return Ok(PitfallReport::List { pitfalls: pitfalls::all().collect() });
    };
    if global.sim.no_checks {
        return Err(Failure::Usage(
            "a pitfall is there to show what the checks find. Leave --no-checks out".into(),
        ));
    }
    let chosen = global.open_observable_device()?.load_program(KERNELS.program()?)?;
    let device = chosen.device().info().clone();
    let resident_threads = device.sms * device.limits.threads_per_sm;
    let setting = Setting::new(args.fixed, resident_threads);
    let experiment = (pitfall.experiment)(setting);
    if hardware::is_child() {
        return hardware::observe(&experiment, &chosen).map(PitfallReport::Hardware);
    }

    let (simulator, gpu) = match device.kind {
        DeviceKind::Sim => (chosen, None),
        DeviceKind::Gpu => {
            (simulator_like(&device, global).load_program(KERNELS.program()?)?, Some(chosen))
        }
    };
    let Evidence { verdict, wrong_elements, never_written, observed } =
        Staged::new(&experiment, &simulator)?.run()?;
    let (hardware, comparison) = match (pitfall.harm, gpu) {
        (Harm::Speed(_), gpu) => {
            (None, Some(cost::compare(pitfall, setting, &simulator, gpu.as_ref())?))
        }
        (Harm::Correctness, None) => (None, None),
        (Harm::Correctness, Some(gpu)) => {
            // A GPU in exclusive mode serves one process at a time.
            drop(gpu);
            (Some(hardware::in_child(pitfall.name, args.fixed, &device.id)?), None)
        }
    };
    Ok(PitfallReport::Lesson(Box::new(Lesson {
        pitfall,
        fixed: args.fixed,
        device,
        kernel: experiment.kernel,
        kernel_code: kernel_code(simulator.program(), &experiment),
        host_code: experiment.host_code,
        size: experiment.size,
        launch: experiment.launch,
        verified: verdict.wrong == 0,
        verdict,
        wrong_elements,
        never_written,
        observed,
        hardware,
        comparison,
    })))
}

fn simulator_like(gpu: &DeviceInfo, global: &Global) -> Device {
    let options = SimOptions { sms: gpu.sms, ..global.sim };
    options.open(gpu.arch.parse().ok(), "beside the GPU")
}

/// The kernel as its source file has it, with the comment above it.
fn kernel_code(program: &Program, experiment: &Experiment) -> Option<String> {
    let signature = format!("fn {}(", experiment.kernel);
    program.module.files.iter().filter_map(|file| program.sources.open(file)).find_map(|file| {
        file.text
            .split("\n\n")
            .find(|item| item.contains(&signature))
            .map(|item| item.trim_end().to_owned())
    })
}
