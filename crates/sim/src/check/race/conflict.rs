//! Decides, lane by lane, whether an access races with an earlier one that overlaps it.

use super::graph::Graph;
use super::order::BlockOrder;
use super::shadow::{Record, Strength};
use crate::alu::lanes::ones;
use crate::check::faults;
use crate::check::runs::Run;
use crate::check::tally::{Cause, Culprits, Reporter, place};
use crate::finding::{Action, Fault, Race};
use crate::memory::{Sharing, Space};
use crate::observe::Access;
use std::ops::Range;
use warplab_grid::WARP_SIZE;

/// Compares one run of an access with each earlier record of its line.
pub(super) struct Comparison<'a, 'code> {
    access: &'a Access<'a>,
    run: &'a Run,
    record: Record,
    order: &'a BlockOrder,
    graph: &'a mut Graph,
    reporter: &'a mut Reporter<'code>,
    /// The lanes already reported for an error, and for writing the same value. Each counts once.
    reported: [u32; 2],
}

impl<'a, 'code> Comparison<'a, 'code> {
    #[inline]
    pub fn new(
        access: &'a Access<'a>,
        run: &'a Run,
        record: Record,
        order: &'a BlockOrder,
        graph: &'a mut Graph,
        reporter: &'a mut Reporter<'code>,
    ) -> Self {
        Self { access, run, record, order, graph, reporter, reported: [0; 2] }
    }

    #[inline]
    pub fn with(&mut self, earlier: &Record) {
        let own_bytes = self.record.same_lanes(earlier) && !self.lanes_overlap();
        if !own_bytes && !self.order.synced_since(earlier, self.access.at.warp) {
            self.each_lane(earlier, 0);
        }
    }

    /// Lanes that write one place in one instruction race too.
    #[inline]
    pub fn with_itself(&mut self) {
        let record = self.record;
        if record.action == Action::Write && self.lanes_overlap() && !record.may_meet(&record) {
            self.each_lane(&record, 1);
        }
    }

    fn lanes_overlap(&self) -> bool {
        self.run.shape.stride == 0 && self.run.shape.count > 1
    }

    fn each_lane(&mut self, earlier: &Record, from: u32) {
        // For errors and for same values: the racing lanes, and the first one's opponent.
        let mut races = [(0, 0); 2];
        // The lanes of a flag store differ in nothing, unless one made the earlier access itself.
        let (alike, mut common) = (self.access.sharing == Sharing::Deferred, None);
        for index in from..self.run.shape.count.into() {
            let lane = self.run.first_lane + index;
            if self.reported[0] >> lane & 1 == 1 {
                continue;
            }
            let opponent = match alike && self.record.thread + index as u16 != earlier.thread {
                true => *common.get_or_insert_with(|| self.opponent(earlier, index)),
                false => self.opponent(earlier, index),
            };
            let Some((other, same_value)) = opponent else { continue };
            let (lanes, opponent) = &mut races[usize::from(same_value)];
            if self.reported[usize::from(same_value)] >> lane & 1 == 0 {
                *opponent = if *lanes == 0 { other } else { *opponent };
                *lanes |= 1 << lane;
            }
        }
        for (kind, (lanes, other)) in races.into_iter().enumerate().filter(|(_, race)| race.0 != 0)
        {
            self.reported[kind] |= lanes;
            self.report(lanes, earlier, other, kind == 1);
        }
    }

    /// A thread of `earlier` that the run's `index`-th lane races with, and whether the two write
    /// the same value.
    fn opponent(&mut self, earlier: &Record, index: u32) -> Option<(u32, bool)> {
        let (thread, lane) = (u32::from(self.record.thread) + index, self.run.first_lane + index);
        let span = self.run.shape.span(index);
        let address = self.access.addresses[lane as usize];
        if earlier.strength != Strength::Plain && self.order.owns_flag(thread, address, self.graph)
        {
            return None;
        }
        let first = u32::from(earlier.thread);
        let mut others = earlier.shape.touching(span.clone()).map(|other| first + other);
        let other =
            others.find(|&other| !self.order.precedes(earlier, other, thread, self.graph))?;
        let theirs = earlier.shape.span(other - first);
        let both = theirs.start.max(span.start) - span.start..theirs.end.min(span.end) - span.start;
        let both_write = [earlier.action, self.record.action] == [Action::Write; 2];
        Some((other, both_write && self.writes_same(lane as usize, both, earlier, other)))
    }

    /// Whether `lane` writes, in these of its bytes, what thread `other` wrote.
    fn writes_same(
        &self,
        lane: usize,
        mut bytes: Range<u32>,
        earlier: &Record,
        other: u32,
    ) -> bool {
        let Access { at, values, addresses, contents, width, .. } = self.access;
        let element = width / values.len() as u32;
        let stored = |lane: usize, byte: u32| {
            (values[(byte / element) as usize][lane] >> (byte % element * 8)) as u8
        };
        // A lane of this very instruction has not reached memory yet.
        let here = (earlier.block, earlier.site, other / WARP_SIZE)
            == (self.record.block, self.record.site, at.warp);
        let twin = ones(at.lanes & u32::from(here) << (other % WARP_SIZE))
            .map(|twin| twin as usize)
            .find(|&twin| addresses[twin] == addresses[lane]);
        bytes.all(|byte| {
            let present = || contents.load(self.access.position(lane) + u64::from(byte), 1) as u8;
            stored(lane, byte) == twin.map_or_else(present, |twin| stored(twin, byte))
        })
    }

    fn report(&mut self, lanes: u32, earlier: &Record, other: u32, same_value: bool) {
        let (access, code, warp) = (self.access, self.reporter.code, self.access.at.warp);
        let cause = Cause::Race { place: place(access.region), other: earlier.site, same_value };
        let same_warp = (earlier.block, other / WARP_SIZE) == (self.record.block, warp);
        self.reporter.report(Culprits { site: self.record.site, warp, lanes }, cause, |lane| {
            Fault::DataRace(Race {
                touch: faults::touch(access, lane),
                other: code.party(earlier.block.into(), other, earlier.site),
                other_action: earlier.action,
                same_value,
                same_warp,
                has_flags: code.has_flags && access.region.space == Space::Global,
            })
        });
    }
}
