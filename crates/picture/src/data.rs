//! The trace as the page's script reads it. `web/src/types.d.ts` declares the same fields.

use crate::listing::Listing;
use crate::panel::Panels;
use crate::scene::Scene;
use serde_json::{Value, json};
use warplab_sim::memory::Space;
use warplab_sim::trace::{Access, Event, Step};

/// JSON that can stand inside a `script` element.
pub fn write(scene: &Scene, panels: &Panels, listing: &Listing) -> String {
    let (capture, (block, thread)) = (scene.capture, scene.focus());
    let arrays = scene.arrays.iter().zip(&panels.arrays).map(|(array, panel)| {
        json!({
            "name": array.name,
            "perBlock": array.is_per_block(),
            "banked": array.region.space == Space::Shared,
            "elementBytes": array.shape.element_bytes,
            "alignment": array.region.base % 128,
            "rank": array.shape.rank(),
            "sheet": panel.sheet,
        })
    });
    let blocks = capture.trace.blocks.iter().map(|block| {
        let warps = block.warps.iter().map(|warp| {
            let steps: Vec<_> = warp.steps.iter().map(|it| step(scene, listing, it)).collect();
            json!({ "cut": warp.cut, "steps": steps })
        });
        json!({ "index": block.index, "linear": block.linear, "warps": warps.collect::<Vec<_>>() })
    });
    let data = json!({
        "grid": capture.launch.grid,
        "block": capture.launch.block,
        "focus": block as u64 * capture.launch.block.count() + u64::from(thread),
        "gridSheet": panels.grid.sheet,
        "threadSheet": panels.threads.sheet,
        "arrays": arrays.collect::<Vec<_>>(),
        "blocks": blocks.collect::<Vec<_>>(),
    });
    data.to_string().replace('<', "\\u003c")
}

fn step(scene: &Scene, listing: &Listing, step: &Step) -> Value {
    let kind = match &step.event {
        Event::Run => json!("run"),
        Event::Split => json!("split"),
        Event::Barrier => json!("barrier"),
        Event::Trap => json!("trap"),
        Event::Access(access) => json!(access.action),
    };
    let mut value = json!({
        "kind": kind,
        "site": [listing.file_number(&step.source.file), step.source.line, step.source.column],
        "lanes": step.lanes,
        "phase": step.phase,
    });
    if let Some(recorded) = step.access() {
        value["access"] = access(scene, recorded);
    }
    value
}

fn access(scene: &Scene, access: &Access) -> Value {
    let Access { region, width, offsets, cost, stray, .. } = access;
    let array = region.as_ref().and_then(|region| scene.array_of(region));
    let mut value = json!({ "array": array, "width": width, "cost": cost, "first": offsets[0] });
    let mut gaps: Vec<i64> = offsets.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])).collect();
    if gaps.iter().all(|&gap| gap == gaps[0]) {
        gaps.truncate(1);
    }
    value["gaps"] = json!(gaps);
    if *stray {
        value["stray"] = json!(true);
    }
    value
}
