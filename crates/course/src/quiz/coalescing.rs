//! Questions on how many sectors a warp's read touches.

use super::{AXES_SWAPPED, Dice, Question, Slip};
use std::collections::BTreeSet;

const SECTORS: &str = "Memory moves in sectors of 32 bytes, and the array starts with one.";
const ONE_FOR_EACH_LANE: Slip =
    Slip { name: "a sector for each lane", lesson: "lanes that read from one sector share it" };

/// Those that a warp touches, when each lane reads the element that `index` gives it.
fn touched(bytes: u64, index: impl Fn(u64) -> u64) -> BTreeSet<u64> {
    (0..32).map(|lane| index(lane) * bytes / 32).collect()
}

pub fn strided(dice: &mut Dice) -> Question {
    let (warps, bytes, stride) = (dice.roll(2, 8), dice.pick(&[2, 4, 8]), dice.roll(2, 7));
    let (each, apart) = (touched(bytes, |lane| lane * stride).len() as u64, stride * bytes);
    Question::new(
        format!("{SECTORS} In a block of {} threads, thread t reads element {stride} * t, of {bytes} bytes. How many sectors do its warps read in all?", warps * 32),
        &[warps * each],
        &[
            format!("lanes are {stride} * {bytes} = {apart} bytes apart, so a warp spans 32 * {apart} bytes"),
            format!("that is {each} sectors, and none is skipped"),
            format!("{warps} warps * {each} = {}", warps * each),
        ],
    )
    .slip(ONE_FOR_EACH_LANE, &[warps * 32])
    .slip(
        Slip { name: "gaps not counted", lesson: "a sector moves whole, however little of it is used" },
        &[warps * bytes],
    )
}

pub fn misaligned(dice: &mut Dice) -> Question {
    let (first, bytes) = (dice.roll(9, 200), dice.pick(&[4, 8]));
    let sectors = touched(bytes, |lane| first + lane);
    let (start, end) = (first * bytes, (first + 32) * bytes - 1);
    let (lowest, count) = (*sectors.first().expect("a warp has lanes"), sectors.len() as u64);
    Question::new(
        format!("{SECTORS} A warp reads 32 neighbouring elements of {bytes} bytes, from element {first} on. Which is the first sector that it touches, and how many does it touch?"),
        &[lowest, count],
        &[
            format!("it reads bytes {start} to {end}"),
            format!("they lie in sectors {start} / 32 = {} to {end} / 32 = {}, rounded down", start / 32, end / 32),
            format!("{} - {} + 1 = {}", end / 32, start / 32, end / 32 - start / 32 + 1),
        ],
    )
    .slip(
        Slip { name: "alignment ignored", lesson: "a run that starts inside a sector reaches into one more" },
        &[lowest, bytes],
    )
    .slip(Slip { name: "elements for bytes", lesson: "a sector is 32 bytes, not 32 elements" }, &[first / 32, 2])
}

pub fn block_shape(dice: &mut Dice) -> Question {
    let (wide, side) = (dice.pick(&[2, 4, 8, 16]), dice.roll(16, 80) * 8);
    let (rows, is_row_major) = (32 / wide, dice.pick(&[true, false]));
    let count = |by_rows: bool| {
        let index = |x, y| if by_rows { y * side + x } else { x * side + y };
        touched(4, |lane| index(lane % wide, lane / wide)).len() as u64
    };
    let (index, runs, length) = match is_row_major {
        true => (format!("y * {side} + x"), rows, wide),
        false => (format!("x * {side} + y"), wide, rows),
    };
    let each = (length * 4).div_ceil(32);
    Question::new(
        format!("{SECTORS} In a block of {wide}x{}, the thread with thread_idx (x, y) reads element {index}, of 4 bytes. How many sectors does warp 0 touch?", 256 / wide),
        &[count(is_row_major)],
        &[
            format!("warp 0 has x from 0 to {} and y from 0 to {}", wide - 1, rows - 1),
            format!("it reads {runs} runs of {length} neighbours; {} bytes / 32, rounded up = {each}", length * 4),
            format!("{runs} * {each} = {}", runs * each),
        ],
    )
    .slip(AXES_SWAPPED, &[count(!is_row_major)])
    .slip(ONE_FOR_EACH_LANE, &[32])
}
