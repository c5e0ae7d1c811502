//! Where to point in a loop that was stopped.

use super::{Decoded, End, Op, Segment};
use crate::observe::{Ordering, Site};

impl Decoded {
    /// The read of memory that steers the innermost loop around `segment`, if it has one. A loop's
    /// first instruction is often a copy that the compiler gave no line of its own.
    pub fn steering_read(&self, segment: u32) -> Option<Site> {
        // A loop's segments lie together, and its latch comes last and leads to the first.
        let closes = |it: &Segment| matches!(it.end, End::Latch) && it.next <= segment;
        let latch =
            (segment as usize..self.segments.len()).find(|&at| closes(&self.segments[at]))?;
        let Segment { next: head, first_site, .. } = self.segments[latch];
        let steering = &self.registers[self.sites[first_site as usize].function].steering;
        let steps = self.segments[head as usize..latch].iter().flat_map(|segment| &segment.ops);
        let reads = steps.filter_map(|step| {
            let Op::Memory(op) = &step.op else { return None };
            let mut steers = false;
            step.op.destinations(|reg| steers |= steering.contains(&reg));
            steers.then_some(op)
        });
        reads.min_by_key(|op| op.ordering == Ordering::Weak).map(|op| op.site)
    }
}
