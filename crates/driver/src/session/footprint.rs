//! The bytes of global memory that a piece of work touched.

use crate::Action;
use crate::protocol::Address;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use warplab_sim::alu::lanes::lanes_of;
use warplab_sim::memory::{RegionId, Space};
use warplab_sim::observe::{
    Access, AccessKind, At, LaunchInfo, Observer, Order, Ordering, Origin, Scope, Site, Watcher,
};

#[derive(Default, PartialEq)]
pub struct Footprint {
    pub touches: Vec<Touch>,
    /// The kernel has fences, or accesses that release or acquire.
    pub is_fenced: bool,
}

/// What one instruction, or one end of a copy, did to one buffer.
#[derive(PartialEq)]
pub struct Touch {
    /// Its first address.
    pub buffer: Address,
    pub action: Action,
    pub reach: Reach,
    pub instruction: Option<Origin>,
    /// Offsets, in order and apart.
    pub ranges: Vec<Range<u64>>,
}

/// Who may access the same bytes meanwhile, if they do it in the same way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reach {
    Nobody,
    Device,
    Host,
}

impl Footprint {
    pub fn add(
        &mut self,
        buffer: Address,
        action: Action,
        offsets: impl Iterator<Item = Range<u64>>,
    ) {
        let mut ranges = Ranges::default();
        offsets.for_each(|range| ranges.add(range));
        let ranges = ranges.into_sorted();
        self.touches.push(Touch {
            buffer,
            action,
            reach: Reach::Nobody,
            instruction: None,
            ranges,
        });
    }
}

impl Touch {
    /// The first stretch that both have.
    pub fn overlap(&self, other: &Self) -> Option<Range<u64>> {
        if self.buffer != other.buffer {
            return None;
        }
        self.ranges.iter().find_map(|ours| {
            let at = other.ranges.partition_point(|theirs| theirs.end <= ours.start);
            let theirs = other.ranges.get(at).filter(|theirs| theirs.start < ours.end)?;
            Some(ours.start.max(theirs.start)..ours.end.min(theirs.end))
        })
    }
}

/// A set of offsets that grows in any order, and is tidied whenever it has doubled.
#[derive(Default)]
struct Ranges {
    list: Vec<Range<u64>>,
    tidy_length: usize,
}

impl Ranges {
    fn add(&mut self, range: Range<u64>) {
        match self.list.last_mut() {
            Some(last) if (last.start..=last.end).contains(&range.start) => {
                last.end = last.end.max(range.end)
            }
            _ => self.list.push(range),
        }
        if self.list.len() > 2 * self.tidy_length + 1024 {
            self.tidy();
        }
    }

    fn tidy(&mut self) {
        // This sort gains from the runs that are in order already.
        self.list.sort_by_key(|range| range.start);
        self.list.dedup_by(|next, kept| {
            let joins = next.start <= kept.end;
            if joins {
                kept.end = kept.end.max(next.end);
            }
            joins
        });
        self.tidy_length = self.list.len();
    }

    fn into_sorted(mut self) -> Vec<Range<u64>> {
        self.tidy();
        self.list
    }
}

#[derive(Default)]
struct Seen {
    touches: FxHashMap<(Action, Site, Address, Reach), Ranges>,
    is_fenced: bool,
}

/// Watches a launch for its footprint.
#[derive(Default)]
pub struct Recorder {
    info: Option<LaunchInfo>,
    seen: Mutex<Seen>,
}

impl Recorder {
    pub fn into_footprint(self) -> Footprint {
        let Seen { touches, is_fenced } =
            self.seen.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut touches: Vec<_> = touches.into_iter().collect();
        touches.sort_by_key(|touch| touch.0);
        let touch = |((action, site, buffer, reach), ranges): ((_, Site, _, _), Ranges)| {
            let instruction = self.info.as_ref().map(|info| info.sites[site as usize]);
            Touch { buffer, action, reach, instruction, ranges: ranges.into_sorted() }
        };
        Footprint { touches: touches.into_iter().map(touch).collect(), is_fenced }
    }
}

impl Watcher for Recorder {
    fn begin(&mut self, info: &LaunchInfo, _: Order) {
        *self = Self { info: Some(info.clone()), seen: Mutex::default() };
    }

    fn observer(&self) -> Box<dyn Observer + '_> {
        Box::new(Batch { recorder: self, seen: Seen::default() })
    }
}

struct Batch<'a> {
    recorder: &'a Recorder,
    seen: Seen,
}

impl Observer for Batch<'_> {
    fn access(&mut self, access: &Access) {
        let Access { at, region, ordering, scope, .. } = *access;
        if !matches!(region.id, RegionId::Buffer(_)) || region.space == Space::Shared {
            return;
        }
        let action = match access.kind {
            AccessKind::Load => Action::Read,
            AccessKind::Store => Action::Write,
            AccessKind::Atomic => Action::Atomic,
        };
        let reach = match (ordering, scope) {
            (Ordering::Volatile, _) => Reach::Host,
            (Ordering::Weak, _) if action != Action::Atomic => Reach::Nobody,
            (_, Scope::Block) => Reach::Nobody,
            (_, Scope::Gpu) => Reach::Device,
            (_, Scope::System) => Reach::Host,
        };
        self.seen.is_fenced |=
            matches!(ordering, Ordering::Acquire | Ordering::Release | Ordering::AcqRel);
        let ranges = self.seen.touches.entry((action, at.site, region.base, reach)).or_default();
        let width = u64::from(access.width);
        if access.consecutive {
            let start = access.position(at.lanes.trailing_zeros() as usize);
            ranges.add(start..start + width * u64::from(at.lanes.count_ones()));
        } else {
            let starts = lanes_of(at.lanes).map(|lane| access.position(lane));
            starts.for_each(|start| ranges.add(start..start + width));
        }
    }

    fn fence(&mut self, _: At, scope: Scope) {
        self.seen.is_fenced |= scope != Scope::Block;
    }

    fn finish(self: Box<Self>) {
        let mut all = self.recorder.seen.lock().unwrap_or_else(PoisonError::into_inner);
        all.is_fenced |= self.seen.is_fenced;
        for (key, ranges) in self.seen.touches {
            let known = all.touches.entry(key).or_default();
            ranges.into_sorted().into_iter().for_each(|range| known.add(range));
        }
    }
}
