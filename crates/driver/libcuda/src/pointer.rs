//! The caller's pointers. Only C makes these types, so each is null or valid for its use.

use crate::protocol::{Answer, Refusal};
use std::ffi::{CStr, c_char, c_int};

/// Unused addresses after each mapping, so that an overrun is not taken for an access to the next.
const GAP: usize = 64 << 10;

unsafe extern "C" {
    fn mmap(at: usize, bytes: usize, access: c_int, flags: c_int, file: c_int, offset: i64)
    -> Host;
    fn munmap(memory: Host, bytes: usize) -> c_int;
}

pub fn null() -> Refusal {
    Refusal::invalid("a pointer is null")
}

/// Where a result goes.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    /// Looks at the pointer before `make` runs, so that nothing is made and then lost.
    pub fn set(self, make: impl FnOnce() -> Answer<T>) -> Answer<()> {
        if self.0.is_null() {
            return Err(null());
        }
        make().map(|value| self.offer(value))
    }

    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub fn at(self, index: usize) -> Self {
        Self(if self.0.is_null() { self.0 } else { self.0.wrapping_add(index) })
    }

    /// For a place that also holds an argument.
    pub fn get(self) -> Answer<T> {
        In(self.0).get()
    }

    /// For a result that the caller may decline with null.
    pub fn offer(self, value: T) {
        if !self.0.is_null() {
            // SAFETY: see the module.
            unsafe { self.0.write_unaligned(value) };
        }
    }
}

/// A value that the caller passes by address.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct In<T>(*const T);

impl<T> In<T> {
    pub fn at(self, index: usize) -> Self {
        Self(if self.0.is_null() { self.0 } else { self.0.wrapping_add(index) })
    }

    pub fn list(self, count: usize) -> Answer<Vec<T>>
    where
        T: Copy,
    {
        (0..count).map(|index| self.at(index).get()).collect()
    }

    pub fn get(self) -> Answer<T> {
        // SAFETY: see the module.
        (!self.0.is_null()).then(|| unsafe { self.0.read_unaligned() }).ok_or_else(null)
    }
}

/// A string that ends in NUL.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text(*const c_char);

impl Text {
    pub fn as_memory(self) -> Host {
        Host(self.0 as *mut u8)
    }

    pub fn bytes(self) -> Answer<Vec<u8>> {
        // SAFETY: see the module.
        let read = || unsafe { CStr::from_ptr(self.0) }.to_bytes().to_vec();
        (!self.0.is_null()).then(read).ok_or_else(null)
    }

    pub fn string(self) -> Answer<String> {
        Ok(String::from_utf8_lossy(&self.bytes()?).into_owned())
    }
}

/// Bytes of the program's memory, whose count is another argument.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Host(pub *mut u8);

impl Host {
    /// New pages of zeros, or `None` if the system has none.
    pub fn map(bytes: u64) -> Option<Self> {
        const READ_WRITE: c_int = 0x1 | 0x2;
        const PRIVATE_ANONYMOUS: c_int = 0x2 | 0x20;
        let bytes = (bytes as usize).checked_add(GAP)?;
        // SAFETY: the system chooses the place, so no memory that is in use changes.
        let memory = unsafe { mmap(0, bytes, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0) };
        (memory.0 as isize != -1).then_some(memory)
    }

    /// # Safety
    /// It came from [`Self::map`] with this size, and is not used again.
    pub unsafe fn unmap(self, bytes: u64) {
        // SAFETY: the caller says so.
        unsafe { munmap(self, bytes as usize + GAP) };
    }

    pub fn at(self, offset: u64) -> Self {
        Self(if self.0.is_null() { self.0 } else { self.0.wrapping_add(offset as usize) })
    }

    pub fn read(self, count: u64) -> Answer<Vec<u8>> {
        // SAFETY: see the module.
        let read = || unsafe { std::slice::from_raw_parts(self.0, count as usize) }.to_vec();
        (!self.0.is_null()).then(read).ok_or_else(null)
    }

    pub fn write(self, bytes: &[u8]) -> Answer<()> {
        // SAFETY: see the module. `bytes` is our own memory, so the two do not overlap.
        let write = || unsafe { self.0.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        (!self.0.is_null()).then(write).ok_or_else(null)
    }

    /// Writes as much of `text` as fits with a NUL, and gives its length.
    pub fn write_text(self, text: &[u8], capacity: usize) -> Answer<usize> {
        let room = capacity.checked_sub(1).ok_or(Refusal::invalid("the buffer has no room"))?;
        let text = &text[..text.len().min(room)];
        self.write(&[text, b"\0"].concat()).map(|()| text.len())
    }
}
