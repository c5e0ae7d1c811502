//! The fields that every view with a launch has: size, block, grid and layout.

use crate::form::{Choice, Form, Kind};
use warplab_grid::{Dim3, Extent, Major, grouped, parse};

/// Enough for a 2048 x 2048 matrix, and little enough for a phone's memory.
const MOST_ELEMENTS: u64 = 1 << 22;

/// The key of what is chosen in the picture, whose script alone reads the value.
pub const CHOICE: &str = "choice";

pub fn is_key(key: &str) -> bool {
    matches!(key, "size" | "block" | "grid" | "layout") || key == CHOICE
}

/// Reads a size of at most `rank` axes.
pub fn size(rank: usize) -> impl Fn(&str) -> Result<Extent, String> {
    move |text| {
        let size = of_rank(parse::extent(text)?, rank)?;
        match size.count() {
            Some(0) => Err("there is nothing to draw. Give each axis at least 1 element".into()),
            Some(..=MOST_ELEMENTS) => Ok(size),
            _ => Err(format!(
                "the playground takes up to {} elements. The `warplab` command has no such limit",
                grouped(MOST_ELEMENTS)
            )),
        }
    }
}

/// Reads a block or a grid of at most `rank` axes.
pub fn dim(rank: usize) -> impl Fn(&str) -> Result<Dim3, String> {
    move |text| parse::narrowed_axes(of_rank(parse::extent(text)?, rank)?)
}

pub fn grid(form: &mut Form, rank: usize) -> Option<Dim3> {
    form.optional("grid", "Grid", "automatic", dim(rank))
}

pub fn layout(form: &mut Form) -> Major {
    let options = vec![Choice::new("row", "Row-major"), Choice::new("column", "Column-major")];
    [Major::Row, Major::Column][form.choice(Kind::Buttons, "layout", "Layout", options)]
}

fn of_rank(shape: Extent, rank: usize) -> Result<Extent, String> {
    match rank {
        _ if shape.rank() <= rank => Ok(shape),
        1 => Err("this kernel has one axis, so give one number".into()),
        _ => Err("this kernel has two axes, so give them as in 32x8".into()),
    }
}
