//! `warplab overhead`

use crate::cli::Global;
use crate::failure::Failure;
use crate::kernels;
use crate::parse;
use crate::workload::scale::{Scale, Variant};
use crate::workload::{DEFAULT_BLOCK, Job, Outcome};
use serde::Serialize;
use warplab::internal::{DeviceInfo, DeviceKind};

/// Every pass changes the result, so a lost one is seen, and the most passes do not overflow it.
const FACTOR: f32 = 1.0001;

#[derive(clap::Args)]
pub struct Args {
    /// Elements to scale in each pass
    #[arg(long, default_value = "1000", value_parser = parse::count)]
    n: u64,
    /// How many launches, and how many turns of the loop
    #[arg(long, default_value = "1000", value_parser = super::scale::passes)]
    passes: u32,
}

#[derive(Serialize)]
pub struct OverheadReport {
    pub device: DeviceInfo,
    pub passes: u32,
    /// A launch for each pass.
    pub many: Outcome,
    /// One launch that loops.
    pub one: Outcome,
    /// What each further launch added. `None` if that is lost in the spread of the times.
    pub per_launch_us: Option<f64>,
}

pub fn run(args: &Args, global: &Global) -> Result<OverheadReport, Failure> {
    let Args { n, passes } = *args;
    if n == 0 || passes < 2 {
        return Err(Failure::Usage(
            "there is nothing to compare. Give --n 1 or more, and --passes 2 or more".into(),
        ));
    }
    let kernels = kernels::built_in(global)?;
    let device = kernels.device().info().clone();
    if device.kind != DeviceKind::Gpu {
        return Err(Failure::NoGpu(format!(
            "overhead needs a GPU, since the simulator has no clock ({})",
            device.reason
        )));
    }
    let measure = |variant, grid| {
        let workload = Scale { variant, n, factor: FACTOR, passes, block: DEFAULT_BLOCK, grid };
        let job = Job::new(&kernels, &workload)?;
        job.run(&job.sample_inputs(false)?)
    };
    let many = measure(Variant::Simple, None)?;
    // On the same grid, so that the two differ only in who repeats the work.
    let one = measure(Variant::GridStride, Some(many.layout.launch.grid.x))?;
    let times = many.time.zip(one.time).filter(|(many, one)| many.min_us > one.max_us);
    let per_launch_us =
        times.map(|(many, one)| (many.median_us - one.median_us) / f64::from(passes - 1));
    Ok(OverheadReport { device, passes, many, one, per_launch_us })
}
