//! In a still picture, the thread that the user asked about: its arithmetic, and a line to each
//! element that it touched. The page's script does the same for any thread.

use crate::lattice::{Sheet, number};
use crate::markup::{Drawing, Pin};
use crate::panel::Panels;
use crate::scene::Scene;
use crate::words::position;
use warplab_grid::{Axis, Dim3, Shape, WARP_SIZE, grouped};

/// More lines than this would hide the cells.
const MOST_ELEMENTS: usize = 16;
const MOST_NAMED: usize = 4;

pub struct Chosen {
    pub heading: String,
    pub arithmetic: Vec<String>,
}

impl Chosen {
    /// Pins the thread's cell and its elements' in `panels`, if a thread was asked about.
    pub fn pin(scene: &Scene, panels: &mut Panels) -> Option<Self> {
        let (block_idx, thread_idx) = scene.capture.focus?;
        let (block, thread) = (scene.block(block_idx)?, scene.thread_number(thread_idx));
        let (launch, warp, lane) = (scene.capture.launch, thread / WARP_SIZE, thread % WARP_SIZE);
        let on_sheet = block as i64 * launch.block.count() as i64 + i64::from(thread);
        pin(&mut panels.threads.sheet, on_sheet);

        let mut names = Vec::new();
        for (array, panel) in scene.arrays.iter().zip(&mut panels.arrays) {
            let visits = array.visits.iter().filter(|it| (it.block, it.warp) == (block, warp));
            let elements = visits.filter_map(|visit| {
                let place = visit.step.active_lanes().position(|active| active == lane)?;
                Some(array.index(visit.access.offsets[place]))
            });
            for index in elements.take(MOST_ELEMENTS) {
                pin(&mut panel.sheet, index);
                names.push(format!("{}[{index}]", array.name));
            }
        }
        let takes = match names.len() {
            0 => "is idle".into(),
            1..=MOST_NAMED => format!("takes {}", names.join(", ")),
            _ => format!("takes {}, …", names[..MOST_NAMED].join(", ")),
        };
        let (thread, block) =
            (position(thread_idx, launch.block), position(block_idx, launch.grid));
        let mut arithmetic = formulas(scene, block_idx, thread_idx);
        arithmetic.push(format!("It is lane {lane} of warp {warp} in its block."));
        Some(Self { heading: format!("Thread {thread} of block {block} {takes}"), arithmetic })
    }
}

fn pin(sheet: &mut Sheet, index: i64) {
    let side = sheet.cell - 1;
    sheet.drawing.pins.extend(sheet.place_of(index).map(|(left, top)| Pin { left, top, side }));
}

fn formulas(scene: &Scene, block_idx: Dim3, thread_idx: Dim3) -> Vec<String> {
    let launch = scene.capture.launch;
    let rank = Shape::of_launch(launch.grid).rank().max(Shape::of_launch(launch.block).rank());
    let formula = |&axis: &Axis| {
        let (block, width, thread) = (block_idx[axis], launch.block[axis], thread_idx[axis]);
        let global = i64::from(block) * i64::from(width) + i64::from(thread);
        let names = format!("block_idx.{axis} × block_dim.{axis} + thread_idx.{axis}");
        format!("{axis} = {names} = {} × {width} + {thread} = {}", grouped(block), number(global))
    };
    Axis::ALL[..rank].iter().map(formula).collect()
}

/// Frames every pin, and joins the first, which is the thread's, to the others.
pub fn join_pins(drawing: &mut Drawing) {
    let pins = std::mem::take(&mut drawing.pins);
    let centre = |pin: &Pin| (pin.left + pin.side / 2, pin.top + pin.side / 2);
    let Some((x, y)) = pins.first().map(centre) else { return };
    let line = |(to_x, to_y): (i32, i32)| {
        let (dx, dy) = (to_x - x, to_y - y);
        format!("M{x} {y}q{} {} {dx} {dy}", dx / 2, dy / 2 + dx.abs() / 8)
    };
    let lines: String = pins[1..].iter().map(centre).map(line).collect();
    let square = |&Pin { left, top, side }: &Pin| format!("M{left} {top}h{side}v{side}h-{side}z");
    let squares: String = pins.iter().map(square).collect();
    drawing.markup(format_args!(
        r##"<g class="chosen" stroke="#1b2230"><path fill="none" stroke="#fff" stroke-opacity=".6" stroke-width="3.5" d="{lines}"/><path fill="none" stroke-width="1.5" d="{lines}"/><path fill="#fff" stroke-width="2.5" d="{squares}"/></g>"##
    ));
}
