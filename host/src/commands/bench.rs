//! `warplab bench`

use crate::cli::{Global, name_of};
use crate::failure::Failure;
use crate::kernels;
use crate::workload::ladder::Family;
use crate::workload::{FLOAT_BYTES, Job, samples};
use crate::{memory, parse};
use clap::ValueEnum;
use serde::Serialize;
use warplab::Module;
use warplab::internal::{DeviceInfo, DeviceKind, Timing};
use warplab_grid::Extent;

#[derive(clap::Args)]
pub struct Args {
    /// Which commands' kernels [default: all]
    #[arg(value_enum, value_name = "COMMAND")]
    families: Vec<Family>,
    /// Elements in each buffer; a matrix is the largest square within that, a volume the largest cube
    #[arg(long, default_value = "2^28", value_parser = parse::count)]
    n: u64,
}

#[derive(Serialize)]
pub struct BenchReport {
    pub device: DeviceInfo,
    /// The driver's copy of `n` elements.
    pub copy: Row,
    pub rows: Vec<Row>,
}

#[derive(Serialize)]
pub struct Row {
    pub command: String,
    pub variant: String,
    pub size: Extent,
    pub verified: bool,
    pub time: Option<Timing>,
    pub gigabytes_per_second: Option<f64>,
}

pub fn run(args: &Args, global: &Global) -> Result<BenchReport, Failure> {
    if args.n == 0 {
        return Err(Failure::Usage("no elements take no time. Give --n 1 or more".into()));
    }
    let kernels = kernels::built_in(global)?;
    let device = kernels.device().info().clone();
    if device.kind != DeviceKind::Gpu {
        return Err(Failure::NoGpu(format!(
            "bench needs a GPU, since the simulator has no clock ({}). A launch command shows its counters instead",
            device.reason
        )));
    }

    let copy = copy(&kernels, args.n)?;
    let families = if args.families.is_empty() { Family::value_variants() } else { &args.families };
    let mut rows = Vec::new();
    for &family in families {
        climb(&kernels, family, family.size_near(args.n), &mut rows)?;
    }
    Ok(BenchReport { device, copy, rows })
}

fn climb(
    kernels: &Module,
    family: Family,
    size: Extent,
    rows: &mut Vec<Row>,
) -> Result<(), Failure> {
    let mut inputs = Vec::new();
    for rung in family.ladder(size, None) {
        let job = Job::new(kernels, rung.workload.as_ref())?;
        if inputs.is_empty() {
            inputs = job.sample_inputs(false)?;
        }
        let outcome = job.run(&inputs)?;
        rows.push(Row {
            command: name_of(family),
            variant: rung.variant,
            size,
            verified: outcome.is_clean(),
            time: outcome.time,
            gigabytes_per_second: outcome.gigabytes_per_second,
        });
    }
    Ok(())
}

fn copy(kernels: &Module, n: u64) -> Result<Row, Failure> {
    let device = kernels.device();
    let bytes = u128::from(n) * u128::from(FLOAT_BYTES);
    memory::check(device, 2 * bytes, bytes)?;
    let from = device.upload("from", &samples::generate(samples::fraction, 0, n)?)?;
    let mut to = device.uninitialized("to", from.len())?;
    let time = device.time_copy(&from, &mut to)?;

    let mut last = [0f32];
    to.read(to.len() - 1, &mut last)?;
    Ok(Row {
        command: "copy".into(),
        variant: "driver".into(),
        size: Extent::line(n),
        verified: last[0] == samples::fraction(0, n - 1),
        time,
        gigabytes_per_second: time.map(|time| time.gigabytes_per_second(2 * from.bytes())),
    })
}
