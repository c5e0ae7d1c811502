//! What the buffers held before a launch, copied page by page as the launch first writes to each.

use super::{PerBuffer, Table, Words};
use std::ops::Range;
use std::sync::OnceLock;

const PAGE_BYTES: u64 = 64 << 10;

struct Page {
    /// Empty for zeros, which most output buffers start as.
    words: Box<[u32]>,
    written: Box<[u64]>,
}

#[derive(Default)]
pub struct Snapshot {
    buffers: PerBuffer<Box<[OnceLock<Page>]>>,
}

impl Snapshot {
    /// Call before writing these bytes. It returns once their pages are saved, whoever saves them.
    #[inline]
    pub fn preserve(&self, buffer: u32, words: &Words, bytes: Range<u64>) {
        let pages = self.buffers.get_or_init(buffer, || {
            (0..words.bytes().div_ceil(PAGE_BYTES)).map(|_| OnceLock::new()).collect()
        });
        for page in bytes.start / PAGE_BYTES..bytes.end.div_ceil(PAGE_BYTES) {
            pages[page as usize].get_or_init(|| Page::of(words, page_range(words, page)));
        }
    }

    /// Whether saving all of a range could copy much more than scattered writes in it will change.
    pub fn is_wide(bytes: &Range<u64>) -> bool {
        bytes.end - bytes.start > PAGE_BYTES
    }

    pub fn restore(self, buffers: &Table) {
        for (buffer, pages) in self.buffers.iter() {
            let Some(words) = &buffers.all()[buffer as usize].words else { continue };
            for (page, saved) in (0..).zip(pages) {
                let Some(saved) = saved.get() else { continue };
                let range = page_range(words, page);
                words.written.restore(range.clone(), &saved.written);
                words.assign(range, saved.words.iter().copied().chain(std::iter::repeat(0)));
            }
        }
    }
}

impl Page {
    fn of(words: &Words, range: Range<u64>) -> Self {
        let written = words.written.save(range.clone());
        match words.iter(range.clone()).all(|word| word == 0) {
            true => Self { words: Box::default(), written },
            false => Self { words: words.iter(range).collect(), written },
        }
    }
}

fn page_range(words: &Words, page: u64) -> Range<u64> {
    page * PAGE_BYTES..words.bytes().min((page + 1) * PAGE_BYTES)
}
