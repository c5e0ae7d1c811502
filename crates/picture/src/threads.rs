//! The launch itself: the grid's blocks, and the threads of those in the window.

use crate::ink::{Ink, Mark};
use crate::lattice::{Lattice, Sheet, Strip};
use crate::markup::Font;
use crate::panel::{PANEL_WIDTH, Panel};
use crate::scene::Scene;
use crate::words::{position, shown};
use std::collections::BTreeSet;
use warplab_grid::{Dim3, Shape, WARP_SIZE, counted, grouped};
use warplab_sim::finding::{Fault, Finding};
use warplab_sim::trace::{Block, Warp};

/// The room for a block's name, above its threads.
const NAME_HEIGHT: i32 = 14;

pub fn grid(scene: &Scene) -> Panel {
    let (grid, blocks) = (scene.capture.launch.grid, &scene.capture.trace.blocks);
    let window: Vec<i64> = blocks.iter().map(|block| block.linear as i64).collect();
    let lattice =
        Lattice::new(Shape::of_launch(grid), 32, &window, if grid.z > 1 { 8 } else { 24 });
    let mut sheet = lattice.sheet(lattice.cell_within(PANEL_WIDTH, 150, 22), PANEL_WIDTH + 60);
    let ink = |index| window.binary_search(&index).map_or(Ink::Others, |block| scene.ink(block, 0));
    sheet.drawing.markup(sheet.painted(&ink));
    let mut caption = match Shape::of_launch(grid).rank() {
        1 => format!("{}.", counted(grid.x, "block")),
        _ => format!("{} = {}.", shown(grid.into()), counted(grid.count(), "block")),
    };
    if (window.len() as u64) < grid.count() {
        caption += &format!(" The window, in colour, holds {}.", grouped(window.len() as u64));
    }
    Panel { title: "Grid".into(), caption, warning: None, marks: Vec::new(), sheet }
}

/// A thread's index on the sheet counts on from block to block of the window.
pub fn threads(scene: &Scene) -> Panel {
    let (launch, blocks) = (scene.capture.launch, &scene.capture.trace.blocks);
    let threads = launch.block.count() as i64;
    let fits_its_shape = launch.block.x <= 64 && launch.block.y <= 64 && launch.block.z <= 16;
    let drawn_as = if fits_its_shape { launch.block } else { Dim3::line(threads as u32) };
    let lattice =
        Lattice::new(Shape::of_launch(drawn_as), WARP_SIZE.into(), &[], 128).without_axis_names();
    let (one, places) = arrange(scene, &lattice);

    let mut sheet = Sheet { cell: one.cell, ..Sheet::default() };
    let mut marks = Vec::new();
    for ((block, recorded), (left, top)) in blocks.iter().enumerate().zip(places) {
        let mut drawing = one.drawing.clone();
        drawing.markup(one.painted(&|thread| ink(scene, block, &recorded.warps, thread as u32)));
        for (mark, _, thread) in
            scene.capture.findings.iter().flat_map(named).filter(|it| it.1 == recorded.index)
        {
            let place = one.place_of(scene.thread_number(thread).into());
            drawing.markup(place.map(|(x, y)| mark.at(x, y, one.cell)).unwrap_or_default());
            marks.push(mark);
        }

        sheet.drawing.text(Font::Name, left, top + 10, name(scene, recorded));
        sheet.drawing.place(&drawing, left, top + NAME_HEIGHT);
        sheet.strips.extend(one.strips.iter().map(|strip| Strip {
            index: block as i64 * threads + strip.index,
            left: left + strip.left,
            top: top + NAME_HEIGHT + strip.top,
            ..*strip
        }));
    }
    let mut caption = format!(
        "Each block has {} thread{}, in {}",
        shown(launch.block.into()),
        if threads == 1 { "" } else { "s" },
        counted(launch.warps_per_block(), "warp")
    );
    if launch.idle_lanes_per_block() > 0 {
        caption += &format!(" with {}", counted(launch.idle_lanes_per_block(), "idle lane"));
    }
    caption += match Shape::of_launch(drawn_as).rank() {
        1 if threads > 32 => "; a row is a warp.",
        1 => ".",
        _ => "; x runs right and y down.",
    };
    Panel { title: "Threads".into(), caption, warning: None, marks, sheet }
}

