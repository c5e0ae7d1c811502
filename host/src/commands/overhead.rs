//! `warplab overhead`

use crate::failure::Failure;
use crate::options::Global;
use crate::render::Report;
use crate::render::device::device_field;
use crate::render::text::{BAD, Page, microseconds, paint};
use crate::workload::{DEFAULT_BLOCK, Job, Outcome};
use crate::{kernels, parse};
use serde::Serialize;
use warplab::internal::{DeviceInfo, DeviceKind};
use warplab_grid::{counted, grouped};
use warplab_plans::scale::{Scale, Variant};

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
    /// The same launches, as a CUDA graph.
    pub graph: Outcome,
    /// One launch that loops.
    pub one: Outcome,
    /// What each further launch added. `None` if that is lost in the spread of the times.
    pub per_launch_us: Option<f64>,
    /// The same in the graph.
    pub per_graph_launch_us: Option<f64>,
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
    let scale = Scale {
        variant: Variant::Simple,
        n,
        factor: FACTOR,
        passes,
        block: DEFAULT_BLOCK,
        grid: None,
    };
    let many = Job::new(&kernels, &scale)?.run_built_in()?;
    let graph = Job::new(&kernels, &scale)?.with_graph().run_built_in()?;
    // On the same grid, so that the ways differ only in who repeats the work.
    let looping =
        Scale { variant: Variant::GridStride, grid: Some(many.layout.launch.grid.x), ..scale };
    let one = Job::new(&kernels, &looping)?.run_built_in()?;

    let per_launch = |many: &Outcome| {
        let times = many.time.zip(one.time).filter(|(many, one)| many.min_us > one.max_us);
        times.map(|(many, one)| (many.median_us - one.median_us) / f64::from(passes - 1))
    };
    let (per_launch_us, per_graph_launch_us) = (per_launch(&many), per_launch(&graph));
    Ok(OverheadReport { device, passes, many, graph, one, per_launch_us, per_graph_launch_us })
}

impl Report for OverheadReport {
    fn render(&self, page: &mut Page) {
        page.heading(format_args!(
            "Scaling {}, {} times over",
            counted(self.many.elements, "element"),
            grouped(self.passes)
        ));
        device_field(page, &self.device);
        page.field("launch", self.many.layout.launch);
        page.blank();
        let rows = [
            self.row(format!("{} launches", grouped(self.passes)), &self.many),
            self.row(format!("{} launches in a graph", grouped(self.passes)), &self.graph),
            self.row("1 launch that loops".into(), &self.one),
        ];
        page.table(&["way", "median", "least", "most", "per pass"], &rows, 1);
        page.blank();
        match (self.per_launch_us, self.many.time.zip(self.one.time)) {
            (Some(cost), Some((many, one))) => page.line(format_args!(
                "Each further launch cost {}, and the loop was {:.1} times as fast.\n\
                 The launches were queued back to back; waiting for each one would cost more.",
                microseconds(cost),
                many.median_us / one.median_us
            )),
            (None, Some(_)) => {
                page.line("At this size the work hides the launches. Try a smaller --n.")
            }
            (_, None) => page.line("A wrong result is not timed."),
        }
        if let (Some(_), Some(cost)) = (self.per_launch_us, self.per_graph_launch_us) {
            page.line(format_args!(
                "In a CUDA graph, which the driver prepares once, each cost {}.",
                microseconds(cost)
            ));
        }
    }

    fn is_clean(&self) -> bool {
        [&self.many, &self.graph, &self.one].into_iter().all(Outcome::is_clean)
    }
}

impl OverheadReport {
    fn row(&self, way: String, outcome: &Outcome) -> Vec<String> {
        let Some(time) = outcome.time else { return vec![way, paint(BAD, "WRONG")] };
        let times =
            [time.median_us, time.min_us, time.max_us, time.median_us / f64::from(self.passes)];
        std::iter::once(way).chain(times.map(microseconds)).collect()
    }
}
