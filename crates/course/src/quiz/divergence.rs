//! Questions on what it costs when the lanes of a warp disagree.

use super::{Dice, Question, Slip};

const ALL_WARPS: Slip = Slip {
    name: "every warp counted",
    lesson: "a warp whose lanes all go one way does not diverge",
};

/// For each warp of a block, whether any of its lanes takes the branch, and whether any does not.
fn sides(threads: u64, takes: impl Fn(u64) -> bool) -> Vec<(bool, bool)> {
    let warp = |warp: u64| {
        let taking = (warp * 32..warp * 32 + 32).filter(|&thread| takes(thread)).count();
        (taking > 0, taking < 32)
    };
    (0..threads / 32).map(warp).collect()
}

pub fn split_warps(dice: &mut Dice) -> Question {
    let (blocks, threads) = (dice.roll(2, 20), dice.pick(&[192, 256, 320]));
    let run = dice.pick(&[40, 48, 56, 80]);
    let warps = sides(threads, |thread| (thread / run).is_multiple_of(2));
    let each = warps.iter().filter(|&&(taken, skipped)| taken && skipped).count() as u64;
    let changes: Vec<_> = (run..threads).step_by(run as usize).map(|at| at.to_string()).collect();
    Question::new(
        format!("A launch has {blocks} blocks of {threads} threads, which branch on (thread_idx.x / {run}) % 2. How many of its warps diverge?"),
        &[blocks * each],
        &[
            format!("the side changes at threads {}", changes.join(", ")),
            format!("a change splits a warp unless it is at a multiple of 32, which leaves {each}"),
            format!("{blocks} * {each} = {}", blocks * each),
        ],
    )
    .slip(ALL_WARPS, &[blocks * threads / 32])
    .slip(
        Slip { name: "every change counted", lesson: "a change between two warps splits neither" },
        &[blocks * changes.len() as u64],
    )
}

pub fn both_sides(dice: &mut Dice) -> Question {
    let threads = dice.pick(&[128, 192, 256]);
    let (below, first, second) =
        (dice.roll(33, threads - 1), dice.roll(1, 9) * 10, dice.roll(1, 9) * 5);
    let warps = sides(threads, |thread| thread < below);
    let taking = warps.iter().filter(|sides| sides.0).count() as u64;
    let skipping = warps.iter().filter(|sides| sides.1).count() as u64;
    let (all, answer) = (threads / 32, taking * first + skipping * second);
    Question::new(
        format!("In a block of {threads} threads, those with thread_idx.x < {below} run {first} instructions, and the rest run {second} others. How many instructions do its warps issue in all?"),
        &[answer],
        &[
            format!("of {all} warps, those with a lane below {below} run the first side: {taking}"),
            format!("those with a lane from {below} up run the second: {skipping}"),
            format!("{taking} * {first} + {skipping} * {second} = {answer}"),
        ],
    )
    .slip(
        Slip { name: "both sides at once", lesson: "a warp that diverges runs one side, and then the other" },
        &[answer - (taking + skipping - all) * first.min(second)],
    )
    .slip(ALL_WARPS, &[all * (first + second)])
    .slip(
        Slip { name: "counted for each thread", lesson: "an instruction is issued once for a whole warp" },
        &[below * first + (threads - below) * second],
    )
}

pub fn uneven_loop(dice: &mut Dice) -> Question {
    let (least, period) = (dice.roll(2, 20), dice.roll(3, 12));
    let rounds = least + period - 1;
    let last: Vec<_> = (0..32).filter(|lane| least + lane % period == rounds).collect();
    let (lanes, named) = (last.len() as u64, last.iter().map(u64::to_string).collect::<Vec<_>>());
    Question::new(
        format!("Each lane of a warp goes round a loop {least} + lane % {period} times. How many rounds does the warp run, and how many lanes are active in the last?"),
        &[rounds, lanes],
        &[
            format!("the warp runs until its last lane is done: {least} + {} = {rounds}", period - 1),
            format!("so many rounds fall to lanes {}, which are {lanes}", named.join(", ")),
        ],
    )
    .slip(
        Slip { name: "stopped with the first lane", lesson: "a lane that is done waits, switched off, for the rest" },
        &[least, 32],
    )
    .slip(
        Slip { name: "idle lanes counted", lesson: "a lane that has left the loop is not active in it" },
        &[rounds, 32],
    )
}
