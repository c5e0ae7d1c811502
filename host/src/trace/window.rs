//! `--window`: the blocks that the user wants drawn.

use crate::failure::Failure;
use crate::parse;
use std::str::FromStr;
use warplab_grid::{Axis, Dim3, Launch, counted, grouped};
use warplab_sim::trace::Window;

/// A box of blocks, both corners included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BlockRange {
    first: Dim3,
    last: Dim3,
}

impl FromStr for BlockRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "give a block's x,y,z, each a number or a rising range: 7, 0-3 or 0-1,5";
        let ends = |part: &'_ str| match part.split_once('-') {
            Some((first, last)) => (first.to_owned(), last.to_owned()),
            None => (part.to_owned(), part.to_owned()),
        };
        let (first, last): (Vec<_>, Vec<_>) = text.split(',').map(ends).unzip();
        let corner = |parts: Vec<String>| parse::index3(&parts.join(","));
        if first.iter().chain(&last).any(String::is_empty) {
            return Err(FORM.into());
        }
        let (first, last) = (corner(first)?, corner(last)?);
        let rises = Axis::ALL.iter().all(|&axis| first[axis] <= last[axis]);
        rises.then_some(Self { first, last }).ok_or(FORM.into())
    }
}

pub fn choose(ranges: &[BlockRange], launch: Launch) -> Result<Window, Failure> {
    if ranges.is_empty() {
        return Ok(Window::usual(launch));
    }
    let (mut window, grid) = (Window::empty(launch), launch.grid);
    for &BlockRange { first, last } in ranges {
        if let Some(axis) = Axis::ALL.into_iter().find(|&axis| last[axis] >= grid[axis]) {
            return Err(Failure::Input(format!(
                "--window reaches block {axis} = {}, but in a grid of {grid} it runs from 0 to {}",
                grouped(last[axis]),
                grouped(grid[axis] - 1)
            )));
        }
        let along = |axis: Axis| first[axis]..=last[axis];
        let mut row = |y, z| along(Axis::X).all(|x| window.add(Dim3::new(x, y, z)));
        if !along(Axis::Z).all(|z| along(Axis::Y).all(|y| row(y, z))) {
            return Err(Failure::Input(format!(
                "a picture holds at most {} of {} threads. Choose a smaller --window",
                counted(Window::most_blocks(launch), "block"),
                launch.block
            )));
        }
    }
    Ok(window)
}
