//! Which bytes of a memory hold a defined value.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The bytes that one word of the bitmap stands for.
const WORD: u64 = u64::BITS as u64;
/// Past this length, asking about each lane is quicker than scanning the range that they span.
const LONGEST_SCAN: u64 = 2048;

/// A set of bytes that many host threads can add to. Most buffers are written from the start to the
/// end by the host, and never need the bitmap.
#[derive(Debug, Default)]
pub struct Written {
    size: u64,
    /// Every byte below this is in the set, whatever its bit says.
    prefix: AtomicU64,
    bits: OnceLock<Box<[AtomicU64]>>,
}

impl Written {
    pub fn none_of(size: u64) -> Self {
        Self { size, ..Self::default() }
    }

    /// True only if all these bytes are in the set. False promises nothing.
    #[inline(always)]
    pub fn surely_has(&self, bytes: Range<u64>) -> bool {
        bytes.end <= self.prefix.load(Relaxed) || self.has_bits_of(bytes)
    }

    fn has_bits_of(&self, bytes: Range<u64>) -> bool {
        let Some(bits) = self.bits.get() else { return false };
        bytes.end - bytes.start <= LONGEST_SCAN
            && by_word(bytes).all(|(word, mask)| mask & !bits[word].load(Relaxed) == 0)
    }

    /// A bit for each byte of an aligned access that is not in the set.
    #[inline]
    pub fn missing(&self, offset: u64, width: u32) -> u64 {
        !self.word((offset / WORD) as usize) >> (offset % WORD) & low_bits(width.into())
    }

    #[inline]
    pub fn add(&self, bytes: Range<u64>) {
        if bytes.end <= self.prefix.load(Relaxed) {
            return;
        }
        let bits = self.bitmap();
        for (word, mask) in by_word(bytes) {
            if mask == u64::MAX {
                bits[word].store(mask, Relaxed);
            } else if mask & !bits[word].load(Relaxed) != 0 {
                bits[word].fetch_or(mask, Relaxed);
            }
        }
    }

    /// Like [`Self::add`], for a write that will not be undone.
    pub fn add_for_good(&self, bytes: Range<u64>) {
        if bytes.start > self.prefix.load(Relaxed) {
            self.add(bytes);
        } else if bytes.end > self.prefix.load(Relaxed) {
            self.prefix.store(bytes.end, Relaxed);
        }
    }

    /// No other host thread may be using the set.
    pub fn remove(&self, bytes: Range<u64>) {
        let prefix = self.prefix.load(Relaxed);
        if bytes.start < prefix {
            self.prefix.store(bytes.start, Relaxed);
            self.add(bytes.start..prefix);
        }
        for (word, mask) in by_word(bytes) {
            self.bitmap()[word].fetch_and(!mask, Relaxed);
        }
    }

    pub fn clear(&mut self) {
        *self.prefix.get_mut() = 0;
        self.bits.get_mut().into_iter().flatten().for_each(|word| *word.get_mut() = 0);
    }

    /// Lengthens the prefix over what has been added, for good.
    pub fn settle(&self) {
        let rest = self.prefix.load(Relaxed)..self.size;
        self.prefix.store(self.first(rest, false).unwrap_or(self.size), Relaxed);
    }

    /// The longest stretches of `bytes` that are not in the set.
    pub fn gaps(&self, bytes: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let (mut from, end) = (bytes.start.max(self.prefix.load(Relaxed)), bytes.end);
        std::iter::from_fn(move || {
            let start = self.first(from..end, false)?;
            from = self.first(start..end, true).unwrap_or(end);
            Some(start..from)
        })
    }

    /// The first of `bytes` that is in the set, or that is not.
    fn first(&self, bytes: Range<u64>, present: bool) -> Option<u64> {
        by_word(bytes).find_map(|(word, mask)| {
            let found = mask & if present { self.word(word) } else { !self.word(word) };
            (found != 0).then(|| word as u64 * WORD + u64::from(found.trailing_zeros()))
        })
    }

    /// The bitmap of a page. Empty if adding to the set cannot change it.
    pub fn save(&self, page: Range<u64>) -> Box<[u64]> {
        let page = page.start..page.end.min(self.size);
        match page.end <= self.prefix.load(Relaxed) {
            true => Box::default(),
            false => by_word(page).map(|(word, _)| self.word(word)).collect(),
        }
    }

    pub fn restore(&self, page: Range<u64>, saved: &[u64]) {
        for ((word, _), &saved) in by_word(page).zip(saved) {
            self.bitmap()[word].store(saved, Relaxed);
        }
    }

    #[inline]
    fn word(&self, word: usize) -> u64 {
        let in_prefix = low_bits(self.prefix.load(Relaxed).saturating_sub(word as u64 * WORD));
        in_prefix | self.bits.get().map_or(0, |bits| bits[word].load(Relaxed))
    }

    #[inline]
    fn bitmap(&self) -> &[AtomicU64] {
        self.bits.get_or_init(|| bytemuck::zeroed_slice_box(self.size.div_ceil(WORD) as usize))
    }
}

#[inline]
fn low_bits(count: u64) -> u64 {
    if count >= WORD { u64::MAX } else { (1 << count) - 1 }
}

/// Each word of the bitmap that `bytes` reach into, with their bits in it.
#[inline]
fn by_word(Range { start, end }: Range<u64>) -> impl Iterator<Item = (usize, u64)> {
    (start / WORD..end.div_ceil(WORD)).map(move |word| {
        let below = |byte: u64| low_bits(byte.saturating_sub(word * WORD));
        (word as usize, below(end) & !below(start))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_set_agrees_with_a_flag_for_each_byte() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (set, mut flags) = (Written::none_of(300), [false; 300]);
        for _ in 0..2000 {
            let start = rng.usize(..300) * rng.usize(..3).min(1);
            let end = rng.usize(start..=300.min(start + 150));
            let (bytes, choice) = (start as u64..end as u64, rng.u8(..4));
            match choice {
                0 => set.add(bytes.clone()),
                1 => set.add_for_good(bytes.clone()),
                _ => set.remove(bytes.clone()),
            }
            flags[start..end].fill(choice < 2);
            if rng.bool() {
                set.settle();
            }
            let missing: Vec<u64> = (0..300).filter(|&byte| !flags[byte as usize]).collect();
            assert_eq!(set.gaps(0..300).flatten().collect::<Vec<_>>(), missing);
            assert!((0..300).all(|byte| (set.missing(byte, 1) == 0) == flags[byte as usize]));
            assert!(!set.surely_has(bytes) || choice < 2 || start == end);
        }
    }
}
