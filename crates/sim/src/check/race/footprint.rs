//! Which bytes the blocks of a parallel run have read and written, in two bits per byte.

use super::shadow::Line;
use crate::check::runs::LINE_BYTES;
use crate::memory::{PerBuffer, Region, RegionId};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// A word has the read bits of 32 bytes in its low half and their write bits in its high half, so
/// that one atomic both leaves a mark and sees all earlier ones.
const WORDS_PER_LINE: usize = 4;

#[derive(Default)]
pub(super) struct Footprints {
    buffers: PerBuffer<Box<[AtomicU64]>>,
    collided: AtomicBool,
}

impl Footprints {
    /// Makes room for a buffer's marks.
    #[inline]
    pub fn prepare(&self, region: &Region) {
        let RegionId::Buffer(buffer) = region.id else { return };
        let words = region.size.div_ceil(LINE_BYTES) as usize * WORDS_PER_LINE;
        self.buffers.get_or_init(buffer, || bytemuck::zeroed_slice_box(words));
    }

    /// Whether one block wrote a byte that another touched.
    pub fn collided(&self) -> bool {
        self.collided.load(Relaxed)
    }

    /// Adds all that one block did to a line of a prepared buffer.
    pub fn add(&self, line: &Line) {
        let (RegionId::Buffer(buffer), index) = line.key else { return };
        let words = self.buffers.get_or_init(buffer, Box::default);
        let words = &words[index as usize * WORDS_PER_LINE..][..WORDS_PER_LINE];
        for (word, shift) in words.iter().zip([0, 32, 64, 96]) {
            let [read, written] = [line.read, line.written].map(|bytes| (bytes >> shift) as u32);
            let marks = u64::from(read) | u64::from(written) << 32;
            // Many blocks read the same input; only the first need take the cache line.
            let mut earlier = word.load(Relaxed);
            if marks & !earlier != 0 {
                earlier = word.fetch_or(marks, Relaxed);
            }
            if written & earlier as u32 != 0 || (read | written) & (earlier >> 32) as u32 != 0 {
                self.collided.store(true, Relaxed);
            }
        }
    }
}
