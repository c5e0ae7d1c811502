//! Reads of shared memory that no write has come near since the last barrier.
//!
//! Most kernels write a tile, meet at a barrier, and then only read until the next one. Such reads
//! need a record only if a write does come, so they are listed as they are, which is far cheaper,
//! and the next barrier drops the list.

use super::shadow::{Record, Shadow};
use crate::alu::lanes::{LANES, Mask, Row};
use crate::analysis::loads::Load;
use crate::check::runs::{self, Lanes, Run};
use crate::memory::{RegionId, Span};
use crate::observe::Access;

/// The most host memory that the list takes before it is moved to the shadow.
const MOST_BYTES: usize = 4 << 20;

struct Read {
    /// For lane 0 of the warp, with no shape yet.
    record: Record,
    load: Load,
    lanes: Mask,
    width: u8,
    /// If the lanes are evenly spaced, lane 0's position and their stride.
    even: Option<(u32, u8)>,
}

pub(super) struct QuietReads {
    reads: Vec<Read>,
    /// The positions of the reads that are not evenly spaced.
    positions: Vec<[u32; LANES]>,
    /// These span all that is listed, and all that was written.
    read: Span,
    written: Span,
}

impl QuietReads {
    pub fn new() -> Self {
        Self { reads: Vec::new(), positions: Vec::new(), read: Span::EMPTY, written: Span::EMPTY }
    }

    pub fn clear(&mut self) {
        self.reads.clear();
        self.positions.clear();
        (self.read, self.written) = (Span::EMPTY, Span::EMPTY);
    }

    /// Lists a plain read, unless it must be compared with earlier writes.
    #[inline(always)]
    pub fn list(&mut self, access: &Access, record: Record, load: Load) -> bool {
        let full = size_of_val(&self.reads[..]) + size_of_val(&self.positions[..]) >= MOST_BYTES;
        if full || access.span.overlaps(self.written) {
            return false;
        }
        let (Span { start, end }, lanes, width) = (access.span, access.at.lanes, access.width);
        let even = if end - start == width.into() {
            Some((start as u32, 0))
        } else if access.consecutive {
            Some(((start as u32).wrapping_sub(lanes.trailing_zeros() * width), width as u8))
        } else {
            let (origin, mut positions) =
                (access.region.base.wrapping_sub(access.region.start), [0; LANES]);
            for (position, address) in positions.iter_mut().zip(access.addresses) {
                *position = address.wrapping_sub(origin) as u32;
            }
            self.positions.push(positions);
            None
        };
        self.reads.push(Read { record, load, lanes, width: width as u8, even });
        self.read = self.read.joined(access.span);
        true
    }

    /// Whether the list must reach the shadow before a write to `span` does.
    #[inline]
    pub fn is_disturbed_by_write(&mut self, span: Span) -> bool {
        self.written = self.written.joined(span);
        span.overlaps(self.read)
    }

    pub fn move_to(&mut self, shadow: &mut Shadow, runs: &mut Vec<Run>) {
        let mut listed = self.positions.drain(..);
        for Read { record, load, lanes, width, even } in self.reads.drain(..) {
            let positions: Row = match even {
                Some((first, stride)) => std::array::from_fn(|lane| {
                    first.wrapping_add(lane as u32 * u32::from(stride)).into()
                }),
                None => listed.next().unwrap_or_default().map(u64::from),
            };
            let consecutive = even.is_some_and(|(_, stride)| stride != 0);
            runs::split(
                Lanes { lanes, addresses: &positions, origin: 0, width, consecutive },
                load,
                runs,
            );
            for run in &*runs {
                shadow.access(RegionId::Shared(0), run, record.of_run(run), |_| {});
            }
        }
        self.read = Span::EMPTY;
    }
}
