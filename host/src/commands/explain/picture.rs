//! The picture of `explain`, which has no kernel of the user's: a built-in one writes each element.

use crate::failure::Failure;
use crate::kernels;
use crate::options::Global;
use crate::trace::Tracer;
use crate::workload::FLOAT_BYTES;
use warplab_grid::{Explanation, Extent, Placement, Shape, grouped};
use warplab_picture::shown;

/// With more threads or elements, only the window's blocks run, so the answer still comes at once.
const WHOLE: u128 = 1 << 22;
/// The most elements that one block can be followed through.
const MOST_PER_BLOCK: u64 = 1 << 22;
/// The largest array that the simulator has addresses for.
const MOST_ELEMENTS: u64 = 1 << 37;

pub fn trace(
    tracer: &Tracer,
    whole: &Explanation,
    chosen: Option<&Placement>,
    global: &Global,
) -> Result<(), Failure> {
    let mapping = whole.mapping;
    let (size, launch, strides) = (mapping.size(), mapping.launch(), mapping.strides());
    if whole.elements == 0 {
        return Ok(());
    }
    let fastest = mapping.axes_in_memory()[0];
    let padded = Extent::from_fn(|axis| if axis == fastest { mapping.pitch() } else { size[axis] });
    let shape = Shape { used: size, ..Shape::new(FLOAT_BYTES, padded, mapping.layout()) };
    check_size(shape.count(), whole.passes.saturating_mul(launch.block.count()))?;
    let noun = if whole.elements == 1 { "element" } else { "elements" };
    tracer.set_title(format!("{} {noun} in blocks of {}", shown(size), shown(launch.block.into())));
    if let Some(chosen) = chosen {
        tracer.point_at(chosen.block_idx, chosen.thread_idx);
    }

    let kernels = kernels::built_in(global)?;
    let alone = whole.total_threads.max(shape.count().into()) > WHOLE;
    let data = kernels
        .device()
        .uninitialized::<f32>("data", if alone { 0 } else { shape.count() as usize })?
        .shaped(shape);
    let call = kernels
        .kernel("visit")?
        .call(launch, (&data, size.x, size.y, size.z, strides.x, strides.y, strides.z))?;
    if alone {
        tracer.run_window_alone();
    }
    Ok(call.run().map(drop)?)
}

fn check_size(elements: u64, per_block: u64) -> Result<(), Failure> {
    let (what, found, most, fix) = match () {
        () if elements > MOST_ELEMENTS => {
            ("the array", elements, MOST_ELEMENTS, "a smaller --size")
        }
        () if per_block > MOST_PER_BLOCK => {
            ("one block", per_block, MOST_PER_BLOCK, "a larger --grid")
        }
        () => return Ok(()),
    };
    Err(Failure::Input(format!(
        "a picture comes from a real run, in which {what} has at most {} elements, not {}. \
         Choose {fix}, or leave the picture out",
        grouped(most),
        grouped(found)
    )))
}
