//! A whole picture, within a size that any viewer opens.

use crate::capture::Capture;
use crate::panel::Panels;
use crate::scene::Scene;
use crate::{array, page, still, threads};

/// Every file stays under 5 MB.
const MOST_BYTES: usize = 4_900_000;

/// A page that needs no other file. A trace too long for it is shortened in place.
pub fn html(capture: &mut Capture) -> String {
    within_bounds(capture, page::write)
}

/// A still picture. A trace too long for it is shortened in place.
pub fn svg(capture: &mut Capture) -> String {
    within_bounds(capture, still::write)
}

/// Halves the steps that each warp shows until the file is small enough.
fn within_bounds(capture: &mut Capture, write: fn(&Scene, Panels) -> String) -> String {
    let warps = capture.trace.blocks.iter().flat_map(|block| &block.warps);
    let mut steps = warps.map(|warp| warp.steps.len()).max().unwrap_or(0);
    loop {
        let scene = Scene::new(capture);
        let arrays = scene.arrays.iter().map(|array| array::panel(&scene, array)).collect();
        let text = write(
            &scene,
            Panels { grid: threads::grid(&scene), threads: threads::threads(&scene), arrays },
        );
        if text.len() <= MOST_BYTES || steps == 0 {
            return text;
        }
        steps /= 2;
        capture
            .trace
            .blocks
            .iter_mut()
            .flat_map(|block| &mut block.warps)
            .for_each(|warp| warp.shorten(steps));
    }
}
