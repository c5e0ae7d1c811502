//! Runs a whole grid, with the results of running its blocks in index order.

mod context;
pub mod serial;

pub use context::{Machine, Residency, context};

use crate::exec::{Block, Context, Observers, Outcome};
use crate::memory::Snapshot;
use crate::observe::{Order, Watcher};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Told the blocks done so far, and the blocks in all.
pub type ProgressHook<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// A small grid is cut into about this many batches, and a large one into batches of so many threads.
const FEWEST_BATCHES: u64 = 32;
const BATCH_THREADS: u64 = 1 << 15;
/// The batches that a host thread runs, on average, before their observers are merged.
const BATCHES_PER_WAVE: usize = 16;

pub fn run(cx: &mut Context, watchers: &mut [&mut dyn Watcher], progress: ProgressHook) {
    if !cx.program.needs_serial {
        let may_halt = cx.program.may_not_end || cx.max_steps.is_some();
        let may_rerun = may_halt || watchers.iter().any(|watcher| watcher.may_need_serial());
        cx.snapshot = may_rerun.then(|| Snapshot::new(cx.buffers));
        watchers.iter_mut().for_each(|watcher| watcher.begin(&cx.info, Order::Parallel));
        if run_parallel(cx, watchers, progress) {
            return;
        }
        cx.snapshot.take().into_iter().for_each(|snapshot| snapshot.restore(cx.buffers));
        *cx.halted.get_mut() = false;
    }
    watchers.iter_mut().for_each(|watcher| watcher.begin(&cx.info, Order::Serial));
    serial::run(cx, watchers, progress);
}

/// False if the results might differ from a serial run's.
fn run_parallel(cx: &Context, watchers: &[&mut dyn Watcher], progress: ProgressHook) -> bool {
    let blocks = cx.info.launch.grid.count();
    let (mut next, ended) = (0, AtomicU64::new(0));
    while next < blocks {
        // The first block runs alone: if it never ends, as is likely if any does, nothing needs undoing.
        let alone = next == 0;
        let most = if alone { 1 } else { BATCHES_PER_WAVE * rayon::current_num_threads() };
        let mut wave = Vec::new();
        while next < blocks && wave.len() < most {
            let batch = batch_from(cx, next);
            next = batch.end;
            wave.push(batch);
        }
        let run = |batch: Range<u64>| {
            let length = batch.end - batch.start;
            let observers = run_batch(cx, observers(watchers), batch);
            progress(ended.fetch_add(length, Relaxed) + length, blocks);
            observers
        };
        let finished: Vec<_> = match alone {
            true => wave.into_iter().map(run).collect(),
            false => wave.into_par_iter().with_max_len(1).map(run).collect(),
        };
        // Blocks after the one that halted may have run, and blocks before it may not have.
        let halted = cx.halted.load(Relaxed);
        if halted && !alone {
            return false;
        }
        finished.into_iter().for_each(Observers::finish);
        if watchers.iter().any(|watcher| watcher.needs_serial()) {
            return false;
        }
        if halted {
            break;
        }
    }
    true
}

fn run_batch<'a>(cx: &'a Context, observers: Observers<'a>, batch: Range<u64>) -> Observers<'a> {
    let mut block = Block::new(cx, observers);
    for linear in batch {
        block.start(linear);
        // With no atomic or volatile access to global memory, a block cannot stall.
        if !matches!(block.run(), Ok(Outcome::Ended)) {
            break;
        }
    }
    block.take_observers()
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
