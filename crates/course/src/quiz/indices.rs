//! Questions on global indices, grid sizes and grid-stride loops.

use super::{AXES_SWAPPED, Dice, OFF_BY_ONE, Question, ROUNDED_DOWN, Slip, covered, mapped};
use warplab_grid::{Axis, Dim3, Explanation, Extent, Launch, Major, Placement};

const GRID_FOR_BLOCK: Slip = Slip {
    name: "grid_dim for block_dim",
    lesson: "block_idx is multiplied by the threads in a block",
};
const ONE_BLOCK_DIM: Slip =
    Slip { name: "block_dim.x on both axes", lesson: "each axis has its own block_dim" };
const BLOCK_STRIDE: Slip =
    Slip { name: "stride of one block", lesson: "the stride is all the threads in the grid" };
const BUSY_FOR_IDLE: Slip = Slip {
    name: "counted the busy threads",
    lesson: "the remainder is how many of the last block do work",
};

fn block_1d(dice: &mut Dice) -> u64 {
    dice.pick(&[32, 64, 96, 128, 256])
}

fn block_2d(dice: &mut Dice) -> Dim3 {
    let (x, y) = dice.pick(&[(32, 8), (16, 8), (32, 4), (64, 4), (8, 16)]);
    Dim3::new(x, y, 1)
}

/// The thread that takes element `i` of `n`.
fn owner_1d(n: u64, grid: u64, block: u64, i: u64) -> Placement {
    let launch = Launch::new(Dim3::line(grid as u32), Dim3::line(block as u32));
    mapped(Extent::line(n), launch, Major::Row, None)
        .owner(Extent::new(i, 0, 0))
        .expect("i is below n")
}

pub fn global_index(dice: &mut Dice) -> Question {
    let (grid, block) = (dice.roll(5, 12), block_1d(dice));
    let (b, t) = (dice.roll(2, grid - 1), dice.roll(2, block - 1));
    let i = b * block + t;
    Question::new(
        format!("A launch has {grid} blocks of {block} threads. What is the global index of the thread with block_idx {b} and thread_idx {t}?"),
        &[i],
        &[format!("block_idx * block_dim + thread_idx = {b} * {block} + {t} = {i}")],
    )
    .slip(GRID_FOR_BLOCK, &[b * grid + t])
    .slip(OFF_BY_ONE, &[i - block])
}

pub fn owner(dice: &mut Dice) -> Question {
    let (block, i) = (block_1d(dice), dice.roll(300, 2000));
    let found = owner_1d(i + 1, 100, block, i);
    let (b, t) = (found.block_idx.x.into(), found.thread_idx.x.into());
    Question::new(
        format!("Blocks have {block} threads, and each thread takes one element. Which block_idx and thread_idx take the element at index {i}?"),
        &[b, t],
        &[format!("block_idx = {i} / {block} = {b}, rounded down"), format!("thread_idx = {i} - {b} * {block} = {t}")],
    )
    .slip(OFF_BY_ONE, &[b + 1, t])
}

pub fn global_2d(dice: &mut Dice) -> Question {
    let block = block_2d(dice);
    let (w, h) = (u64::from(block.x), u64::from(block.y));
    let (bx, by, tx, ty) =
        (dice.roll(1, 7), dice.roll(1, 7), dice.roll(0, w - 1), dice.roll(0, h - 1));
    let (x, y) = (bx * w + tx, by * h + ty);
    Question::new(
        format!("Blocks are {block} threads. What are the global x and y of the thread with block_idx ({bx}, {by}) and thread_idx ({tx}, {ty})?"),
        &[x, y],
        &[
            format!("x = block_idx.x * block_dim.x + thread_idx.x = {bx} * {w} + {tx} = {x}"),
            format!("y = block_idx.y * block_dim.y + thread_idx.y = {by} * {h} + {ty} = {y}"),
        ],
    )
    .slip(AXES_SWAPPED, &[y, x])
    .slip(ONE_BLOCK_DIM, &[x, by * w + ty])
}

pub fn blocks_needed(dice: &mut Dice) -> Question {
    let (block, n) = (block_1d(dice), dice.roll(30, 500) * 10);
    let prompt = format!(
        "Each thread takes one of {n} elements. How many blocks of {block} threads are needed?"
    );
    grid_question(prompt, Extent::line(n), Dim3::line(block as u32))
}

pub fn grid_2d(dice: &mut Dice) -> Question {
    let (block, width, height) = (block_2d(dice), dice.roll(7, 64) * 10, dice.roll(3, 40) * 10);
    let prompt = format!(
        "An image has {height} rows and {width} columns, and each thread takes one pixel. With blocks of {block}, what are the grid's x and y?"
    );
    let crossed = Dim3::covering(Extent::new(height, width, 1), block);
    let question = grid_question(prompt, Extent::new(width, height, 1), block);
    let reversed = [question.answer[1], question.answer[0]];
    question.slip(AXES_SWAPPED, &[crossed.x, crossed.y]).slip(AXES_SWAPPED, &reversed)
}

