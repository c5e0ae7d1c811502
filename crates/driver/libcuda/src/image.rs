//! PTX on its way to the server, from memory or from a file, and the logs that a caller may ask for.

use crate::entry::Entry;
use crate::pointer::{Host, Text, null};
use crate::protocol::{Answer, Bytes, Handle, Refusal, Request::LoadModule, code};
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::slice;

/// The JIT options that name a log's buffer. The next number names its size.
const INFO_LOG: u32 = 3;
const ERROR_LOG: u32 = 5;

/// How a fatbin begins, and how the struct begins that nvcc wraps a pointer to one in.
const FATBIN: &[u8] = b"\x50\xed\x55\xba";
const WRAPPER: &[u8] = b"\xb1\x43\x62\x46";
const FATBIN_HEADER: u64 = 16;
const MOST_FATBIN_BYTES: u64 = 1 << 30;

#[derive(Clone)]
pub struct Image {
    pub bytes: Vec<u8>,
    /// Empty if it came from memory.
    pub path: String,
}

impl Image {
    /// A cubin has a NUL within its first bytes, and those are enough for the server to refuse it.
    pub fn at(text: Text) -> Answer<Self> {
        let second_word = |memory: Host| {
            Ok::<_, Refusal>(memory.at(8).read(8)?.try_into().map_or(0, u64::from_le_bytes))
        };
        let fatbin = |memory: Host| match second_word(memory)? {
            size @ ..=MOST_FATBIN_BYTES => memory.read(size + FATBIN_HEADER),
            _ => Err(Refusal::new(
                code::INVALID_IMAGE,
                "the fatbin is damaged, or larger than 1 GiB",
            )),
        };
        let bytes = match text.bytes()? {
            start if start.starts_with(FATBIN) => fatbin(text.as_memory())?,
            start if start.starts_with(WRAPPER) => {
                fatbin(Host(second_word(text.as_memory())? as *mut u8))?
            }
            whole => whole,
        };
        Ok(Self { bytes, path: String::new() })
    }

    pub fn read(path: Text) -> Answer<Self> {
        let missing = |error| match path.string() {
            Ok(path) => Refusal::new(code::FILE_NOT_FOUND, format!("cannot read {path}: {error}")),
            Err(refusal) => refusal,
        };
        let path = std::fs::canonicalize(OsString::from_vec(path.bytes()?)).map_err(missing)?;
        let bytes = std::fs::read(&path).map_err(missing)?;
        Ok(Self { bytes, path: path.to_string_lossy().into_owned() })
    }

    pub fn load_module(self, call: &Entry) -> Answer<Handle> {
        call.value(LoadModule { image: Bytes(self.bytes), path: self.path, library: false })
    }

    pub fn load_library(self, call: &Entry) -> Answer<Handle> {
        call.value(LoadModule { image: Bytes(self.bytes), path: self.path, library: true })
    }
}

/// The caller's JIT options, of which only the logs mean anything here.
#[derive(Clone, Copy)]
pub struct Options {
    pub count: u32,
    pub keys: *const u32,
    pub values: *mut usize,
}

impl Options {
    /// Runs `compile`, and writes why it failed to the error log.
    pub fn logging(self, compile: impl FnOnce() -> Answer<()>) -> Answer<()> {
        if self.count == 0 {
            return compile();
        }
        if self.keys.is_null() || self.values.is_null() {
            return Err(null());
        }
        let count = self.count as usize;
        // SAFETY: the caller gives `count` options, and a value for each.
        let (keys, values) = unsafe {
            (slice::from_raw_parts(self.keys, count), slice::from_raw_parts_mut(self.values, count))
        };
        let result = compile();
        write_log(keys, values, INFO_LOG, "");
        write_log(
            keys,
            values,
            ERROR_LOG,
            result.as_ref().err().map_or("", |refusal| &refusal.why),
        );
        result
    }
}

fn write_log(keys: &[u32], values: &mut [usize], log: u32, text: &str) {
    let find = |wanted| keys.iter().position(|&key| key == wanted);
    if let (Some(buffer), Some(size)) = (find(log), find(log + 1)) {
        let capacity = values[size] as u32 as usize;
        values[size] =
            Host(values[buffer] as *mut u8).write_text(text.as_bytes(), capacity).unwrap_or(0);
    }
}
