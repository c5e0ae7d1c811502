//! One thread's way from its indices to an address, or one element's way back to its thread.

use super::{each_axis, line_per_axis, source, variable};
use crate::render::text::{GOOD, NOTICE, Page, paint};
use warplab_grid::{Axis, Extent, Major, Mapping, Placement, WARP_SIZE, counted, grouped};

pub fn render(page: &mut Page, mapping: &Mapping, chosen: &Placement, by_element: bool) {
    let (block, thread) =
        (position(mapping, chosen.block_idx.into()), position(mapping, chosen.thread_idx.into()));
    let element = position(mapping, chosen.element);
    page.heading(match (by_element, chosen.in_bounds) {
        (true, true) => format!("Element {element} belongs to thread {thread} of block {block}"),
        (true, false) => format!(
            "There is no element {element}: it would be that of thread {thread} of block {block}"
        ),
        (false, true) => format!("Thread {thread} of block {block} takes element {element}"),
        (false, false) => format!("Thread {thread} of block {block} is idle"),
    });
    if by_element {
        owner(page, mapping, chosen);
    } else {
        page.field("index", index(mapping, chosen));
    }
    page.field("guard", guard(mapping, chosen));
    page.field("offset", offset(mapping, chosen));
    if chosen.thread_passes > 1 {
        page.field("loop", strides(mapping, chosen));
    }
    page.field("warp", warp(mapping, chosen));
}

/// `777` or `(3, 5)`.
pub fn position(mapping: &Mapping, at: Extent) -> String {
    match mapping.axes() {
        [_] => grouped(at.x),
        _ => source(mapping, at),
    }
}

fn index(mapping: &Mapping, chosen: &Placement) -> String {
    let block = mapping.launch().block;
    each_axis(mapping, "\n", |axis| {
        format!(
            "{} = block_idx.{axis} * block_dim.{axis} + thread_idx.{axis}\n  = {} * {} + {} = {}",
            variable(mapping, axis),
            grouped(chosen.block_idx[axis]),
            grouped(block[axis]),
            grouped(chosen.thread_idx[axis]),
            grouped(chosen.global[axis]),
        )
    })
}

fn owner(page: &mut Page, mapping: &Mapping, chosen: &Placement) {
    let (block, stride) = (mapping.launch().block, mapping.launch().threads());
    if chosen.element != chosen.global {
        let wrapped = line_per_axis(mapping, |axis| {
            let [element, stride, global] =
                [chosen.element, stride, chosen.global].map(|at| grouped(at[axis]));
            format!("{element} % a stride of {stride} = {global}, the thread's global index")
        });
        page.field("index", wrapped);
    }
    let divided = |(open, sign, close), result: Extent| {
        line_per_axis(mapping, |axis| {
            let (global, block) = (grouped(chosen.global[axis]), grouped(block[axis]));
            format!("{open}{global} {sign} {block}{close} = {}", grouped(result[axis]))
        })
    };
    page.field("block_idx", divided(("floor(", '/', ")"), chosen.block_idx.into()));
    page.field("thread_idx", divided(("", '%', ""), chosen.thread_idx.into()));
}

fn guard(mapping: &Mapping, chosen: &Placement) -> String {
    let test = each_axis(mapping, " && ", |axis| {
        format!("{} < {}", grouped(chosen.element[axis]), grouped(mapping.size()[axis]))
    });
    match chosen.in_bounds {
        true => format!("{test} is {}, so the thread does its work", paint(GOOD, "true")),
        false => format!("{test} is {}, so the thread must do nothing", paint(NOTICE, "false")),
    }
}

fn offset(mapping: &Mapping, chosen: &Placement) -> String {
    let (size, axes) = (mapping.size(), mapping.axes_in_memory());
    let padded = mapping.pitch() != size[axes[0]];
    let length_name = |axis: Axis| {
        if padded && axis == axes[0] {
            "pitch"
        } else {
            ["width", "height", "depth"][axis as usize]
        }
    };
    let length = |axis: Axis| if axis == axes[0] { mapping.pitch() } else { size[axis] };
    let formula = nested(&axes, |axis| variable(mapping, axis), |axis| length_name(axis).into());
    let numbers = nested(&axes, |axis| grouped(chosen.element[axis]), |axis| grouped(length(axis)));
    let order = if mapping.layout() == Major::Row { "row-major" } else { "column-major" };
    let arithmetic = match axes.len() {
        1 => format!("i = {numbers}"),
        _ => format!("{formula} ({order})\n  = {numbers} = {}", grouped(chosen.offset)),
    };
    let last = mapping.offset(Extent::from_fn(|axis| size[axis].saturating_sub(1)));
    let effect = match chosen.in_bounds {
        true => format!(", which for f32 is byte {}", grouped(chosen.offset * 4)),
        false if chosen.offset > last || mapping.elements() == 0 => {
            "\nwith no guard, it would reach past the end of the array".into()
        }
        false if chosen.offset % u128::from(mapping.pitch()) >= size[axes[0]].into() => {
            "\nwith no guard, it would land in the padding".into()
        }
        false => "\nwith no guard, it would land on another thread's element".into(),
    };
    arithmetic + &effect
}

/// `(z * height + y) * width + x`, for axes that are given fastest first.
fn nested(
    axes: &[Axis],
    coordinate: impl Fn(Axis) -> String,
    length: impl Fn(Axis) -> String,
) -> String {
    axes.iter().rev().enumerate().fold(String::new(), |outer, (depth, &axis)| match depth {
        0 => coordinate(axis),
        1 => format!("{outer} * {} + {}", length(axis), coordinate(axis)),
        _ => format!("({outer}) * {} + {}", length(axis), coordinate(axis)),
    })
}

fn strides(mapping: &Mapping, chosen: &Placement) -> String {
    let (size, stride) = (mapping.size(), mapping.launch().threads());
    let visits = each_axis(mapping, "\n", |axis| {
        let count = (size[axis] - chosen.global[axis]).div_ceil(stride[axis]);
        let at = |turn: u64| grouped(chosen.global[axis] + turn * stride[axis]);
        let shown: Vec<_> = if count <= 5 {
            (0..count).map(at).collect()
        } else {
            vec![at(0), at(1), at(2), "...".into(), at(count - 1)]
        };
        format!("{} = {}", variable(mapping, axis), shown.join("  "))
    });
    format!(
        "the thread takes {}, and this is pass {} (the first is pass 0)\n{visits}",
        counted(chosen.thread_passes, "element"),
        grouped(chosen.pass)
    )
}

fn warp(mapping: &Mapping, chosen: &Placement) -> String {
    let Placement { thread_in_block: number, warp, lane, .. } = *chosen;
    let split = format!(
        "{number} = {warp} * {WARP_SIZE} + {lane}, so it is lane {lane} of warp {warp} in its block"
    );
    let block = mapping.launch().block;
    if block.count() == u64::from(block.x) {
        return split;
    }
    let numbers = nested(
        mapping.axes(),
        |axis| chosen.thread_idx[axis].to_string(),
        |axis| block[axis].to_string(),
    );
    format!("a block numbers its threads with x fastest: {numbers} = {number}\n{split}")
}
