//! Fatbins: one kernel file compiled for several GPUs, as machine code or as PTX.
//!
//! NVIDIA publishes no layout. This one is read off what its `fatbinary` writes: a header of 16
//! bytes, and then entries, each a header and a payload.

use crate::protocol::{Answer, Refusal, code};
use std::io::Read;

pub const MAGIC: &[u8] = b"\x50\xed\x55\xba";
const PTX: u64 = 1;
const LZ4: u64 = 0x2000;
const ZSTD: u64 = 0x8000;
const MOST_BYTES: u64 = 256 << 20;

struct Entry<'a> {
    kind: u64,
    sm: u64,
    flags: u64,
    payload: &'a [u8],
    /// These two are of a compressed payload.
    packed_bytes: u64,
    unpacked_bytes: u64,
}

/// The PTX for the newest GPU that is no newer than `sm`.
pub fn ptx_in_fatbin(fatbin: &[u8], sm: u32) -> Answer<Vec<u8>> {
    let damaged = || Refusal::new(code::INVALID_IMAGE, "the fatbin is damaged or cut short");
    let entries = entries(fatbin).ok_or_else(damaged)?;
    let usable = entries.iter().filter(|entry| entry.kind == PTX && entry.sm <= sm.into());
    let best = usable.max_by_key(|entry| entry.sm).ok_or_else(|| {
        let why = format!(
            "the simulator runs PTX, and the fatbin has none for sm_{sm} or older. \
             Add it with nvcc's -gencode arch=compute_{sm},code=compute_{sm}"
        );
        Refusal::new(code::NO_BINARY_FOR_GPU, why)
    })?;
    if best.unpacked_bytes > MOST_BYTES {
        return Err(Refusal::new(code::INVALID_IMAGE, "the fatbin's PTX is over 256 MiB"));
    }
    best.unpack().ok_or_else(damaged)
}

fn entries(fatbin: &[u8]) -> Option<Vec<Entry<'_>>> {
    let mut rest = part(fatbin, number(fatbin, 6, 2)?, number(fatbin, 8, 8)?)?;
    let mut entries = Vec::new();
    while !rest.is_empty() {
        let header = part(rest, 0, number(rest, 4, 4)?)?;
        let payload = part(rest, header.len() as u64, number(header, 8, 8)?)?;
        entries.push(Entry {
            kind: number(header, 0, 2)?,
            packed_bytes: number(header, 16, 4)?,
            sm: number(header, 28, 4)?,
            flags: number(header, 40, 8)?,
            unpacked_bytes: number(header, 56, 8)?,
            payload,
        });
        rest = &rest[header.len() + payload.len()..];
    }
    Some(entries)
}

impl Entry<'_> {
    fn unpack(&self) -> Option<Vec<u8>> {
        if self.flags & (LZ4 | ZSTD) == 0 {
            return Some(self.payload.into());
        }
        let packed = part(self.payload, 0, self.packed_bytes)?;
        if self.flags & LZ4 != 0 {
            return lz4_flex::decompress(packed, self.unpacked_bytes as usize).ok();
        }
        let (decoder, mut text) =
            (ruzstd::decoding::StreamingDecoder::new(packed).ok()?, Vec::new());
        decoder.take(self.unpacked_bytes).read_to_end(&mut text).ok().map(|_| text)
    }
}

fn part(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}

fn number(bytes: &[u8], start: u64, length: u64) -> Option<u64> {
    Some(part(bytes, start, length)?.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)))
}