pub fn grid_3d(dice: &mut Dice) -> Question {
    let block = dice.pick(&[Dim3::new(8, 8, 4), Dim3::new(16, 4, 4), Dim3::new(32, 4, 2)]);
    let (x, y, z) = (dice.roll(40, 120), dice.roll(20, 60), dice.roll(5, 30));
    let prompt = format!(
        "A volume is {x} wide, {y} high and {z} deep, and each thread takes one cell. With blocks of {block}, what are the grid's x, y and z?"
    );
    let question = grid_question(prompt, Extent::new(x, y, z), block);
    let reversed: Vec<_> = question.answer.iter().rev().copied().collect();
    question.slip(AXES_SWAPPED, &reversed)
}

fn grid_question(prompt: String, size: Extent, block: Dim3) -> Question {
    let mapping = covered(size, block);
    let grid = Extent::from(mapping.launch().grid);
    let each = |value: &dyn Fn(Axis) -> u64| {
        mapping.axes().iter().map(|&axis| value(axis)).collect::<Vec<_>>()
    };
    let step = |&axis: &Axis| {
        format!("grid.{axis} = {} / {}, rounded up = {}", size[axis], block[axis], grid[axis])
    };
    let solution: Vec<_> = mapping.axes().iter().map(step).collect();
    Question::new(prompt, &each(&|axis| grid[axis]), &solution)
        .slip(ROUNDED_DOWN, &each(&|axis| size[axis] / u64::from(block[axis])))
}

pub fn idle_threads(dice: &mut Dice) -> Question {
    let (block, n) = (block_1d(dice), dice.roll(30, 300) * 10);
    let whole = Explanation::new(covered(Extent::line(n), Dim3::line(block as u32)), 1, 1);
    let (blocks, threads, idle) =
        (whole.total_blocks, whole.total_threads, whole.idle_threads as u64);
    Question::new(
        format!("Each thread takes one of {n} elements, in as few blocks of {block} as will do. How many threads does the guard `if i < n` stop?"),
        &[idle],
        &[
            format!("blocks = {n} / {block}, rounded up = {blocks}"),
            format!("threads = {blocks} * {block} = {threads}"),
            format!("idle = {threads} - {n} = {idle}"),
        ],
    )
    .slip(BUSY_FOR_IDLE, &[n % block])
}

/// A grid-stride launch: its blocks, their size, and the start of the question.
fn strided(dice: &mut Dice) -> (u64, u64, String) {
    let (grid, block) = (dice.roll(2, 6), dice.pick(&[32, 64, 128]));
    (grid, block, format!("A grid-stride loop runs on {grid} blocks of {block} threads."))
}

fn stride_step(grid: u64, block: u64) -> String {
    format!("stride = grid_dim * block_dim = {grid} * {block} = {}", grid * block)
}

pub fn strided_element(dice: &mut Dice) -> Question {
    let (grid, block, launch) = strided(dice);
    let (stride, steps) = (grid * block, dice.roll(2, 4));
    let first = dice.roll(1, stride - 1);
    let (ordinal, i) = (["third", "fourth", "fifth"][steps as usize - 2], first + steps * stride);
    Question::new(
        format!("{launch} What is the index of the {ordinal} element that the thread with global index {first} takes?"),
        &[i],
        &[stride_step(grid, block), format!("the {ordinal} is {steps} strides on: {first} + {steps} * {stride} = {i}")],
    )
    .slip(BLOCK_STRIDE, &[first + steps * block])
    .slip(OFF_BY_ONE, &[i + stride])
}

pub fn strided_count(dice: &mut Dice) -> Question {
    let (grid, block, launch) = strided(dice);
    let (stride, n) = (grid * block, dice.roll(10, 40) * 100);
    let first = dice.roll(1, stride - 1);
    let count = owner_1d(n, grid, block, first).thread_passes;
    Question::new(
        format!(
            "{launch} Of {n} elements, how many does the thread with global index {first} take?"
        ),
        &[count],
        &[
            stride_step(grid, block),
            format!(
                "({n} - {first}) / {stride}, rounded up = {count}; its last is {}",
                first + (count - 1) * stride
            ),
        ],
    )
    .slip(ROUNDED_DOWN, &[(n - first) / stride])
    .slip(BLOCK_STRIDE, &[(n - first).div_ceil(block)])
}

pub fn strided_owner(dice: &mut Dice) -> Question {
    let (grid, block, launch) = strided(dice);
    let i = dice.roll(800, 3000);
    let found = owner_1d(i + 1, grid, block, i);
    let (first, b, t) = (found.global.x, found.block_idx.x.into(), found.thread_idx.x.into());
    Question::new(
        format!("{launch} Which block_idx and thread_idx take the element at index {i}?"),
        &[b, t],
        &[
            stride_step(grid, block),
            format!("global index = {i} % {} = {first}", grid * block),
            format!("{first} = {b} * {block} + {t}, so block_idx is {b} and thread_idx is {t}"),
        ],
    )
    .slip(
        Slip {
            name: "stride forgotten",
            lesson: "the grid has no such block; threads come round again",
        },
        &[i / block, t],
    )
}
