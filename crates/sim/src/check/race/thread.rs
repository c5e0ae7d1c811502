//! What one thread has learned of other threads' accesses, and what its own flags will tell.
//!
//! A hand-over has two halves. The writer *releases*: it fences and then raises a flag, or raises the
//! flag with a release. The reader *acquires*: it reads the flag and then fences, or reads it with an
//! acquire. Much real code leaves the second half out, so what a thread has only seen is kept apart
//! from what it has acquired, and costs a warning.

use super::graph::{Graph, Knowledge, Roots};
use crate::observe::Scope;

/// What flags told a thread.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct News {
    pub told: Knowledge,
    /// Some is from another block, and so out of the reach of an acquire of block scope.
    pub from_afar: bool,
}

impl News {
    pub fn is_within(self, scope: Scope) -> bool {
        scope > Scope::Block || !self.from_afar
    }

    fn join(self, other: Self, graph: &mut Graph) -> Self {
        Self {
            told: graph.join(self.told, other.told),
            from_afar: self.from_afar || other.from_afar,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Poll {
    pub address: u64,
    pub news: News,
    pub acquired: bool,
}

/// What a flag tells the block that raises it, and what it tells all blocks.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Released {
    pub to_block: Knowledge,
    pub to_device: Knowledge,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Thread {
    /// From barriers, syncs and the flags that it acquired earlier.
    pub acquired: Knowledge,
    /// From the other flags that it read earlier.
    pub seen: News,
    /// Its latest read of a flag. A flag only gains, so a spin replaces this and adds no node.
    pub poll: Poll,
    /// As of its latest fence.
    pub fenced: Released,
}

impl Thread {
    pub fn known(&self) -> Roots {
        [self.acquired, self.poll.news.told, self.seen.told]
    }

    pub fn known_for_sure(&self) -> Roots {
        let polled = if self.poll.acquired { self.poll.news.told } else { Knowledge::default() };
        [self.acquired, polled, Knowledge::default()]
    }

    pub fn read_flag(&mut self, mut poll: Poll, graph: &mut Graph) {
        let last = self.poll;
        if (last.address, last.news) == (poll.address, poll.news) {
            poll.acquired |= last.acquired;
        } else if last.address != poll.address || last.acquired && !poll.acquired {
            self.settle(graph);
        }
        self.poll = poll;
    }

    /// The acquiring half of a fence.
    pub fn acquire(&mut self, scope: Scope, graph: &mut Graph) {
        self.poll.acquired |= self.poll.news.is_within(scope);
        if self.seen.is_within(scope) {
            self.acquired = graph.join(self.acquired, std::mem::take(&mut self.seen).told);
        }
    }

    /// Adds what `other` has learned.
    pub fn learn(&mut self, other: &Self, graph: &mut Graph) {
        self.acquired = graph.join(self.acquired, other.acquired);
        self.seen = self.seen.join(other.seen, graph);
    }

    fn settle(&mut self, graph: &mut Graph) {
        let poll = std::mem::take(&mut self.poll);
        self.keep(poll, graph);
    }

    fn keep(&mut self, poll: Poll, graph: &mut Graph) {
        match poll.acquired {
            true => self.acquired = graph.join(self.acquired, poll.news.told),
            false => self.seen = self.seen.join(poll.news, graph),
        }
    }
}

/// Gathers what threads know as they meet.
#[derive(Clone, Copy, Default)]
pub(super) struct Pool {
    pub all: Thread,
    /// Neighbours mostly know the same, and are then joined once.
    previous: Thread,
}

impl Pool {
    pub fn add(&mut self, thread: Thread, graph: &mut Graph) {
        let Self { all, previous } = self;
        if thread.seen != previous.seen {
            all.seen = all.seen.join(thread.seen, graph);
        }
        if thread.poll != previous.poll {
            all.keep(thread.poll, graph);
        }
        let mut join = |all: &mut Knowledge, new: Knowledge, previous: Knowledge| {
            if new != previous {
                *all = graph.join(*all, new);
            }
        };
        join(&mut all.acquired, thread.acquired, previous.acquired);
        join(&mut all.fenced.to_block, thread.fenced.to_block, previous.fenced.to_block);
        join(&mut all.fenced.to_device, thread.fenced.to_device, previous.fenced.to_device);
        *previous = thread;
    }

    /// A thread as it leaves the meeting. PTX wants a release's fence in the thread that raises the
    /// flag. One that has fenced may also speak for the others' fences, as is the custom.
    pub fn leaving(&self, Thread { fenced: own, .. }: Thread) -> Thread {
        let if_fenced = |own: Knowledge, all| if own.is_empty() { own } else { all };
        let fenced = Released {
            to_block: if_fenced(own.to_block, self.all.fenced.to_block),
            to_device: if_fenced(own.to_device, self.all.fenced.to_device),
        };
        Thread { fenced, ..self.all }
    }
}
