//! From faults per instruction to faults per mistake. Unrolling copies an instruction, `+=` is a read
//! and a write, and one missing guard overruns every buffer on its line: each is one thing to fix.

use super::tally::Cause;
use crate::finding::{Action, Fault, Finding, Hazard, Race, Source};
use crate::memory::RegionId;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::hash_map::Entry;
use std::hash::Hash;

type Line = (String, u32);

fn line(source: &Source) -> Line {
    (source.file.clone(), source.line)
}

pub(super) fn findings(mut entries: Vec<(Cause, Finding)>) -> Vec<Finding> {
    drop_reads_that_came_too_early(&mut entries);
    drop_races_with_copies_in_flight(&mut entries);
    let entries = merge_by(
        entries,
        |(cause, finding)| identity(*cause, finding),
        |a, b| {
            merge_copies(&mut a.1, b.1);
        },
    );
    let findings = entries.into_iter().map(|(_, finding)| finding).enumerate().collect();
    let overrun = |(index, finding): &(usize, Finding)| match finding.fault {
        Fault::OutOfBounds { .. } => {
            Ok((line(&finding.source), finding.block, finding.thread, finding.count))
        }
        _ => Err(*index),
    };
    let findings = merge_by(findings, overrun, |a, b| merge_overruns(&mut a.1, b.1));
    let mut findings: Vec<Finding> = findings.into_iter().map(|(_, finding)| finding).collect();
    findings.sort_by_key(Finding::severity);
    findings
}

/// Folds each item into the first that has its key.
fn merge_by<T, K: Hash + Eq>(
    items: Vec<T>,
    key: impl Fn(&T) -> K,
    merge: impl Fn(&mut T, T),
) -> Vec<T> {
    let (mut merged, mut places) = (Vec::new(), FxHashMap::default());
    for item in items {
        match places.entry(key(&item)) {
            Entry::Occupied(place) => merge(&mut merged[*place.get()], item),
            Entry::Vacant(place) => {
                place.insert(merged.len());
                merged.push(item);
            }
        }
    }
    merged
}

/// With a barrier missing, a read of shared memory can come before the write that it was meant to
/// see. The mistake is the race.
fn drop_reads_that_came_too_early(entries: &mut Vec<(Cause, Finding)>) {
    let early_read = |(cause, finding): &(Cause, Finding)| match (cause, &finding.fault) {
        (Cause::Race { place: place @ RegionId::Shared(_), .. }, Fault::DataRace(race))
            if race.other_action != Action::Write =>
        {
            Some((*place, line(&race.other.source)))
        }
        _ => None,
    };
    let early: FxHashSet<_> = entries.iter().filter_map(early_read).collect();
    entries.retain(|(cause, finding)| match cause {
        Cause::Uninitialized(Some(place)) => !early.contains(&(*place, line(&finding.source))),
        _ => true,
    });
}

/// An access that comes before its copy's wait also races with the copy, or with the wait. The
/// mistake is the order of the access and the wait.
fn drop_races_with_copies_in_flight(entries: &mut Vec<(Cause, Finding)>) {
    let early_access = |(cause, finding): &(Cause, Finding)| match cause {
        Cause::InFlight(place) => Some((*place, line(&finding.source))),
        _ => None,
    };
    let early: FxHashSet<_> = entries.iter().filter_map(early_access).collect();
    entries.retain(|(cause, finding)| match (cause, &finding.fault) {
        (Cause::Race { place, .. }, Fault::DataRace(race)) => {
            ![&finding.source, &race.other.source]
                .iter()
                .any(|at| early.contains(&(*place, line(at))))
        }
        _ => true,
    });
}

/// The cause in terms of source lines, with two-sided faults the same from either side.
fn identity(cause: Cause, finding: &Finding) -> (Cause, Option<Action>, [Option<Line>; 2]) {
    let cause = match cause {
        Cause::Race { place, hazard: Hazard::SameValue, .. } => {
            Cause::Race { place, other: 0, hazard: Hazard::Unordered }
        }
        Cause::Race { place, hazard, .. } => Cause::Race { place, other: 0, hazard },
        Cause::SplitBarrier { .. } => Cause::SplitBarrier { other: 0 },
        cause => cause,
    };
    let (action, other) = match &finding.fault {
        Fault::OutOfBounds { touch, .. } => (Some(touch.action), None),
        Fault::DataRace(Race { other, .. }) | Fault::SplitBarrier { other } => {
            (None, Some(line(&other.source)))
        }
        _ => (None, None),
    };
    let mut lines = [Some(line(&finding.source)), other];
    lines.sort();
    (cause, action, lines)
}

fn merge_copies(first: &mut Finding, mut copy: Finding) {
    // Of a race's examples, two writers tell most: an update is lost, which no barrier would mend.
    let rank = |finding: &Finding| match &finding.fault {
        Fault::DataRace(race) => {
            race.touch.action != Action::Read && race.other_action != Action::Read
        }
        _ => false,
    };
    let error = first.is_error() || copy.is_error();
    if (rank(&copy), copy.is_error()) > (rank(first), first.is_error()) {
        std::mem::swap(first, &mut copy);
    }
    if let Fault::DataRace(race @ Race { same_value: true, .. }) = &mut first.fault
        && error
    {
        (race.same_value, race.hazard) = (false, Hazard::Unordered);
    }
    first.absorb(copy.count, copy.last);
}

/// A write leads, since it does the damage.
fn merge_overruns(first: &mut Finding, other: Finding) {
    if let (Fault::OutOfBounds { touch, also }, Fault::OutOfBounds { touch: mut other, .. }) =
        (&mut first.fault, other.fault)
    {
        if touch.action == Action::Read && other.action != Action::Read {
            std::mem::swap(touch, &mut other);
        }
        also.push(other);
    }
}
