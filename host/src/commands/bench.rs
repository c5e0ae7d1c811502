//! `warplab bench`

use crate::commands::variants::Family;
use crate::failure::Failure;
use crate::options::{Global, name_of};
use crate::render::Report;
use crate::render::device::device_field;
use crate::render::text::{BAD, Page, bandwidth, microseconds, paint};
use crate::workload::{FLOAT_BYTES, Job, samples};
use crate::{kernels, memory, parse};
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
        time_variants(&kernels, family, family.size_near(args.n), &mut rows)?;
    }
    Ok(BenchReport { device, copy, rows })
}

fn time_variants(
    kernels: &Module,
    family: Family,
    size: Extent,
    rows: &mut Vec<Row>,
) -> Result<(), Failure> {
    for variant in family.variants(size, None) {
        let outcome = Job::new(kernels, variant.workload.as_ref())?.run_built_in()?;
        rows.push(Row {
            command: name_of(family),
            variant: variant.name,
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

impl Report for BenchReport {
    fn render(&self, page: &mut Page) {
        page.heading("bench: each variant verified, then timed");
        device_field(page, &self.device);
        page.blank();
        let rows: Vec<Vec<String>> =
            std::iter::once(&self.copy).chain(&self.rows).map(|row| self.cells(row)).collect();
        page.table(
            &["command", "variant", "size", "median", "spread", "bandwidth", "of copy"],
            &rows,
            2,
        );
    }

    fn is_clean(&self) -> bool {
        self.copy.verified && self.rows.iter().all(|row| row.verified)
    }
}

impl BenchReport {
    fn cells(&self, row: &Row) -> Vec<String> {
        let mut cells = vec![row.command.clone(), row.variant.clone(), row.size.to_string()];
        match (row.time, row.gigabytes_per_second, self.copy.gigabytes_per_second) {
            (Some(time), Some(rate), Some(copy_rate)) => cells.extend([
                microseconds(time.median_us),
                format!("{:.1}%", (time.max_us - time.min_us) / time.median_us * 100.0),
                bandwidth(rate),
                format!("{:.2}", rate / copy_rate),
            ]),
            _ => cells.push(paint(BAD, "WRONG")),
        }
        cells
    }
}
