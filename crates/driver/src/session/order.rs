//! What comes before what.
//!
//! Each stream, and each chain of a graph's nodes, is a lane whose work runs in order. A vector
//! clock names the latest work of each lane that something comes after. Work runs as soon as it is
//! issued, unless a host function holds it up, but it is judged by the clocks alone: it counts as
//! unfinished until the host has waited for it. So timing changes a verdict only through a host
//! function, which may be passing a signal either way.

use crate::protocol::Handle;
use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;

pub type Lane = Handle;

/// One piece of work. Its number counts over all lanes.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub lane: Lane,
    pub number: u64,
}

#[derive(Clone, Default)]
pub struct Clock {
    latest: BTreeMap<Lane, u64>,
    /// The launches on the longest chain that leads here. It stands in for time.
    pub depth: u64,
}

impl Clock {
    pub fn covers(&self, stamp: Stamp) -> bool {
        self.latest.get(&stamp.lane).is_some_and(|&latest| latest >= stamp.number)
    }

    pub fn add(&mut self, stamp: Stamp) {
        let latest = self.latest.entry(stamp.lane).or_default();
        *latest = stamp.number.max(*latest);
    }

    pub fn only(&self, lane: Lane) -> Self {
        Self {
            latest: self.latest.get(&lane).map(|&it| (lane, it)).into_iter().collect(),
            depth: 0,
        }
    }

    pub fn join(&mut self, other: &Self) {
        other.latest.iter().for_each(|(&lane, &number)| self.add(Stamp { lane, number }));
        self.depth = self.depth.max(other.depth);
    }
}

struct Held<T> {
    stamp: Stamp,
    after: Clock,
    /// `None` for a host function that has started.
    work: Option<T>,
}

pub struct Timeline<T> {
    issued: u64,
    /// What the host has waited for. It is one for all threads, which may tell each other unseen.
    awaited: Clock,
    /// The numbers of each lane's work that may still matter. Other lanes are left out of every clock.
    open: BTreeMap<Lane, RangeInclusive<u64>>,
    /// Work that has yet to run. No queue is empty.
    held: BTreeMap<Lane, VecDeque<Held<T>>>,
}

impl<T> Default for Timeline<T> {
    fn default() -> Self {
        Self { issued: 0, awaited: Clock::default(), open: BTreeMap::new(), held: BTreeMap::new() }
    }
}

impl<T> Timeline<T> {
    /// Numbers new work, and adds to `after` all that the host has waited for.
    pub fn stamp(&mut self, lane: Lane, after: &mut Clock) -> Stamp {
        after.join(&self.awaited);
        self.trim(after);
        self.issued += 1;
        let first = self.open.get(&lane).map_or(self.issued, |numbers| *numbers.start());
        self.open.insert(lane, first..=self.issued);
        Stamp { lane, number: self.issued }
    }

    pub fn trim(&self, clock: &mut Clock) {
        clock.latest.retain(|lane, _| self.open.contains_key(lane));
    }

    /// Whether all the work that `clock` covers has run.
    pub fn has_run(&self, clock: &Clock) -> bool {
        !self.held.values().any(|queue| clock.covers(queue[0].stamp))
    }

    /// Whether the host has waited for all the work that `clock` covers.
    pub fn is_awaited(&self, clock: &Clock) -> bool {
        clock.latest.iter().all(|(&lane, &number)| {
            let is_open = self.open.get(&lane).is_some_and(|numbers| numbers.contains(&number));
            !is_open || self.awaited.covers(Stamp { lane, number })
        })
    }

    pub fn is_idle(&self) -> bool {
        self.held.is_empty()
    }

    /// The host has waited for `clock`. Gives the work that nothing can race with any more.
    pub fn awaited(&mut self, clock: &Clock) -> Option<Clock> {
        self.awaited.join(clock);
        // One thread's waits must not move another's events apart.
        self.awaited.depth = 0;
        // Held work was issued before this wait, and so is not ordered by it.
        let settled = self.is_idle().then(|| self.awaited.clone())?;
        self.open.retain(|&lane, numbers| !settled.covers(Stamp { lane, number: *numbers.end() }));
        self.awaited.latest.retain(|lane, _| self.open.contains_key(lane));
        Some(settled)
    }

    pub fn hold(&mut self, stamp: Stamp, after: Clock, work: T) {
        self.held.entry(stamp.lane).or_default().push_back(Held { stamp, after, work: Some(work) });
    }

    /// Puts all work that the front of `lane` holds up after what the host has waited for.
    pub fn pass_on_awaited(&mut self, lane: Lane, after: fn(&mut T) -> &mut Clock) {
        let Some(front) = self.held.get(&lane).map(|queue| queue[0].stamp) else { return };
        let followers = self.held.values_mut().flatten().filter(|held| held.after.covers(front));
        for work in followers.filter_map(|held| held.work.as_mut()) {
            after(work).join(&self.awaited);
        }
    }

    /// The oldest work that can start. It holds up its lane until [`Self::finish`].
    pub fn start_next(&mut self) -> Option<T> {
        let fronts = self.held.values().map(|queue| &queue[0]);
        let ready = fronts.filter(|held| held.work.is_some() && self.has_run(&held.after));
        let lane = ready.min_by_key(|held| held.stamp.number)?.stamp.lane;
        self.held.get_mut(&lane)?[0].work.take()
    }

    pub fn finish(&mut self, lane: Lane) {
        if let Some(queue) = self.held.get_mut(&lane) {
            queue.pop_front();
        }
        self.held.retain(|_, queue| !queue.is_empty());
    }
}
