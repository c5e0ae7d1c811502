//! The trace as the page's script reads it, with all its arithmetic done. `web/src/types.d.ts`
//! declares and explains the same fields.

mod steps;

use crate::landing::Landing;
use crate::lattice::Sheet;
use crate::listing::Listing;
use crate::opening::Opening;
use crate::panel::Panels;
use crate::scene::Scene;
use crate::words::position;
use serde::Serialize;
use steps::{StepData, Steps};
use warplab_grid::{Axis, Dim3, Launch, Shape, WARP_SIZE};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    grid: Dim3,
    block: Dim3,
    is_whole: bool,
    grid_sheet: &'a Sheet,
    thread_sheet: &'a Sheet,
    arrays: Vec<ArrayData<'a>>,
    threads: Vec<ThreadData>,
    blocks: Vec<BlockData>,
    passes: Vec<u32>,
    landings: Vec<Landing>,
    openings: &'a [Opening],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ArrayData<'a> {
    name: &'a str,
    per_block: bool,
    element_bytes: u64,
    strides: Vec<(usize, i64)>,
    sheet: &'a Sheet,
}

#[derive(Serialize)]
struct ThreadData {
    index: Dim3,
    name: String,
    warp: u32,
    lane: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct BlockData {
    index: Dim3,
    name: String,
    linear: u64,
    first_cell: u64,
    in_grid: Vec<Vec<u64>>,
    warps: Vec<WarpData>,
}

#[derive(Serialize)]
struct WarpData {
    cut: bool,
    steps: Vec<StepData>,
}

/// JSON that can stand inside a `script` element.
pub fn write(scene: &Scene, panels: &Panels, listing: &Listing, openings: &[Opening]) -> String {
    let (launch, recorded) = (scene.capture.launch, &scene.capture.trace.blocks);
    let arrays = scene.arrays.iter().zip(&panels.arrays).map(|(array, panel)| {
        let axes = array.shape.axes_in_memory().into_iter().rev().map(|axis| axis as usize);
        ArrayData {
            name: &array.name,
            per_block: array.is_per_block(),
            element_bytes: array.shape.element_bytes,
            strides: axes.map(|axis| (axis, array.shape.strides()[axis])).collect(),
            sheet: &panel.sheet,
        }
    });
    let mut steps = Steps::new(scene, listing);
    let blocks = recorded.iter().zip(0..).map(|(block, place)| BlockData {
        index: block.index,
        name: position(block.index, launch.grid),
        linear: block.linear,
        first_cell: place * launch.block.count(),
        in_grid: in_grid(launch, block.index),
        warps: block.warps.iter().map(|it| WarpData { cut: it.cut, steps: steps.of(it) }).collect(),
    });
    let blocks = blocks.collect();
    let is_cut = recorded.iter().flat_map(|block| &block.warps).any(|warp| warp.cut);
    let data = Data {
        grid: launch.grid,
        block: launch.block,
        is_whole: recorded.len() as u64 == launch.grid.count() && !is_cut,
        grid_sheet: &panels.grid.sheet,
        thread_sheet: &panels.threads.sheet,
        arrays: arrays.collect(),
        threads: threads(launch.block),
        blocks,
        passes: steps.passes,
        landings: steps.landings,
        openings,
    };
    serde_json::to_string(&data).expect("it has no map").replace('<', "\\u003c")
}

fn threads(block: Dim3) -> Vec<ThreadData> {
    let thread = |number: u32| {
        let at = Shape::of_launch(block).position(number.into());
        let index = Dim3::from_fn(|axis| at[axis as usize] as u32);
        let (warp, lane) = (number / WARP_SIZE, number % WARP_SIZE);
        ThreadData { index, name: position(index, block), warp, lane }
    };
    (0..block.count() as u32).map(thread).collect()
}

fn in_grid(launch: Launch, block: Dim3) -> Vec<Vec<u64>> {
    let rank = Shape::of_launch(launch.grid).rank().max(Shape::of_launch(launch.block).rank());
    let along = |&axis: &Axis| {
        let width = u64::from(launch.block[axis]);
        (0..width).map(|thread| u64::from(block[axis]) * width + thread).collect()
    };
    Axis::ALL[..rank].iter().map(along).collect()
}
