//! What threads learn of each other through flags and partial barriers, as a graph.
//!
//! Vector clocks would grow with the number of threads at every hand-over. Here a hand-over is one
//! node, and the graph is searched only when two accesses conflict.

use rustc_hash::FxHashMap;
use std::collections::BinaryHeap;
use warplab_grid::WARP_SIZE;

/// Rises at every synchronisation. An access at `t` comes before whatever is stamped later than `t`.
pub(super) type Time = u64;

/// Past these limits, accesses that a flag might order are taken as ordered. That can miss a race,
/// but invents none, and keeps time and memory linear.
const MOST_NODES: usize = 1 << 22;
const FREE_STEPS: u64 = 1 << 22;
const STEPS_PER_QUESTION: u64 = 32;

/// A set of earlier accesses: those that `lanes` made before `node`, and all in the node's ancestors.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Knowledge {
    /// Counted from 1; 0 knows nothing.
    node: u32,
    lanes: u32,
}

impl Knowledge {
    pub fn is_empty(self) -> bool {
        self.node == 0
    }

    pub fn of_lanes(self, lanes: u32) -> Self {
        Self { lanes, ..self }
    }
}

/// Sets of accesses, to be taken together.
pub(super) type Roots = [Knowledge; 3];

/// A warp at one moment.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Moment {
    pub block: u32,
    pub warp: u32,
    /// When the whole block, and the whole warp, last synchronised.
    pub block_synced: Time,
    pub warp_synced: Time,
}

impl Moment {
    /// Whether a barrier or warp sync orders `thread`'s access at `time` before this moment.
    #[inline]
    pub fn follows(&self, thread: u32, time: Time) -> bool {
        time < self.block_synced || thread / WARP_SIZE == self.warp && time < self.warp_synced
    }
}

struct Node {
    time: Time,
    /// Means nothing in a node that only joins two others, whose knowledge has no lanes.
    moment: Moment,
    parents: [Knowledge; 2],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Flag {
    pub tells: Knowledge,
    /// The block that raised it, unless several did.
    pub only_block: Option<u32>,
}

#[derive(Default)]
pub(super) struct Graph {
    clock: Time,
    nodes: Vec<Node>,
    /// When each block last made its past known.
    published: FxHashMap<u32, Time>,
    /// What a thread of any block learns by reading each address.
    pub flags: FxHashMap<u64, Flag>,
    /// The latest first. A read asks both what its thread acquired and what it knows at all.
    searches: [Search; 2],
    steps: u64,
    questions: u64,
}

/// A walk back in time from `roots`. The next question about the same roots resumes it.
#[derive(Default)]
struct Search {
    roots: Roots,
    frontier: BinaryHeap<Knowledge>,
    last_expanded: u32,
    by_block: FxHashMap<u32, Vec<Knowledge>>,
}

impl Graph {
    pub fn clear(&mut self) {
        if !self.nodes.is_empty() {
            *self = Self::default();
        }
    }

    pub fn tick(&mut self) -> Time {
        self.clock += 1;
        self.clock
    }

    /// All that `lanes` did before the last tick, and all that they knew.
    pub fn publish(&mut self, moment: Moment, lanes: u32, known: [Knowledge; 2]) -> Knowledge {
        self.published.insert(moment.block, self.clock);
        self.add(moment, known).of_lanes(lanes)
    }

    pub fn join(&mut self, a: Knowledge, b: Knowledge) -> Knowledge {
        if a.is_empty() || a.node == b.node {
            b.of_lanes(a.lanes | b.lanes)
        } else if b.is_empty() {
            a
        } else {
            self.add(Moment::default(), [a, b])
        }
    }

    fn add(&mut self, moment: Moment, parents: [Knowledge; 2]) -> Knowledge {
        if self.nodes.len() < MOST_NODES {
            self.nodes.push(Node { time: self.clock, moment, parents });
        }
        Knowledge { node: self.nodes.len() as u32, lanes: 0 }
    }

    /// Whether `roots` include the access that `thread` of `block` made at `time`.
    pub fn knows(&mut self, roots: Roots, block: u32, thread: u32, time: Time) -> bool {
        let published = || self.published.get(&block).is_some_and(|&last| last > time);
        if roots.iter().all(|root| root.is_empty()) || !published() {
            return false;
        }
        self.questions += 1;
        let allowed = FREE_STEPS + self.questions * STEPS_PER_QUESTION;
        if self.nodes.len() == MOST_NODES || self.steps > allowed {
            return true;
        }
        if self.searches[0].roots != roots {
            self.searches.swap(0, 1);
        }
        let Self { nodes, searches: [search, _], steps, .. } = self;
        if search.roots != roots {
            let frontier = roots.into_iter().filter(|root| !root.is_empty()).collect();
            *search = Search { roots, frontier, ..Search::default() };
        }
        let node = |known: Knowledge| &nodes[known.node as usize - 1];
        let covers = |known: Knowledge| {
            let Node { moment, time: stamp, .. } = node(known);
            let own =
                thread / WARP_SIZE == moment.warp && known.lanes >> (thread % WARP_SIZE) & 1 == 1;
            moment.block == block && (moment.follows(thread, time) || own && time < *stamp)
        };
        let seen = search.by_block.get(&block).into_iter().flatten();
        if seen.inspect(|_| *steps += 1).any(|&known| covers(known)) {
            return true;
        }
        // Nodes come newest first, and one that is no later than the access cannot hold it.
        while let Some(&known) = search.frontier.peek().filter(|&&next| node(next).time > time) {
            *steps += 1;
            search.expand(known, node(known));
            if covers(known) {
                return true;
            }
        }
        false
    }
}

impl Search {
    fn expand(&mut self, known: Knowledge, node: &Node) {
        self.frontier.pop();
        if std::mem::replace(&mut self.last_expanded, known.node) != known.node {
            self.frontier.extend(node.parents.into_iter().filter(|parent| !parent.is_empty()));
        }
        if known.lanes != 0 {
            self.by_block.entry(node.moment.block).or_default().push(known);
        }
    }
}
