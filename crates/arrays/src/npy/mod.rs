//! NumPy's `.npy` format, versions 1 to 3.

mod header;

use super::ElementType;
use super::array::View;
use super::error::Problem;
use super::store::{Contents, Store};
use header::Header;
use std::io::{self, Read, Write};
use warplab_grid::{counted, grouped};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// Bytes read at a time; a multiple of every element size.
const CHUNK: u128 = 1 << 16;

/// `file_length`, where it is known, shows a truncated file before anything is allocated for it.
pub(super) fn read(
    input: &mut dyn Read,
    file_length: Option<u64>,
    wanted: Option<ElementType>,
    store: &mut Store,
) -> Result<Contents, Problem> {
    let Header { stored, big_endian, shape, order, length } = Header::read(input)?;
    let mut converter = Converter::new(stored, wanted);
    let count = shape.iter().fold(1_u128, |count, &axis| count.saturating_mul(axis.into()));
    let expected = count.saturating_mul(stored.size() as u128);
    if let Some(file_length) = file_length {
        check_length(expected, file_length.saturating_sub(length).into())?;
    }
    store.reserve(count.saturating_mul(converter.to.size() as u128))?;

    let (mut chunk, mut found) = (Vec::new(), 0);
    while found < expected {
        let want = CHUNK.min(expected - found);
        chunk.clear();
        found += input.take(want as u64).read_to_end(&mut chunk)? as u128;
        if (chunk.len() as u128) < want {
            break;
        }
        if big_endian {
            chunk.chunks_exact_mut(stored.size()).for_each(<[u8]>::reverse);
        }
        converter.push(&chunk, store)?;
    }
    check_length(expected, found + u128::from(io::copy(&mut input.take(1), &mut io::sink())?))?;
    Ok(Contents {
        element: converter.to,
        shape,
        order,
        notices: converter.notice().into_iter().collect(),
    })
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

/// Changes the type of elements, and counts those that it had to round.
struct Converter {
    from: ElementType,
    to: ElementType,
    seen: u64,
    rounded: u64,
}

impl Converter {
    fn new(from: ElementType, wanted: Option<ElementType>) -> Self {
        // Halves stay halves only when they are asked for.
        let own = if from == ElementType::F16 { ElementType::F32 } else { from };
        Self { from, to: wanted.unwrap_or(own), seen: 0, rounded: 0 }
    }

    fn push(&mut self, chunk: &[u8], store: &mut Store) -> Result<(), Problem> {
        if self.from == self.to {
            return store.push(chunk);
        }
        let mut converted = Vec::new();
        for bytes in chunk.chunks_exact(self.from.size()) {
            let value = self.from.decode(bytes);
            let bits = self.to.encode(value).ok_or_else(|| {
                let place = grouped(self.seen);
                Problem::Invalid(format!(
                    "element {place} is {value}, which does not fit {}",
                    self.to
                ))
            })?;
            self.seen += 1;
            self.rounded += u64::from(!self.to.decode(&bits.to_le_bytes()).same_as(value));
            converted.extend_from_slice(&bits.to_le_bytes()[..self.to.size()]);
        }
        store.push(&converted)
    }

    fn notice(&self) -> Option<String> {
        let from = Some(self.from).filter(|&from| from != self.to)?;
        let effect = match self.rounded {
            0 => "changed no value".to_owned(),
            rounded => format!("rounded {} of {}", grouped(rounded), counted(self.seen, "value")),
        };
        Some(format!("converted from {from} to {}, which {effect}", self.to))
    }
}
