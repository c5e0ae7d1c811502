//! Questions on where an element lies in memory.

use super::{AXES_SWAPPED, Dice, Question, Slip, mapped};
use warplab_grid::{Dim3, Extent, Launch, Major};

const HEIGHT_FOR_WIDTH: Slip =
    Slip { name: "height for width", lesson: "each row that is skipped is one width long" };
const COLUMN_MAJOR: Slip = Slip {
    name: "column-major",
    lesson: "in row-major order, x is the axis whose neighbours are adjacent",
};

/// An array, and an element away from its first row and column.
fn array(dice: &mut Dice, depth: u64) -> (Extent, Extent) {
    let size = Extent::new(dice.roll(2, 12) * 5, dice.roll(6, 30), depth);
    (
        size,
        Extent::new(
            dice.roll(2, size.x - 1),
            dice.roll(2, size.y - 1),
            dice.roll(depth.min(2) - 1, depth - 1),
        ),
    )
}

fn offset(size: Extent, layout: Major, pitch: Option<u64>, at: Extent) -> u64 {
    mapped(size, Launch::new(Dim3::line(1), Dim3::line(1)), layout, pitch).offset(at) as u64
}

pub fn row_major(dice: &mut Dice) -> Question {
    let (size @ Extent { x: width, y: height, .. }, at @ Extent { x, y, .. }) = array(dice, 1);
    let answer = offset(size, Major::Row, None, at);
    Question::new(
        format!("A row-major matrix has {height} rows and {width} columns. At what offset, in elements, is the one with x = {x} and y = {y}?"),
        &[answer],
        &[format!("y * width + x = {y} * {width} + {x} = {answer}")],
    )
    .slip(AXES_SWAPPED, &[x * width + y])
    .slip(HEIGHT_FOR_WIDTH, &[y * height + x])
    .slip(COLUMN_MAJOR, &[offset(size, Major::Column, None, at)])
}

pub fn position(dice: &mut Dice) -> Question {
    let (size @ Extent { x: width, y: height, .. }, at @ Extent { x, y, .. }) = array(dice, 1);
    let given = offset(size, Major::Row, None, at);
    Question::new(
        format!("A row-major matrix has {height} rows and {width} columns. What are the x and y of the element at offset {given}?"),
        &[x, y],
        &[format!("x = offset % width = {given} % {width} = {x}"), format!("y = offset / width = {given} / {width} = {y}, rounded down")],
    )
    .slip(AXES_SWAPPED, &[y, x])
    .slip(HEIGHT_FOR_WIDTH, &[given % height, given / height])
}

pub fn pitched(dice: &mut Dice) -> Question {
    let (size, at @ Extent { x, y, .. }) = array(dice, 1);
    let pitch = size.x.next_multiple_of(32);
    let answer = offset(size, Major::Row, Some(pitch), at);
    Question::new(
        format!("A row-major matrix has {} columns, and its rows are padded to a pitch of {pitch} elements. At what offset is the one with x = {x} and y = {y}?", size.x),
        &[answer],
        &[format!("y * pitch + x = {y} * {pitch} + {x} = {answer}")],
    )
    .slip(Slip { name: "padding forgotten", lesson: "rows start one pitch apart, not one width" }, &[y * size.x + x])
    .slip(AXES_SWAPPED, &[x * pitch + y])
}

/// A volume, one of its cells, and the start of the question.
fn volume(dice: &mut Dice) -> (Extent, Extent, String) {
    let depth = dice.roll(3, 8);
    let (size, at) = array(dice, depth);
    (
        size,
        at,
        format!(
            "A volume is {} wide, {} high and {depth} deep. In memory x varies fastest, then y, then z.",
            size.x, size.y
        ),
    )
}

pub fn volume_offset(dice: &mut Dice) -> Question {
    let (size @ Extent { x: width, y: height, .. }, at @ Extent { x, y, z }, volume) = volume(dice);
    let answer = offset(size, Major::Row, None, at);
    Question::new(
        format!("{volume} At what offset is the cell with x = {x}, y = {y} and z = {z}?"),
        &[answer],
        &[format!(
            "(z * height + y) * width + x = ({z} * {height} + {y}) * {width} + {x} = {answer}"
        )],
    )
    .slip(AXES_SWAPPED, &[(z * width + y) * height + x])
    .slip(COLUMN_MAJOR, &[offset(size, Major::Column, None, at)])
    .slip(
        Slip { name: "slice too small", lesson: "one step in z skips width * height cells" },
        &[z * height + y * width + x],
    )
}

pub fn volume_position(dice: &mut Dice) -> Question {
    let (size @ Extent { x: width, y: height, .. }, at @ Extent { x, y, z }, volume) = volume(dice);
    let given = offset(size, Major::Row, None, at);
    let rows = given / width;
    Question::new(
        format!("{volume} What are the x, y and z of the cell at offset {given}?"),
        &[x, y, z],
        &[
            format!("x = {given} % {width} = {x}, after {given} / {width} = {rows} whole rows"),
            format!("y = {rows} % {height} = {y}"),
            format!("z = {rows} / {height} = {z}, rounded down"),
        ],
    )
    .slip(AXES_SWAPPED, &[z, y, x])
    .slip(
        Slip { name: "y not wrapped", lesson: "y starts again from 0 in each slice" },
        &[x, rows, z],
    )
}
