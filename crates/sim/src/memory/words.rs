//! Bytes that many host threads may read and write at once.

use super::written::Written;
use crate::alu::lanes::{LANES, Row};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The host's longer copies go to all cores in such pieces, since first touching a page is dear.
const PIECE_WORDS: usize = 1 << 16;

/// Little-endian memory. Relaxed atomics cost what plain accesses do, and keep a racy kernel from
/// being a race in the simulator.
#[derive(Debug, Default)]
pub struct Words {
    cells: Box<[AtomicU32]>,
    pub(crate) written: Written,
}

impl Words {
    /// Zeroed memory that the host commits only as it is touched, or `None` if it refuses.
    pub(crate) fn zeroed(bytes: u64) -> Option<Self> {
        let words = usize::try_from(bytes.div_ceil(4)).ok()?;
        let cells = bytemuck::try_zeroed_slice_box(words).ok()?;
        Some(Self { cells, written: Written::none_of(bytes) })
    }

    /// Zeroed memory of a size that the device's limits keep small.
    pub(crate) fn small(bytes: u64) -> Self {
        let cells = bytemuck::zeroed_slice_box(bytes.div_ceil(4) as usize);
        Self { cells, written: Written::none_of(bytes) }
    }

    /// Makes it as new.
    pub(crate) fn clear(&mut self) {
        self.cells.iter_mut().for_each(|cell| *cell.get_mut() = 0);
        self.written.clear();
    }

    /// Counts every byte as written, so that no read is blamed for what nothing has watched.
    #[inline]
    pub(crate) fn assume_written(&self) {
        self.written.add_for_good(0..self.bytes());
    }

    /// The value of 1, 2, 4 or 8 bytes at an offset that is a multiple of `size`.
    #[inline]
    pub fn load(&self, offset: u64, size: u32) -> u64 {
        self.view().load(offset, size)
    }

    #[inline]
    pub(crate) fn view(&self) -> View<'_> {
        View(&self.cells)
    }

    /// The size, rounded up to whole words.
    pub(crate) fn bytes(&self) -> u64 {
        self.cells.len() as u64 * 4
    }

    /// The words of a range of bytes that starts and ends on a word.
    #[inline]
    pub(crate) fn iter(&self, bytes: Range<u64>) -> impl Iterator<Item = u32> {
        self.span(bytes).iter().map(|word| word.load(Relaxed))
    }

    /// The counterpart of [`Self::iter`].
    #[inline]
    pub(crate) fn assign(&self, bytes: Range<u64>, values: impl Iterator<Item = u32>) {
        self.span(bytes).iter().zip(values).for_each(|(word, value)| word.store(value, Relaxed));
    }

    pub(crate) fn read(&self, offset: u64, bytes: &mut [u8]) {
        let (head, whole) = split_at_words(offset, bytes.len());
        for at in (0..head).chain(head + whole..bytes.len()) {
            bytes[at] = self.load(offset + at as u64, 1) as u8;
        }
        let start = offset + head as u64;
        let (cells, chunks) =
            (self.span(start..start + whole as u64), bytes[head..].as_chunks_mut().0);
        let copy = |(cells, chunks): (&[AtomicU32], &mut [[u8; 4]])| {
            chunks
                .iter_mut()
                .zip(cells)
                .for_each(|(to, cell)| *to = cell.load(Relaxed).to_le_bytes());
        };
        match cells.len() > PIECE_WORDS {
            true => {
                cells.par_chunks(PIECE_WORDS).zip(chunks.par_chunks_mut(PIECE_WORDS)).for_each(copy)
            }
            false => copy((cells, chunks)),
        }
    }

    /// A write by the host.
    pub(crate) fn write(&self, offset: u64, bytes: &[u8]) {
        self.written.add_for_good(offset..offset + bytes.len() as u64);
        let (head, whole) = split_at_words(offset, bytes.len());
        for at in (0..head).chain(head + whole..bytes.len()) {
            self.view().store(offset + at as u64, 1, bytes[at].into());
        }
        let start = offset + head as u64;
        let (cells, chunks) = (self.span(start..start + whole as u64), bytes[head..].as_chunks().0);
        let copy = |(cells, chunks): (&[AtomicU32], &[[u8; 4]])| {
            cells
                .iter()
                .zip(chunks)
                .for_each(|(cell, &from)| cell.store(u32::from_le_bytes(from), Relaxed));
        };
        match cells.len() > PIECE_WORDS {
            true => {
                cells.par_chunks(PIECE_WORDS).zip(chunks.par_chunks(PIECE_WORDS)).for_each(copy)
            }
            false => copy((cells, chunks)),
        }
    }

    #[inline]
    fn span(&self, bytes: Range<u64>) -> &[AtomicU32] {
        &self.cells[(bytes.start / 4) as usize..(bytes.end / 4) as usize]
    }
}

/// [`Words`] by value: a loop over it need not fetch its address and length again after each access.
#[derive(Clone, Copy)]
pub(crate) struct View<'a>(&'a [AtomicU32]);

impl View<'_> {
    #[inline]
    pub fn load(self, offset: u64, size: u32) -> u64 {
        let word = |index: usize| u64::from(self.0[index].load(Relaxed));
        let index = (offset / 4) as usize;
        match size {
            4 => word(index),
            8 => word(index) | word(index + 1) << 32,
            _ => word(index) >> (offset % 4 * 8) & ((1 << (size * 8)) - 1),
        }
    }

    #[inline]
    pub fn store(self, offset: u64, size: u32, value: u64) {
        let index = (offset / 4) as usize;
        if size < 4 {
            // Another host thread may be writing the word's other bytes.
            let change = (self.load(offset, size) ^ value) & ((1 << (size * 8)) - 1);
            self.0[index].fetch_xor((change << (offset % 4 * 8)) as u32, Relaxed);
            return;
        }
        self.0[index].store(value as u32, Relaxed);
        if size == 8 {
            self.0[index + 1].store((value >> 32) as u32, Relaxed);
        }
    }

    /// For each lane, the word at its address less `origin`. Out of line, the compiler can tell that
    /// writing the row changes nothing else.
    #[inline(never)]
    pub fn gather(self, addresses: &Row, origin: u64, row: &mut Row) {
        for (value, address) in row.iter_mut().zip(addresses) {
            *value = self.load(address.wrapping_sub(origin), 4);
        }
    }

    /// Consecutive words, one for each lane.
    #[inline]
    pub fn load_line(self, offset: u64, row: &mut Row) {
        let line = &self.0[(offset / 4) as usize..][..LANES];
        (0..LANES).for_each(|lane| row[lane] = line[lane].load(Relaxed).into());
    }

    #[inline]
    pub fn store_line(self, offset: u64, row: &Row) {
        let line = &self.0[(offset / 4) as usize..][..LANES];
        (0..LANES).for_each(|lane| line[lane].store(row[lane] as u32, Relaxed));
    }
}

/// How many of `len` bytes at `offset` come before a word starts, and how many then fill words.
fn split_at_words(offset: u64, len: usize) -> (usize, usize) {
    let head = len.min((offset.wrapping_neg() % 4) as usize);
    (head, (len - head) / 4 * 4)
}
