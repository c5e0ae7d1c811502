//! Runs a whole grid, with the results of running its blocks in index order.

mod context;
mod parallel;
pub mod serial;

pub use context::{Machine, Residency, context};

use crate::exec::{Context, Observers, lock};
use crate::memory::{Claims, Snapshot, Upset};
use crate::observe::{Order, Watcher};
use crate::work;
use std::ops::Range;

/// Told the blocks done so far, and the blocks in all.
pub type ProgressHook<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// A small grid is cut into about this many batches, and a large one into batches of so many threads.
const FEWEST_BATCHES: u64 = 32;
const BATCH_THREADS: u64 = 1 << 15;

pub fn run(cx: &mut Context, watchers: &mut [&mut dyn Watcher], progress: ProgressHook) {
    if !cx.program.needs_serial && cx.max_work.is_none() && cx.info.launch.grid.count() > 1 {
        let ran = match try_parallel(cx, watchers, progress, true) {
            Err(Upset::WrongGuess) => try_parallel(cx, watchers, progress, false),
            ran => ran,
        };
        if ran.is_ok() {
            return;
        }
    }
    watchers.iter_mut().for_each(|watcher| watcher.begin(&cx.info, Order::Serial));
    serial::run(cx, watchers, progress);
}

/// After an error, memory is as it was.
fn try_parallel(
    cx: &mut Context,
    watchers: &mut [&mut dyn Watcher],
    progress: ProgressHook,
    may_guess: bool,
) -> Result<(), Upset> {
    let may_rerun = cx.program.may_not_end
        || cx.program.may_need_order
        || cx.max_steps.is_some()
        || lock(cx.heap).in_use() != 0
        || watchers.iter().any(|watcher| watcher.may_need_serial());
    cx.snapshot = may_rerun.then(Snapshot::default);
    cx.claims = may_rerun.then(|| Claims::new(may_guess));
    watchers.iter_mut().for_each(|watcher| watcher.begin(&cx.info, Order::Parallel));
    parallel::run(cx, watchers, progress).inspect_err(|_| {
        cx.snapshot.take().into_iter().for_each(|snapshot| snapshot.restore(cx.buffers));
        (cx.claims, cx.work_limit, cx.halted) = (None, work::BLOCK_LIMIT, false.into());
    })
}

/// The blocks from `first` to the end of its batch. The cuts depend on the launch alone, not on the
/// host, so that even a kernel that reads a register before writing it is repeatable.
fn batch_from(cx: &Context, first: u64) -> Range<u64> {
    let (blocks, threads) = (cx.info.launch.grid.count(), cx.info.launch.block.count());
    let length = (blocks / FEWEST_BATCHES).clamp(1, BATCH_THREADS / threads.max(32));
    first..blocks.min(first.next_multiple_of(length) + 1)
}

fn observers<'a>(watchers: &'a [&mut dyn Watcher]) -> Observers<'a> {
    Observers(watchers.iter().map(|watcher| watcher.observer()).collect())
}
