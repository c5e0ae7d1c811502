//! Decides, lane by lane, whether an access races with an earlier one that overlaps it.

use super::graph::Graph;
use super::order::BlockOrder;
use super::shadow::Record;
use super::strength::{Class, Strength};
use crate::alu::lanes::ones;
use crate::check::faults;
use crate::check::runs::Run;
use crate::check::tally::{Cause, Culprits, Reporter, place};
use crate::finding::{Action, Fault, Hazard, Race};
use crate::memory::{Sharing, Space};
use crate::observe::Access;
use std::ops::Range;
use warplab_grid::WARP_SIZE;
use warplab_ptx::Variable;

/// Compares one run of an access with each earlier record of its line.
pub(super) struct Comparison<'a, 'code> {
    access: &'a Access<'a>,
    run: &'a Run,
    record: Record,
    order: &'a BlockOrder,
    graph: &'a mut Graph,
    reporter: &'a mut Reporter<'code>,
    /// The lanes already reported for an error, and for a warning. Each counts once.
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
        self.reporter.work += crate::work::PER_LANE_COMPARED * u64::from(self.run.shape.count);
        if self.is_scratch_of_groups(earlier) {
            return;
        }
        // For errors and for warnings: the racing lanes, and the first one's opponent and hazard.
        let mut races = [(0, (0, Hazard::Unordered)); 2];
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
            let Some(other @ (_, hazard)) = opponent else { continue };
            let kind = usize::from(!hazard.is_error());
            let (lanes, opponent) = &mut races[kind];
            if self.reported[kind] >> lane & 1 == 0 {
                *opponent = if *lanes == 0 { other } else { *opponent };
                *lanes |= 1 << lane;
            }
        }
        for (kind, (lanes, (other, hazard))) in
            races.into_iter().enumerate().filter(|(_, race)| race.0 != 0)
        {
            self.reported[kind] |= lanes;
            self.report(lanes, earlier, other, hazard);
        }
    }

    /// A thread of `earlier` that the run's `index`-th lane races with, and how.
    fn opponent(&mut self, earlier: &Record, index: u32) -> Option<(u32, Hazard)> {
        let (thread, lane) = (u32::from(self.record.thread) + index, self.run.first_lane + index);
        let span = self.run.shape.span(index);
        let address = self.access.addresses[lane as usize];
        let (hazard, first) = (self.hazard(earlier), u32::from(earlier.thread));
        let may_reset = hazard == Hazard::Unordered && earlier.strength != Strength::PLAIN;
        if may_reset && self.order.owns_flag(thread, address, self.graph) {
            return None;
        }
        let mut others = earlier.shape.touching(span.clone()).map(|other| first + other);
        let unordered = |&other: &u32| !self.order.precedes(earlier, other, thread, self.graph);
        let Some(other) = others.clone().find(unordered) else {
            // Only a plain read can be served from before the flag was seen.
            if (self.record.action, self.record.strength) != (Action::Read, Strength::PLAIN) {
                return None;
            }
            let other = others
                .find(|&other| self.order.lacks_acquire(earlier, other, thread, self.graph))?;
            return Some((other, Hazard::NoAcquire));
        };
        let theirs = earlier.shape.span(other - first);
        let both = theirs.start.max(span.start) - span.start..theirs.end.min(span.end) - span.start;
        let same_value = hazard == Hazard::Unordered
            && self.both_write(earlier)
            && self.writes_same(lane as usize, both, earlier, other);
        Some((other, if same_value { Hazard::SameValue } else { hazard }))
    }

    /// NVIDIA's cooperative groups trust their hardware in their own scratch space. From sm_80 on the
    /// driver reserves that; before, it is an array of the user's, and only the line table tells.
    fn is_scratch_of_groups(&self, earlier: &Record) -> bool {
        let (region, code) = (self.access.region, self.reporter.code);
        let theirs = |record: &Record| code.instruction(record.site).in_group_collective;
        region.space == Space::Shared
            && (*region.name == *Variable::RESERVED_SHARED
                || theirs(earlier) && theirs(&self.record))
    }

    /// What is wrong if nothing orders the two.
    fn hazard(&self, earlier: &Record) -> Hazard {
        let global = self.access.region.space == Space::Global;
        match (self.record.strength.class(), earlier.strength.class()) {
            (Class::Plain, _) | (_, Class::Plain) => Hazard::Unordered,
            (Class::Volatile, Class::Volatile) if !global || !self.both_write(earlier) => {
                Hazard::Unordered
            }
            _ if !self.record.strength.same_width(earlier.strength) => Hazard::MixedWidths,
            (Class::Volatile, Class::Volatile) => Hazard::VolatileUpdate,
            _ => Hazard::BlockScope,
        }
    }

    fn both_write(&self, earlier: &Record) -> bool {
        [earlier.action, self.record.action] == [Action::Write; 2]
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

    fn report(&mut self, lanes: u32, earlier: &Record, other: u32, hazard: Hazard) {
        let (access, code, warp) = (self.access, self.reporter.code, self.access.at.warp);
        let cause = Cause::Race { place: place(access.region), other: earlier.site, hazard };
        let same_warp = (earlier.block, other / WARP_SIZE) == (self.record.block, warp);
        self.reporter.report(Culprits { site: self.record.site, warp, lanes }, cause, |lane| {
            Fault::DataRace(Race {
                touch: faults::touch(code, access, lane),
                other: code.party(earlier.block.into(), other, earlier.site),
                other_action: earlier.action,
                same_value: hazard == Hazard::SameValue,
                hazard,
                same_warp,
                syncs_grid: code.syncs_grid,
                has_flags: code.has_flags && access.region.space == Space::Global,
            })
        });
    }
}
