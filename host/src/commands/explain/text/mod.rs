//! The report of `explain`: each formula, and then the same with this launch's numbers.

mod drawing;
mod thread;
mod warnings;

use super::ExplainReport;
use crate::render::Report;
use crate::render::device::device_field;
use crate::render::text::{Page, amount};
use warplab_grid::{Axis, Explanation, Extent, Mapping, WARP_SIZE, Waves, counted, grouped};

impl Report for ExplainReport {
    fn render(&self, page: &mut Page) {
        let whole = &self.whole;
        let (size, launch) = (whole.mapping.size(), whole.mapping.launch());
        page.heading(format_args!(
            "{} in blocks of {}",
            amount(size, "element"),
            amount(launch.block.into(), "thread")
        ));
        if whole.total_blocks == 0 {
            return page
                .field("launch", "none: there are no elements, and a grid of 0 blocks is illegal");
        }
        page.field("grid", grid(whole));
        page.field(
            "launch",
            format_args!(
                "<<<{}, {}>>>",
                source(&whole.mapping, launch.grid.into()),
                source(&whole.mapping, launch.block.into())
            ),
        );
        page.field("threads", threads(whole));
        if whole.uncovered_elements > 0 {
            page.field("passes", passes(whole));
        }
        page.field("warps", warps(whole));
        page.field("waves", waves(whole));
        device_field(page, &self.device);

        if let Some(chosen) = &self.chosen {
            page.blank();
            thread::render(page, &whole.mapping, chosen, self.by_element);
        }
        drawing::render(page, &whole.mapping, self.chosen.as_ref());
        warnings::render(page, whole);
    }
}

/// A shape as cust's `launch!` takes it: `4` or `(5, 1)`.
fn source(mapping: &Mapping, shape: Extent) -> String {
    let axes = each_axis(mapping, ", ", |axis| shape[axis].to_string());
    if mapping.axes().len() == 1 { axes } else { format!("({axes})") }
}

/// What a kernel would call its coordinate on `axis`.
fn variable(mapping: &Mapping, axis: Axis) -> String {
    if mapping.axes().len() == 1 { "i".into() } else { axis.to_string() }
}

/// The text for each axis in use, joined.
fn each_axis(mapping: &Mapping, joint: &str, text: impl Fn(Axis) -> String) -> String {
    mapping.axes().iter().map(|&axis| text(axis)).collect::<Vec<_>>().join(joint)
}

/// A line for each axis in use, led by its name unless it is the only one.
fn line_per_axis(mapping: &Mapping, text: impl Fn(Axis) -> String) -> String {
    let lone = mapping.axes().len() == 1;
    each_axis(
        mapping,
        "\n",
        |axis| if lone { text(axis) } else { format!("{axis}: {}", text(axis)) },
    )
}

fn grid(whole: &Explanation) -> String {
    let mapping = &whole.mapping;
    let (size, launch) = (mapping.size(), mapping.launch());
    let arithmetic = line_per_axis(mapping, |axis| {
        let blocks = counted(whole.covering_grid[axis], "block");
        format!("ceil({} / {}) = {blocks}", grouped(size[axis]), grouped(launch.block[axis]))
    });
    if whole.covering_grid == launch.grid.into() {
        return arithmetic;
    }
    format!(
        "{}, as --grid says. A thread for each element would take:\n{arithmetic}",
        amount(launch.grid.into(), "block")
    )
}

fn threads(whole: &Explanation) -> String {
    let mapping = &whole.mapping;
    let (size, launch, total) = (mapping.size(), mapping.launch(), grouped(whole.total_threads));
    let product = format!(
        "{} * {} = {total}",
        counted(whole.total_blocks, "block"),
        grouped(launch.block.count())
    );
    if whole.idle_threads == 0 {
        return format!("{product}, and none is idle");
    }
    let busy = grouped(whole.total_threads - whole.idle_threads);
    let guard =
        each_axis(mapping, " && ", |axis| format!("{} < {}", variable(mapping, axis), size[axis]));
    format!(
        "{product}\n{total} - {busy} = {} idle, which the guard must stop: if {guard}",
        grouped(whole.idle_threads)
    )
}

fn passes(whole: &Explanation) -> String {
    let mapping = &whole.mapping;
    let (size, stride) = (mapping.size(), mapping.launch().threads());
    let arithmetic = line_per_axis(mapping, |axis| {
        let (size, stride) = (size[axis], stride[axis]);
        format!(
            "ceil({} / a stride of {}) = {}",
            grouped(size),
            grouped(stride),
            grouped(size.div_ceil(stride))
        )
    });
    format!(
        "in a grid-stride loop, a thread takes up to {}\n{arithmetic}",
        counted(whole.passes, "element")
    )
}

fn warps(whole: &Explanation) -> String {
    let (threads, warps) =
        (whole.mapping.launch().block.count(), counted(whole.warps_per_block, "warp"));
    match whole.idle_lanes_per_block {
        0 => format!(
            "{} / {WARP_SIZE} = {warps} in each block, with no idle lanes",
            grouped(threads)
        ),
        idle => format!(
            "ceil({} / {WARP_SIZE}) = {warps} in each block\nthe last has {}; a multiple of {WARP_SIZE} threads has none",
            grouped(threads),
            counted(idle, "idle lane")
        ),
    }
}

fn waves(whole: &Explanation) -> String {
    let Waves { sms, blocks_per_sm, blocks_per_wave, count, blocks_in_last, idle_sms } =
        whole.waves;
    let (blocks, wave) = (grouped(whole.total_blocks), grouped(blocks_per_wave));
    let capacity = format!(
        "{} * at most {} each = {wave} at a time",
        counted(sms, "SM"),
        counted(blocks_per_sm, "block")
    );
    let outcome = match count {
        1 if idle_sms > 0 => {
            let get = if idle_sms == 1 { "gets" } else { "get" };
            format!("1 wave, and too few blocks: {idle_sms} of the {sms} SMs {get} none")
        }
        1 => "1 wave, with a block for every SM".into(),
        _ if blocks_in_last == blocks_per_wave => {
            format!("{blocks} / {wave} = {}, all full", counted(count, "wave"))
        }
        _ => format!(
            "ceil({blocks} / {wave}) = {}; the last has {}",
            counted(count, "wave"),
            counted(blocks_in_last, "block")
        ),
    };
    format!("{capacity}\n{outcome}")
}
