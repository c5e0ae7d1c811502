//! NumPy's `.npy` format, versions 1 to 3.

mod convert;
mod file;
mod header;

pub use file::NpyFile;
pub(super) use header::encode as encode_header;

use super::ElementType;
use super::array::View;
use super::error::Problem;
use super::store::{Contents, Store};
use convert::Conversion;
use header::Header;
use std::io::{self, Read, Write};
use warplab_grid::{counted, grouped};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// Elements converted at a time.
const CHUNK: usize = 1 << 16;

/// `file_length`, where it is known, shows a truncated file before anything is allocated for it.
pub(super) fn read(
    input: &mut dyn Read,
    file_length: Option<u64>,
    wanted: Option<ElementType>,
    store: &mut Store,
) -> Result<Contents, Problem> {
    let header = Header::read(input)?;
    let conversion = Conversion::new(&header, wanted);
    let (stored_size, size) = (header.stored.size(), conversion.to.size());
    let expected = header.data_bytes();
    if let Some(file_length) = file_length {
        check_length(expected, file_length.saturating_sub(header.length).into())?;
    }
    store.reserve(header.count().saturating_mul(size as u128))?;

    let (mut chunk, mut converted) = (Vec::new(), Vec::new());
    let (mut found, mut seen, mut rounded) = (0, 0, 0);
    while found < expected {
        let want = (expected - found).min((CHUNK * stored_size) as u128);
        chunk.clear();
        found += input.take(want as u64).read_to_end(&mut chunk)? as u128;
        if (chunk.len() as u128) < want {
            break;
        }
        let count = chunk.len() / stored_size;
        converted.resize(count * size, 0);
        rounded += conversion.apply(seen, &mut chunk, &mut converted)?;
        seen += count as u64;
        store.push(&converted)?;
    }
    check_length(expected, found + u128::from(io::copy(&mut input.take(1), &mut io::sink())?))?;
    let notices = conversion.notice(rounded, seen).into_iter().collect();
    Ok(Contents { element: conversion.to, shape: header.shape, order: header.order, notices })
}

pub(super) fn write(out: &mut dyn Write, view: &View) -> io::Result<()> {
    if view.element != ElementType::BF16 {
        out.write_all(&header::encode(view)?)?;
        return out.write_all(view.bytes);
    }
    // NumPy has no bf16. Each is the upper half of the f32 that equals it.
    out.write_all(&header::encode(&View { element: ElementType::F32, ..*view })?)?;
    view.bytes.as_chunks().0.iter().try_for_each(|&[low, high]| out.write_all(&[0, 0, low, high]))
}

fn check_length(expected: u128, found: u128) -> Result<(), Problem> {
    let promised = || counted(expected, "byte");
    Err(Problem::Invalid(match found.cmp(&expected) {
        std::cmp::Ordering::Equal => return Ok(()),
        std::cmp::Ordering::Less => format!(
            "it is truncated: its header promises {} of data, and {} follow",
            promised(),
            grouped(found)
        ),
        std::cmp::Ordering::Greater => format!(
            "it goes on after the {} that its header promises; save one array to a file",
            promised()
        ),
    }))
}
