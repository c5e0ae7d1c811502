//! The race check of stores such as `*changed = 1`, which the engine defers in a parallel run.
//!
//! They reach memory in block order, and are compared then, in one shadow for all blocks. With what
//! was noted of each when it ran, that gives the findings of a serial run.

use super::conflict::Comparison;
use super::graph::{Graph, Moment};
use super::order::BlockOrder;
use super::shadow::{Record, Shadow};
use crate::check::lock;
use crate::check::runs::Run;
use crate::check::tally::{Rank, Reporter};
use crate::observe::Access;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// A store as it stood when it ran.
pub(super) struct Noted {
    pub record: Record,
    pub moment: Moment,
    pub rank: Rank,
}

pub(super) struct FlagStores {
    shadow: Mutex<Shadow>,
    stores: AtomicU64,
    /// Some block handed something over, in a way that only its own graph knows.
    pub handed_over: AtomicBool,
}

impl FlagStores {
    pub fn new(buffer_bytes: u64) -> Self {
        let shadow = Mutex::new(Shadow::new(buffer_bytes));
        Self { shadow, stores: 0.into(), handed_over: false.into() }
    }

    /// Whether a hand-over might order two of the stores.
    pub fn need_graph(&self) -> bool {
        self.handed_over.load(Relaxed) && self.stores.load(Relaxed) > 1
    }

    /// `order` is one that no running block uses.
    pub fn check(
        &self,
        access: &Access,
        runs: &[Run],
        Noted { record, moment, rank }: Noted,
        order: &mut BlockOrder,
        reporter: &mut Reporter,
    ) {
        self.stores.fetch_add(1, Relaxed);
        order.return_to(moment);
        let (shadow, graph) = (&mut *lock(&self.shadow), &mut Graph::default());
        reporter.back_at(rank, |reporter| {
            for run in runs {
                let record = record.of_run(run);
                let mut comparison = Comparison::new(access, run, record, order, graph, reporter);
                shadow.access(access.region.id, run, record, |earlier| comparison.with(earlier));
                comparison.with_itself();
            }
        });
    }
}
