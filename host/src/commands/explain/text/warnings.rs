//! The words for what is legal in a launch, but often wrong.

use super::thread::position;
use crate::render::text::{NOTICE, Page, paint};
use warplab_grid::{Explanation, Extent, GridSlip, Warning, counted, grouped};

pub fn render(page: &mut Page, whole: &Explanation) {
    if !whole.warnings.is_empty() {
        page.blank();
        page.line(paint(NOTICE, "Watch out"));
    }
    for &warning in &whole.warnings {
        let (label, text) = words(whole, warning);
        page.field(label, text);
    }
}

fn words(whole: &Explanation, warning: Warning) -> (&'static str, String) {
    let (size, launch) = (whole.mapping.size(), whole.mapping.launch());
    match warning {
        Warning::NotCovered { covered, slip } => ("coverage", not_covered(whole, covered, slip)),
        Warning::IdleBlocks { blocks } => (
            "blocks",
            format!(
                "{} of {} would start and find nothing to do",
                grouped(blocks),
                counted(whole.total_blocks, "block")
            ),
        ),
        Warning::IndexWraps { from_block } => {
            let thread = (1_u64 << 32) % u64::from(launch.block.x);
            let text = format!(
                "is a u32, and wraps: for thread {thread} of block {} it gives 0, not 4,294,967,296\n\
                 widen first: block_idx.x as usize * block_dim.x as usize + thread_idx.x as usize",
                grouped(from_block)
            );
            ("index_1d()", text)
        }
        Warning::IndexRepeats { threads } => {
            let instead = whole.mapping.axes().len();
            let text = format!(
                "ignores y and z, so it repeats: {} threads share each value\nuse index_{instead}d() in this launch",
                grouped(threads)
            );
            ("index_1d()", text)
        }
        Warning::StrideWraps { axis } => (
            "stride",
            format!(
                "a u32 counter wraps before it passes {}, so the loop may repeat or never end\nkeep the counter and the stride in usize",
                grouped(size[axis])
            ),
        ),
        Warning::OffsetWraps { last_offset } => (
            "offset",
            format!(
                "the last is {}, which wraps in a u32\nwiden the coordinates to usize before multiplying",
                grouped(last_offset)
            ),
        ),
        Warning::Uncoalesced { stride } => (
            "memory",
            format!(
                "neighbouring lanes are {} elements apart, so their accesses do not coalesce\n\
                 for column-major data, let thread_idx.x run down a column",
                grouped(stride)
            ),
        ),
    }
}

fn not_covered(whole: &Explanation, covered: Extent, slip: Option<GridSlip>) -> String {
    let size = whole.mapping.size();
    let nouns: &[&str] = if whole.mapping.axes().len() == 1 {
        &["elements"]
    } else {
        &["columns", "rows", "slices"]
    };
    let short =
        whole.mapping.axes().iter().zip(nouns).filter(|&(&axis, _)| covered[axis] < size[axis]);
    let reached: Vec<_> = short
        .map(|(&axis, noun)| {
            format!("{} of {} {noun}", grouped(covered[axis]), grouped(size[axis]))
        })
        .collect();
    let right = position(&whole.mapping, whole.covering_grid);
    let cause = match slip {
        Some(GridSlip::AxesSwapped) => format!(
            "\nx and y look swapped: x counts columns and comes first, which makes the grid {right}"
        ),
        Some(GridSlip::RoundedDown) => {
            format!("\nthe grid looks rounded down: size.div_ceil(block) gives {right}")
        }
        None => String::new(),
    };
    format!("without a grid-stride loop, only {} are covered{cause}", reached.join(" and "))
}
