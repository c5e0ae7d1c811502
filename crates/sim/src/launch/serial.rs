//! Runs the blocks in index order on one host thread. A block that waits for a later one is set
//! aside, for as long as the GPU would have room to start more.

use super::{ProgressHook, batch_from, observers};
use crate::exec::{Block, Context, Halted, Observers, Outcome};
use crate::observe::Watcher;
use crate::work;
use std::collections::VecDeque;

/// The most host memory that the stacks of stalled blocks hold.
const MOST_STALLED_BYTES: usize = 1 << 30;

/// A batch whose observers cannot finish yet, since it or an earlier one has a stalled block.
enum Open<'a> {
    Stalled(Box<Block<'a>>),
    Ended(Observers<'a>),
}

struct Serial<'a> {
    cx: &'a Context<'a>,
    open: VecDeque<Open<'a>>,
    /// The first block that has not started.
    next: u64,
    /// The work that stalled blocks have done since any block made progress.
    idle_work: u64,
    /// The work that they have done since any block ended. They share one block's limit.
    resumed_work: u64,
}

pub fn run(cx: &Context, watchers: &[&mut dyn Watcher], progress: ProgressHook) {
    let blocks = cx.info.launch.grid.count();
    let mut serial = Serial { cx, open: VecDeque::new(), next: 0, idle_work: 0, resumed_work: 0 };
    while serial.next < blocks || !serial.open.is_empty() {
        if serial.advance(watchers).is_err() {
            break;
        }
        while let Some(ended) = serial.open.pop_front_if(|open| matches!(open, Open::Ended(_))) {
            ended.finish();
        }
        progress(serial.next - serial.stalled().count() as u64, blocks);
    }
    serial.open.into_iter().for_each(Open::finish);
}

impl Open<'_> {
    fn finish(self) {
        match self {
            Self::Stalled(mut block) => block.take_observers().finish(),
            Self::Ended(observers) => observers.finish(),
        }
    }
}

impl<'a> Serial<'a> {
    fn advance(&mut self, watchers: &'a [&mut dyn Watcher]) -> Result<(), Halted> {
        let can_start = self.next < self.cx.info.launch.grid.count() && self.has_room();
        // While each new block stalls in its turn, as at a grid-wide barrier, the old ones can wait.
        if can_start && matches!(self.start_batch(observers(watchers))?, Outcome::Stalled { .. }) {
            return Ok(());
        }
        self.resume_stalled()
    }

    fn stalled(&self) -> impl Iterator<Item = &Block<'a>> {
        self.open.iter().filter_map(|open| match open {
            Open::Stalled(block) => Some(&**block),
            Open::Ended(_) => None,
        })
    }

    fn has_room(&self) -> bool {
        self.cx.cooperative
            || self.open.len() < self.cx.resident_blocks
                && self.stalled().map(Block::stack_bytes).sum::<usize>() < MOST_STALLED_BYTES
    }

    /// Runs new blocks to the end of their batch, or until one stalls.
    fn start_batch(&mut self, observers: Observers<'a>) -> Result<Outcome, Halted> {
        let mut block = Block::new(self.cx, observers);
        let mut outcome = Ok(Outcome::Ended);
        let end = batch_from(self.cx, self.next).end;
        while self.next < end && matches!(outcome, Ok(Outcome::Ended)) {
            block.start(self.next);
            self.next += 1;
            outcome = block.run();
        }
        self.open.push_back(match outcome {
            Ok(Outcome::Stalled { .. }) => Open::Stalled(Box::new(block)),
            _ => Open::Ended(block.take_observers()),
        });
        (self.idle_work, self.resumed_work) = (0, 0);
        outcome
    }

    fn resume_stalled(&mut self) -> Result<(), Halted> {
        // Once all seem stuck, each runs alone, until one turns out not to be.
        let mut stuck = self.idle_work > work::IDLE_LIMIT;
        for open in &mut self.open {
            let Open::Stalled(block) = open else { continue };
            let before = block.work();
            let outcome = if stuck { block.run_alone() } else { block.run() }?;
            self.resumed_work += block.work() - before;
            stuck &= matches!(outcome, Outcome::Repeats);
            match outcome {
                Outcome::Stalled { idle_work: Some(work) } => self.idle_work += work,
                Outcome::Stalled { idle_work: None } | Outcome::LogFull => self.idle_work = 0,
                Outcome::Repeats => {}
                Outcome::Ended => {
                    (self.idle_work, self.resumed_work) = (0, 0);
                    *open = Open::Ended(block.take_observers());
                }
            }
        }
        let too_long = self.resumed_work > work::BLOCK_LIMIT && self.cx.max_steps.is_none();
        let oldest = self.open.iter_mut().find_map(|open| match open {
            Open::Stalled(block) => Some(block),
            Open::Ended(_) => None,
        });
        oldest.filter(|_| stuck || too_long).map_or(Ok(()), |block| Err(block.give_up(stuck)))
    }
}
