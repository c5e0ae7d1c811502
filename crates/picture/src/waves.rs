//! How the blocks queue for the SMs. The simulator has no clock, so this is a model: blocks go out
//! in index order, round the SMs, and all take equally long.

use crate::ink::{Ink, Painter};
use crate::markup::{Drawing, Font};
use crate::scene::Scene;
use std::collections::BTreeSet;
use warplab_grid::{Waves, counted, grouped};

const WIDTH: i32 = 1060;
const MARGIN: i32 = 120;
/// The most SMs, and the most waves, that are drawn.
const MOST_SMS: u32 = 300;
const MOST_WAVES: usize = 6;

pub fn caption(scene: &Scene) -> String {
    let Waves { sms, blocks_per_sm, blocks_per_wave, count, blocks_in_last, idle_sms } =
        scene.capture.waves;
    let last = match (count, idle_sms) {
        (1, 0) => format!("{} of its places taken", grouped(blocks_in_last)),
        (1, _) => format!("{} left with nothing to do", counted(idle_sms, "SM")),
        _ => format!("{} in the last", counted(blocks_in_last, "block")),
    };
    format!(
        "A column is an SM, and a cell is a place for one block. An SM holds {} of this kernel at once, \
         so on {} a wave is {}. This launch takes {}, with {last}. \
         It is a model: a real GPU starts a block whenever a place falls free, and promises no order.",
        counted(blocks_per_sm, "block"),
        counted(sms, "SM"),
        counted(blocks_per_wave, "block"),
        counted(count, "wave"),
    )
}

pub fn draw(scene: &Scene) -> Drawing {
    let Waves { sms, blocks_per_sm, blocks_per_wave, count, .. } = scene.capture.waves;
    let (blocks, total) = (&scene.capture.trace.blocks, scene.capture.launch.grid.count());
    let mut shown: BTreeSet<u64> = [0, count - 1].into();
    for wave in blocks.iter().map(|block| block.linear / blocks_per_wave).chain(0..count.min(4)) {
        if shown.len() < MOST_WAVES {
            shown.insert(wave);
        }
    }
    let columns = sms.min(MOST_SMS) as i32;
    let cell = ((WIDTH - MARGIN) / columns).clamp(3, 16);
    let mut drawing = Drawing::sized(MARGIN + columns * cell + 60, 16);
    drawing.text(Font::Label, MARGIN, 10, "SM 0");
    if columns * cell > 90 {
        drawing.text(Font::Ending, MARGIN + columns * cell, 10, format!("SM {}", columns - 1));
    }
    let (mut painter, mut next) = (Painter::new(cell), 0);
    for wave in shown {
        if wave > next {
            drawing.text(
                Font::Label,
                MARGIN,
                drawing.height + 8,
                format!("⋮  {}", counted(wave - next, "more full wave")),
            );
            drawing.height += 22;
        }
        let top = drawing.height;
        drawing.text(Font::Name, 0, top + 9, format!("wave {}", grouped(wave + 1)));
        for (slot, sm) in
            (0..blocks_per_sm as i32).flat_map(|slot| (0..columns).map(move |sm| (slot, sm)))
        {
            let block = wave * blocks_per_wave + slot as u64 * u64::from(sms) + sm as u64;
            let ink = match blocks.binary_search_by_key(&block, |block| block.linear) {
                Ok(drawn) => scene.ink(drawn, 0),
                Err(_) if block < total => Ink::Others,
                Err(_) => Ink::Blank,
            };
            painter.cell(ink, MARGIN + sm * cell, top + slot * cell);
        }
        drawing.height += (blocks_per_sm as i32 * cell).max(10) + 12;
        next = wave + 1;
    }
    drawing.markup(painter.finish());
    drawing
}
