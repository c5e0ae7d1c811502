//! Writes a memory-backed file on all cores.
//!
//! `write` takes the file's lock, so threads that call it take turns, and with no disk to wait for
//! that is most of a job's time. Through a mapping they copy at once. Allocating the pages is still
//! one thread's work, so it starts early and runs ahead of them.
#![allow(unsafe_code)]

use crate::draft::Draft;
use memmap2::{Advice, MmapRaw, UncheckedAdvice};
use rustix::fs::{FallocateFlags, fallocate, fstatfs};
use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

const TMPFS_MAGIC: i128 = 0x0102_1994;
/// Bytes allocated at a time. A smaller file gains nothing from all this.
const STEP: u64 = 4 << 20;

pub struct Pages {
    map: MmapRaw,
    allocator: Arc<Allocator>,
}

struct Allocator {
    file: File,
    /// The pages up to here exist.
    allocated: AtomicU64,
}

impl Pages {
    /// `None` where plain writes are to do the work, and to report whatever is wrong.
    pub fn of(draft: &Draft, len: u64) -> Option<Self> {
        // No other program can open a nameless file by accident, and cut it short under the mapping.
        let Draft::Nameless { file, .. } = draft else { return None };
        let system = fstatfs(file).ok()?;
        let free = i128::from(system.f_bavail) * i128::from(system.f_bsize);
        if i128::from(system.f_type) != TMPFS_MAGIC || len < STEP || i128::from(len) > free {
            return None;
        }
        file.set_len(len).ok()?;
        let map = MmapRaw::map_raw(file).ok()?;
        let file = file.try_clone().ok()?;
        let allocator = Arc::new(Allocator { file, allocated: 0.into() });
        // It ends with the last page, with a failure that a writer will meet too, or with `self`.
        let ahead = Arc::downgrade(&allocator);
        let run_ahead = move || {
            for at in (0..len).step_by(STEP as usize) {
                let (ahead, end) = (ahead.upgrade()?, len.min(at + STEP));
                ahead.allocate(at..end).ok()?;
                ahead.allocated.store(end, Ordering::Release);
            }
            Some(())
        };
        thread::Builder::new().spawn(run_ahead).ok()?;
        Some(Self { map, allocator })
    }

    /// # Safety
    ///
    /// No other call may be writing any of these bytes.
    pub unsafe fn write(&self, at: u64, bytes: &[u8]) -> io::Result<()> {
        let (start, len) = (at as usize, bytes.len());
        assert!(start + len <= self.map.len());
        // A full file system is an error here, where in the copy it would be a signal.
        self.allocator.allocate(at..at + len as u64)?;
        // One call in place of a fault for each page. Before Linux 5.14, the faults do it.
        let _ = self.map.advise_range(Advice::PopulateWrite, start, len);
        // SAFETY: the bytes are inside the mapping and ours alone, and nothing refers to them.
        unsafe { self.map.as_mut_ptr().add(start).copy_from_nonoverlapping(bytes.as_ptr(), len) };
        // SAFETY: the mapping is shared, so this unmaps the pages and the file keeps what they hold.
        // Left to the end, that would be one core's work.
        let _ = unsafe { self.map.unchecked_advise_range(UncheckedAdvice::DontNeed, start, len) };
        Ok(())
    }
}

impl Allocator {
    fn allocate(&self, bytes: Range<u64>) -> io::Result<()> {
        if bytes.end <= self.allocated.load(Ordering::Acquire) {
            return Ok(());
        }
        let (flags, len) = (FallocateFlags::empty(), bytes.end - bytes.start);
        Ok(rustix::io::retry_on_intr(|| fallocate(&self.file, flags, bytes.start, len))?)
    }
}
