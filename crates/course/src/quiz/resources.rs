//! Questions on warps and occupancy. Each states the limits that it needs.

use super::{AXES_SWAPPED, Dice, Question, ROUNDED_DOWN, ROUNDED_UP, Slip, covered};
use warplab_grid::{Arch, Dim3, Extent, Launch, occupancy};

/// Few enough that registers are never the limit.
const FEW_REGISTERS: u32 = 16;

fn arch(dice: &mut Dice, capabilities: &[(u32, u32)]) -> Arch {
    let (major, minor) = dice.pick(capabilities);
    Arch::from_capability(major, minor).expect("the table keeps every architecture")
}

pub fn warps_and_idle_lanes(dice: &mut Dice) -> Question {
    let threads = dice.roll(33, 300);
    let launch = Launch::new(Dim3::line(1), Dim3::line(threads as u32));
    let (warps, idle) = (launch.warps_per_block().into(), launch.idle_lanes_per_block().into());
    Question::new(
        format!("A block has {threads} threads. How many warps does it take, and how many of their lanes are idle?"),
        &[warps, idle],
        &[format!("warps = {threads} / 32, rounded up = {warps}"), format!("idle lanes = {warps} * 32 - {threads} = {idle}")],
    )
    .slip(ROUNDED_DOWN, &[threads / 32, threads % 32])
    .slip(Slip { name: "counted the busy lanes", lesson: "the remainder is how many of the last warp do work" }, &[warps, threads % 32])
}

pub fn warp_and_lane(dice: &mut Dice) -> Question {
    let (width, height) = dice.pick(&[(16, 8), (8, 16), (20, 10), (64, 4), (12, 16)]);
    let (x, y) = (dice.roll(1, width - 1), dice.roll(1, height - 1));
    let block = Dim3::new(width as u32, height as u32, 1);
    let found =
        covered(block.into(), block).owner(Extent::new(x, y, 0)).expect("it is inside the block");
    let (number, warp, lane) = (found.thread_in_block, found.warp.into(), found.lane.into());
    let crossed = x * height + y;
    Question::new(
        format!("A block is {block} threads. In which warp and lane, both counted from 0, is the thread with thread_idx ({x}, {y})?"),
        &[warp, lane],
        &[
            format!("its number in the block = y * block_dim.x + x = {y} * {width} + {x} = {number}"),
            format!("{number} = {warp} * 32 + {lane}, so it is in warp {warp}, lane {lane}"),
        ],
    )
    .slip(AXES_SWAPPED, &[crossed / 32, crossed % 32])
    .slip(Slip { name: "a row taken for a warp", lesson: "a warp is 32 consecutive threads, whatever the block's width" }, &[y, x])
}

pub fn warps_in_grid(dice: &mut Dice) -> Question {
    let (blocks, threads) = (dice.roll(5, 20), dice.roll(4, 25) * 10);
    let each = u64::from(Launch::new(Dim3::line(1), Dim3::line(threads as u32)).warps_per_block());
    Question::new(
        format!("A launch has {blocks} blocks of {threads} threads. How many warps run in all?"),
        &[blocks * each],
        &[
            format!("warps per block = {threads} / 32, rounded up = {each}"),
            format!("{blocks} * {each} = {}", blocks * each),
        ],
    )
    .slip(ROUNDED_DOWN, &[blocks * (threads / 32)])
    .slip(
        Slip { name: "warps pooled", lesson: "a warp never holds threads of two blocks" },
        &[(blocks * threads).div_ceil(32)],
    )
}

pub fn limited_by_threads(dice: &mut Dice) -> Question {
    let arch = arch(dice, &[(7, 5), (8, 0), (8, 6), (8, 9), (9, 0)]);
    // Only the smallest blocks meet the limit on blocks, so they are drawn more often.
    let most_warps = dice.pick(&[2, 20, 20]);
    let threads = dice.roll(1, most_warps) as u32 * 32;
    let (most_threads, most_blocks) = (arch.limits().threads_per_sm, arch.limits().blocks_per_sm);
    let (by_threads, blocks) =
        (most_threads / threads, occupancy(arch, threads, FEW_REGISTERS, 0).blocks_per_sm);
    let question = Question::new(
        format!(
            "An {arch} SM holds at most {most_threads} threads and at most {most_blocks} blocks. If nothing else limits it, how many blocks of {threads} threads does it hold?"
        ),
        &[blocks.into()],
        &[
            format!("threads allow {most_threads} / {threads}, rounded down = {by_threads}"),
            format!("the smaller of {by_threads} and {most_blocks} is {blocks}"),
        ],
    );
    if by_threads > most_blocks {
        question.slip(
            Slip { name: "block limit forgotten", lesson: "the tightest limit decides" },
            &[by_threads.into()],
        )
    } else {
        question.slip(ROUNDED_UP, &[most_threads.div_ceil(threads).into()])
    }
}

pub fn limited_by_shared(dice: &mut Dice) -> Question {
    let arch = arch(dice, &[(8, 0), (8, 6), (8, 9), (9, 0)]);
    let (threads, kib) = (dice.pick(&[128, 256]), dice.roll(12, 48) as u32);
    let (most_threads, most_kib) =
        (arch.limits().threads_per_sm, arch.limits().shared_per_sm / 1024);
    let blocks = occupancy(arch, threads, FEW_REGISTERS, kib * 1024).blocks_per_sm;
    let (by_threads, by_shared) = (most_threads / threads, most_kib / (kib + 1));
    Question::new(
        format!("An {arch} SM holds {most_threads} threads and {most_kib} KiB of shared memory, of which the driver keeps 1 KiB for each block. How many blocks does it hold if each has {threads} threads and uses {kib} KiB?"),
        &[blocks.into()],
        &[
            format!("threads allow {most_threads} / {threads} = {by_threads}"),
            format!("shared memory allows {most_kib} / ({kib} + 1), rounded down = {by_shared}"),
            format!("the smaller is {blocks}"),
        ],
    )
    .slip(Slip { name: "shared memory forgotten", lesson: "the tightest limit decides" }, &[by_threads.into()])
    .slip(ROUNDED_UP, &[most_kib.div_ceil(kib + 1).into()])
}

pub fn limited_by_registers(dice: &mut Dice) -> Question {
    let arch = arch(dice, &[(8, 0), (8, 6), (9, 0)]);
    // With whole groups of 8 registers and of 4 warps, the hardware's rounding changes nothing.
    let (threads, registers) = (dice.pick(&[128, 256, 384]), dice.roll(6, 20) as u32 * 8);
    let (most_threads, most_registers) =
        (arch.limits().threads_per_sm, arch.limits().registers_per_sm);
    let blocks = occupancy(arch, threads, registers, 0).blocks_per_sm;
    let (by_threads, per_block) = (most_threads / threads, threads * registers);
    Question::new(
        format!("An {arch} SM holds {most_threads} threads and {most_registers} registers. How many blocks of {threads} threads does it hold if each thread uses {registers} registers?"),
        &[blocks.into()],
        &[
            format!("threads allow {most_threads} / {threads}, rounded down = {by_threads}"),
            format!("registers allow {most_registers} / ({threads} * {registers}), rounded down = {}", most_registers / per_block),
            format!("the smaller is {blocks}"),
        ],
    )
    .slip(Slip { name: "registers forgotten", lesson: "the tightest limit decides" }, &[by_threads.into()])
    .slip(ROUNDED_UP, &[most_registers.div_ceil(per_block).into()])
}
