//! Runs batches of blocks on all cores, and commits them in index order.
//!
//! To commit a batch is to make the writes that it deferred and to finish its observers. Whichever
//! host thread ends the batch that is next in order does that, while the others run on.

use super::{ProgressHook, batch_from, observers};
use crate::exec::{Block, Context, Log, Observers, Outcome, lock};
use crate::memory::Upset;
use crate::observe::Watcher;
use crate::work;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// How many batches may be started and not committed, for each host thread.
const OPEN_PER_THREAD: usize = 8;
/// A block may do this many times the first block's work before it is suspected of never ending.
const MOST_UNEVEN: u64 = 4;

/// An error if the results might differ from a serial run's.
pub fn run(
    cx: &mut Context,
    watchers: &[&mut dyn Watcher],
    progress: ProgressHook,
) -> Result<(), Upset> {
    // The first block runs alone: if it never ends, as is likely if any does, nothing needs undoing.
    let first = Grid::new(cx, watchers, progress, 0);
    let (batch, work) = first.run_batch(0..1);
    cx.claims.iter().try_for_each(|claims| claims.verdict())?;
    first.commit(batch);
    drop(first);
    if cx.halted.load(Relaxed) {
        return Ok(());
    }
    cx.claims.iter().for_each(|claims| claims.guess_read_only());
    // A later block that never ends must be run again in order, so here it gets far less time.
    cx.work_limit = (MOST_UNEVEN * work).clamp(work::BLOCK_LIMIT / 8, work::BLOCK_LIMIT);
    let grid = Grid::new(cx, watchers, progress, 1);
    rayon::in_place_scope(|scope| {
        (1..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| grid.work()));
        grid.work();
    });
    cx.claims.iter().try_for_each(|claims| claims.verdict())?;
    // Blocks after the one that halted may have run, and blocks before it may not have.
    if cx.halted.load(Relaxed) { Err(Upset::NeedsOrder) } else { Ok(()) }
}

struct Batch<'a> {
    blocks: Range<u64>,
    observers: Observers<'a>,
    log: Log,
}

struct Queue<'a> {
    /// The first block that no host thread has taken, and the first that is not committed.
    next: u64,
    committed: u64,
    open: usize,
    /// The batches that wait for earlier ones, by their first block.
    ended: BTreeMap<u64, Batch<'a>>,
}

struct Grid<'a, 'w> {
    cx: &'a Context<'a>,
    watchers: &'a [&'w mut dyn Watcher],
    progress: ProgressHook<'a>,
    queue: Mutex<Queue<'a>>,
    changed: Condvar,
}

impl<'a, 'w> Grid<'a, 'w> {
    fn new(
        cx: &'a Context<'a>,
        watchers: &'a [&'w mut dyn Watcher],
        progress: ProgressHook<'a>,
        first: u64,
    ) -> Self {
        let queue =
            Mutex::new(Queue { next: first, committed: first, open: 0, ended: BTreeMap::new() });
        Self { cx, watchers, progress, queue, changed: Condvar::new() }
    }

    fn work(&self) {
        let _leaving = Leaving(self);
        while let Some(blocks) = self.take() {
            let (batch, _) = self.run_batch(blocks);
            let mut queue = lock(&self.queue);
            queue.ended.insert(batch.blocks.start, batch);
            while !self.cx.halted.load(Relaxed)
                && let next = queue.committed
                && let Some(batch) = queue.ended.remove(&next)
            {
                drop(queue);
                let end = batch.blocks.end;
                self.commit(batch);
                queue = lock(&self.queue);
                (queue.committed, queue.open) = (end, queue.open - 1);
                self.changed.notify_all();
            }
        }
    }

    fn take(&self) -> Option<Range<u64>> {
        let (blocks, most) =
            (self.cx.info.launch.grid.count(), OPEN_PER_THREAD * rayon::current_num_threads());
        let mut queue = self.wait_until(|queue| queue.open < most || queue.next == blocks)?;
        let batch = Some(batch_from(self.cx, queue.next)).filter(|batch| !batch.is_empty())?;
        (queue.next, queue.open) = (batch.end, queue.open + 1);
        Some(batch)
    }

    /// `None` if the launch halts first.
    fn wait_until(&self, ready: impl Fn(&Queue) -> bool) -> Option<MutexGuard<'_, Queue<'a>>> {
        let halted = || self.cx.halted.load(Relaxed);
        let queue = self.changed.wait_while(lock(&self.queue), |queue| !ready(queue) && !halted());
        Some(queue.unwrap_or_else(PoisonError::into_inner)).filter(|_| !halted())
    }

    /// Also gives the work of the last block.
    fn run_batch(&self, blocks: Range<u64>) -> (Batch<'a>, u64) {
        let mut block = Block::new(self.cx, observers(self.watchers));
        let its_turn = || self.wait_until(|queue| queue.committed == blocks.start).is_some();
        'blocks: for linear in blocks.clone() {
            block.start(linear);
            loop {
                // No block stalls, since polling global memory ends a parallel run.
                match block.run() {
                    Ok(Outcome::Ended) => break,
                    Ok(Outcome::LogFull) if its_turn() => block.apply_log(),
                    _ => break 'blocks,
                }
            }
        }
        (Batch { blocks, observers: block.take_observers(), log: block.take_log() }, block.work())
    }

    fn commit(&self, Batch { blocks, mut observers, mut log }: Batch) {
        log.apply(self.cx, &mut observers);
        observers.finish();
        (self.progress)(blocks.end, self.cx.info.launch.grid.count());
        if blocks.start > 0 && self.watchers.iter().any(|watcher| watcher.needs_serial()) {
            self.cx.halted.store(true, Relaxed);
        }
    }
}

/// Wakes the other host threads when one stops, since it may have halted the launch or panicked.
struct Leaving<'g, 'a, 'w>(&'g Grid<'a, 'w>);

impl Drop for Leaving<'_, '_, '_> {
    fn drop(&mut self) {
        self.0.cx.halted.fetch_or(std::thread::panicking(), Relaxed);
        drop(lock(&self.0.queue));
        self.0.changed.notify_all();
    }
}
