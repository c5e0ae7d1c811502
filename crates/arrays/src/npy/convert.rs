//! From the elements that a file stores to those that were asked for.

use super::header::Header;
use crate::element::ElementType;
use crate::error::Problem;
use warplab_grid::{counted, grouped};

#[derive(Clone, Copy)]
pub struct Conversion {
    from: ElementType,
    pub to: ElementType,
    big_endian: bool,
}

impl Conversion {
    /// With no type wanted, the elements keep their own.
    pub fn new(header: &Header, wanted: Option<ElementType>) -> Self {
        let Header { stored: from, big_endian, .. } = *header;
        // Halves stay halves only when they are asked for.
        let own = if from == ElementType::F16 { ElementType::F32 } else { from };
        Self { from, to: wanted.unwrap_or(own), big_endian }
    }

    pub fn changes_type(self) -> bool {
        self.from != self.to
    }

    pub fn changes_bytes(self) -> bool {
        self.changes_type() || self.big_endian
    }

    /// Converts the elements from index `first` on, and counts those that it had to round.
    /// `stored` is left little-endian.
    pub fn apply(self, first: u64, stored: &mut [u8], out: &mut [u8]) -> Result<u64, Problem> {
        if self.big_endian {
            stored.chunks_exact_mut(self.from.size()).for_each(<[u8]>::reverse);
        }
        if !self.changes_type() {
            out.copy_from_slice(stored);
            return Ok(0);
        }
        if (self.from, self.to) == (ElementType::F64, ElementType::F32)
            && let Some(rounded) = narrow(stored, out)
        {
            return Ok(rounded);
        }
        let mut rounded = 0;
        let pairs = stored.chunks_exact(self.from.size()).zip(out.chunks_exact_mut(self.to.size()));
        for (index, (stored, out)) in (first..).zip(pairs) {
            let value = self.from.decode(stored);
            let bits = self.to.encode(value).ok_or_else(|| {
                let (place, to) = (grouped(index), self.to);
                Problem::Invalid(format!("element {place} is {value}, which does not fit {to}"))
            })?;
            rounded += u64::from(!self.to.decode(&bits.to_le_bytes()).same_as(value));
            out.copy_from_slice(&bits.to_le_bytes()[..self.to.size()]);
        }
        Ok(rounded)
    }

    pub fn notice(self, rounded: u64, count: u64) -> Option<String> {
        let from = Some(self.from).filter(|_| self.changes_type())?;
        let effect = match rounded {
            0 => "changed no value".to_owned(),
            rounded => format!("rounded {} of {}", grouped(rounded), counted(count, "value")),
        };
        Some(format!("converted from {from} to {}, which {effect}", self.to))
    }
}

/// NumPy's usual type to ours, in a loop that vectorises. `None` if a value is too large.
fn narrow(stored: &[u8], out: &mut [u8]) -> Option<u64> {
    let (mut rounded, mut overflowed) = (0, false);
    for (stored, out) in stored.as_chunks().0.iter().zip(out.as_chunks_mut().0) {
        let wide = f64::from_le_bytes(*stored);
        let narrow = wide as f32;
        let changed = (f64::from(narrow) != wide) & !wide.is_nan();
        rounded += u64::from(changed);
        overflowed |= changed & narrow.is_infinite();
        *out = narrow.to_le_bytes();
    }
    (!overflowed).then_some(rounded)
}