/// One block's sheet, and where each block goes: as in the grid if they fit side by side.
fn arrange(scene: &Scene, lattice: &Lattice) -> (Sheet, Vec<(i32, i32)>) {
    let blocks = &scene.capture.trace.blocks;
    let xs: BTreeSet<_> = blocks.iter().map(|block| block.index.x).collect();
    let rows: BTreeSet<_> = blocks.iter().map(|block| (block.index.z, block.index.y)).collect();
    let (width, is_dense) = (PANEL_WIDTH + 110, xs.len() * rows.len() == blocks.len());
    let name_width = blocks.iter().map(|it| name(scene, it).len() as i32 * 7).max().unwrap_or(0);
    // Blocks must lie further apart than the slices of one.
    let apart = if scene.capture.launch.block.z > 1 { 20 } else { 0 };
    let arranged = |cell: i32| {
        let one = lattice.sheet(cell, width);
        let pitch =
            (one.drawing.width.max(name_width) + apart, one.drawing.height + NAME_HEIGHT + 2);
        let abreast = (width / pitch.0).max(1);
        let as_in_grid = is_dense && xs.len() as i32 <= abreast;
        let place = |(block, number): (&Block, i32)| {
            let Dim3 { x, y, z } = block.index;
            let (column, row) = match as_in_grid {
                true => (xs.range(..x).count() as i32, rows.range(..(z, y)).count() as i32),
                false => (number % abreast, number / abreast),
            };
            (column * pitch.0, row * pitch.1)
        };
        let places: Vec<_> = blocks.iter().zip(0..).map(place).collect();
        let bottom = places.last().map_or(0, |&(_, top)| top + pitch.1);
        let is_good =
            pitch.0 <= width && bottom <= 560 && (as_in_grid || !is_dense || rows.len() == 1);
        (is_good, one, places)
    };
    let largest = lattice.cell_within(PANEL_WIDTH, 480, 22);
    let best = (6..=largest).rev().map(arranged).find(|(is_good, ..)| *is_good);
    let (_, one, places) = best.unwrap_or_else(|| arranged(6.min(largest)));
    (one, places)
}

fn name(scene: &Scene, block: &Block) -> String {
    format!("block {}", position(block.index, scene.capture.launch.grid))
}

fn ink(scene: &Scene, block: usize, warps: &[Warp], thread: u32) -> Ink {
    let (warp, lane) = (&warps[(thread / WARP_SIZE) as usize], thread % WARP_SIZE);
    let own = warp.steps.iter().filter(|step| step.lanes >> lane & 1 == 1);
    match own.filter_map(|step| step.access()).map(|access| access.stray).max() {
        Some(true) => Ink::Stray,
        None if !warp.cut => Ink::Idle { hue: scene.hue(block) },
        _ => scene.ink(block, thread / WARP_SIZE),
    }
}

/// The blocks and threads that a finding names.
fn named(finding: &Finding) -> Vec<(Mark, Dim3, Dim3)> {
    let own = |mark| (mark, finding.block, finding.thread);
    match &finding.fault {
        Fault::DataRace(race) => {
            vec![own(Mark::Race), (Mark::Race, race.other.block, race.other.thread)]
        }
        Fault::UninitializedRead { .. } | Fault::UndefinedValue { .. } => {
            vec![own(Mark::Uninitialized)]
        }
        Fault::SplitBarrier { other } => {
            vec![own(Mark::Ring), (Mark::Ring, other.block, other.thread)]
        }
        // Its threads are crossed out already.
        Fault::OutOfBounds { .. } => Vec::new(),
        _ => vec![own(Mark::Ring)],
    }
}
