//! A whole picture, within a size that any viewer opens.

use crate::capture::Capture;
use crate::page::{self, Lesson};
use crate::panel::Panels;
use crate::scene::Scene;
use crate::view::View;
use crate::{array, still, threads};

/// Every file stays under 5 MB.
const MOST_BYTES: usize = 4_800_000;

/// A page that needs no other file. A trace too long for it is shortened in place.
pub fn html(capture: &mut Capture, lesson: Option<&Lesson>) -> String {
    let view = view(capture);
    page::write(&capture.title, lesson, &view)
}

/// The launch alone, to go inside a page. A trace too long for one is shortened in place.
pub fn view(capture: &mut Capture) -> View {
    within_bounds(capture, View::new, |view| view.markup.len() + view.data.len())
}

/// A still picture. A trace too long for it is shortened in place.
pub fn svg(capture: &mut Capture) -> String {
    within_bounds(capture, still::write, String::len)
}

/// Halves the steps that each warp shows until the picture is small enough.
fn within_bounds<T>(
    capture: &mut Capture,
    write: fn(&Scene, Panels) -> T,
    bytes: fn(&T) -> usize,
) -> T {
    let warps = capture.trace.blocks.iter().flat_map(|block| &block.warps);
    let mut steps = warps.map(|warp| warp.steps.len()).max().unwrap_or(0);
    loop {
        let scene = Scene::new(capture);
        let arrays = scene.arrays.iter().map(|array| array::panel(&scene, array)).collect();
        let picture = write(
            &scene,
            Panels { grid: threads::grid(&scene), threads: threads::threads(&scene), arrays },
        );
        if bytes(&picture) <= MOST_BYTES || steps == 0 {
            return picture;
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
