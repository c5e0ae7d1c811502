//! Which bytes of a buffer a whole launch read and wrote.

use crate::alu::lanes::ones;
use crate::memory::Region;
use crate::observe::{Access, AccessKind};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Debug)]
pub struct Coverage {
    pub region: Region,
    /// The kernel was given its address.
    pub is_argument: bool,
    pub read: Bits,
    pub written: Bits,
}

impl Coverage {
    pub(super) fn new(region: Region) -> Self {
        let (read, written) = (Bits::new(region.size), Bits::new(region.size));
        Self { region, is_argument: false, read, written }
    }

    pub(super) fn note(&self, access: &Access) {
        let bits = if access.kind == AccessKind::Load { &self.read } else { &self.written };
        let (lanes, width) = (access.at.lanes, u64::from(access.width));
        let start = |lane: u32| access.position(lane as usize);
        if access.consecutive {
            bits.set(start(lanes.trailing_zeros())..start(lanes.ilog2()) + width);
        } else {
            ones(lanes).for_each(|lane| bits.set(start(lane)..start(lane) + width));
        }
    }
}

/// One bit for each byte of a buffer.
#[derive(Debug)]
pub struct Bits(Box<[AtomicU64]>);

impl Bits {
    fn new(bytes: u64) -> Self {
        Self(bytemuck::zeroed_slice_box(bytes.div_ceil(64) as usize))
    }

    /// How many of these bytes are marked. Those past the end are not.
    pub fn count(&self, bytes: Range<u64>) -> u64 {
        self.words(bytes)
            .map(|(word, mask)| u64::from((word.load(Relaxed) & mask).count_ones()))
            .sum()
    }

    pub fn any(&self) -> bool {
        self.0.iter().any(|word| word.load(Relaxed) != 0)
    }

    fn set(&self, bytes: Range<u64>) {
        for (word, mask) in self.words(bytes) {
            if word.load(Relaxed) & mask != mask {
                word.fetch_or(mask, Relaxed);
            }
        }
    }

    fn words(&self, bytes: Range<u64>) -> impl Iterator<Item = (&AtomicU64, u64)> {
        let end = bytes.end.div_ceil(64).min(self.0.len() as u64);
        (bytes.start / 64..end).map(move |word| {
            let below =
                |byte: u64| !u64::MAX.unbounded_shl(byte.saturating_sub(word * 64).min(64) as u32);
            (&self.0[word as usize], below(bytes.end) & !below(bytes.start))
        })
    }
}
