//! The work that the host has not waited for, against which new work is checked for races.

use super::Session;
use super::footprint::{Footprint, Reach, Touch};
use super::order::{Clock, Lane, Stamp};
use super::work::Issued;
use crate::{Action, Operation, Party, StreamRace};
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use warplab_sim::finding::Source;

/// For each lane. A GPU's queue is shorter, so older work would be done by now.
const MOST_RECORDS: usize = 4096;
/// How far back to look for the same work in a loop's last pass.
const LOOP_LENGTH: usize = 16;

struct Record {
    stamp: Stamp,
    operation: Operation,
    footprint: Footprint,
}

#[derive(Default)]
pub struct History(BTreeMap<Lane, VecDeque<Record>>);

impl History {
    pub fn forget(&mut self, settled: &Clock) {
        self.0.retain(|_, records| {
            records.drain(..records.partition_point(|record| settled.covers(record.stamp)));
            !records.is_empty()
        });
    }

    fn unordered_with(&self, after: &Clock) -> impl Iterator<Item = &Record> {
        let lanes = self.0.values();
        lanes.flat_map(|lane| lane.iter().rev().take_while(|record| !after.covers(record.stamp)))
    }

    fn add(&mut self, record: Record) {
        let records = self.0.entry(record.stamp.lane).or_default();
        // Whatever races with the earlier of two such twins also races with the later.
        let mut recent = records.len().saturating_sub(LOOP_LENGTH)..records.len();
        let twin = recent.rfind(|&index| records[index].footprint == record.footprint);
        if let Some(index) = twin.or((records.len() == MOST_RECORDS).then_some(0)) {
            records.remove(index);
        }
        records.push_back(record);
    }
}

impl Session {
    pub(super) fn check_races(
        &mut self,
        issued: &Issued,
        operation: Operation,
        footprint: Footprint,
    ) {
        let new = Record { stamp: issued.stamp, operation, footprint };
        for old in self.history.unordered_with(&issued.after) {
            let [first, second] =
                if old.stamp.number < new.stamp.number { [old, &new] } else { [&new, old] };
            if let Some((touches, bytes)) = conflict(&first.footprint, &second.footprint) {
                let sides = [party(first, touches[0]), party(second, touches[1])];
                let allocation = self.buffer_name(touches[0].buffer);
                let mut launches = sides.iter().rev().flat_map(|side| &side.operation.launch);
                let name = launches.find_map(|launch| launch.name_for(&allocation));
                let buffer = name.unwrap_or(&allocation).into();
                let (first_byte, bytes) = (bytes.start, bytes.end - bytes.start);
                self.shared.ledger().raced(StreamRace {
                    buffer,
                    first_byte,
                    bytes,
                    sides,
                    count: 1,
                });
            }
        }
        self.history.add(new);
    }
}

fn conflict<'a>(
    first: &'a Footprint,
    second: &'a Footprint,
) -> Option<([&'a Touch; 2], Range<u64>)> {
    let pairs = || {
        let all = first.touches.iter().flat_map(|a| second.touches.iter().map(move |b| [a, b]));
        all.filter(|pair| pair.iter().any(|touch| touch.action != Action::Read))
    };
    let is_shared = |pair: &[&Touch; 2]| pair.iter().all(|touch| touch.reach != Reach::Nobody);
    let overlap = |[a, b]: [&'a Touch; 2]| Some(([a, b], a.overlap(b)?));
    let found = pairs().filter(|pair| !is_shared(pair)).find_map(overlap)?;
    // Two kernels with fences and a common flag or lock may be ordering their accesses themselves.
    let has_flag = || pairs().filter(is_shared).find_map(overlap).is_some();
    (!(first.is_fenced && second.is_fenced && has_flag())).then_some(found)
}

fn party(record: &Record, touch: &Touch) -> Party {
    let source =
        record.operation.launch.as_ref().zip(touch.instruction).and_then(|(launch, at)| {
            let module = &launch.program.module;
            let body = module.functions[at.function].body.as_ref()?;
            let mut source = Source::of(module, &body.instructions[at.instruction]);
            if source.in_ptx {
                source.file.clone_from(&launch.program.provenance.name);
            }
            Some(source)
        });
    Party { operation: record.operation.clone(), action: touch.action, source }
}
