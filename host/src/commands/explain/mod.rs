//! `warplab explain`

mod picture;
mod text;

use crate::failure::Failure;
use crate::options::Global;
use crate::parse::{self, Position};
use serde::Serialize;
use warplab::internal::DeviceInfo;
use warplab_grid::{Dim3, Explanation, Extent, KernelNeeds, Launch, Major, Mapping, Placement};

#[derive(clap::Args)]
pub struct Args {
    /// Elements of data, x first: N, WxH or WxHxD
    #[arg(long, value_parser = parse::extent)]
    size: Extent,
    /// Threads in a block [default: 256, 16x16 or 8x8x4, by the size's axes]
    #[arg(long, value_parser = parse::dim3)]
    block: Option<Dim3>,
    /// Blocks in the grid; too few make it a grid-stride launch [default: a thread for each element]
    #[arg(long, value_parser = parse::dim3)]
    grid: Option<Dim3>,
    /// Find the thread that takes this element
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::position, conflicts_with_all = ["block_idx", "thread_idx"])]
    element: Option<Position>,
    /// Follow a thread of this block
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::position)]
    block_idx: Option<Position>,
    /// Follow this thread of a block
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::position)]
    thread_idx: Option<Position>,
    /// How the elements lie in memory
    #[arg(long, default_value = "row", value_parser = parse::layout())]
    layout: Major,
    /// Elements from the start of one row (or column) to the next, padding included
    #[arg(long, value_parser = parse::count)]
    pitch: Option<u64>,
}

#[derive(Serialize)]
pub struct ExplainReport {
    /// Whose limits and SMs the figures are for.
    pub device: DeviceInfo,
    #[serde(flatten)]
    pub whole: Explanation,
    #[serde(flatten)]
    pub chosen: Option<Placement>,
    /// The question was who takes an element, not what a thread takes.
    #[serde(skip)]
    pub by_element: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<ExplainReport, Failure> {
    let device = global.open_device()?.info().clone();
    let (size, needs) = (args.size, KernelNeeds::default());
    let block = args.block.unwrap_or(usual_block(size));
    let launch = match args.grid.map(|grid| Launch::new(grid, block)) {
        Some(launch) => device.limits.check_over(size, launch, &needs).map(|()| launch),
        None => device.limits.covering(size, block, 0, &needs),
    }?;
    let mapping = Mapping::new(size, launch, args.layout, args.pitch)?;

    let rank = mapping.axes().len();
    let index = |flag: &str, given: Option<Position>| {
        let at = given.map_or(Extent::new(0, 0, 0), |position| position.among(rank));
        parse::narrowed_axes(at).map_err(|cause| Failure::Input(format!("{flag}: {cause}")))
    };
    let chosen = match (args.element, args.block_idx, args.thread_idx) {
        (Some(element), ..) => Some(mapping.owner(element.among(rank))?),
        (None, None, None) => None,
        (None, block_idx, thread_idx) => Some(
            mapping.thread(index("--block-idx", block_idx)?, index("--thread-idx", thread_idx)?)?,
        ),
    };
    let whole = Explanation::new(mapping, device.sms, device.limits.most_resident_blocks(launch));
    if let Some(tracer) = &global.tracer {
        picture::trace(tracer, &whole, chosen.as_ref(), global)?;
    }
    Ok(ExplainReport { device, whole, chosen, by_element: args.element.is_some() })
}

fn usual_block(size: Extent) -> Dim3 {
    match size.rank() {
        1 => Dim3::line(256),
        2 => Dim3::new(16, 16, 1),
        _ => Dim3::new(8, 8, 4),
    }
}
