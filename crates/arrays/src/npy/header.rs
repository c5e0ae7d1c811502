//! The header of a `.npy` file: a Python dictionary with three keys.

use super::MAGIC;
use crate::array::View;
use crate::error::{Problem, quoted};
use crate::{ElementType, Order, tuple};
use std::io::{self, Read};

/// The most that version 1 of the format can hold, and far more than any plain array needs.
const LONGEST: u32 = u16::MAX as u32;

pub struct Header {
    pub stored: ElementType,
    pub big_endian: bool,
    pub shape: Vec<u64>,
    pub order: Order,
    /// Where the elements start in the file.
    pub length: u64,
}

impl Header {
    pub fn read(input: &mut dyn Read) -> Result<Self, Problem> {
        let mut start = [0; 8];
        fill(input, &mut start)?;
        let width = match start[6] {
            1 => 2,
            2 | 3 => 4,
            other => {
                return Err(Problem::Invalid(format!(
                    ".npy version {other} is unknown; 1 to 3 are read"
                )));
            }
        };
        let mut length = [0; 4];
        fill(input, &mut length[..width])?;
        let length = u32::from_le_bytes(length);
        if length > LONGEST {
            return Err(damaged("length"));
        }
        let mut dictionary = vec![0; length as usize];
        fill(input, &mut dictionary)?;
        Self::parse(&String::from_utf8_lossy(&dictionary), (8 + width) as u64 + u64::from(length))
    }

    pub fn count(&self) -> u128 {
        self.shape.iter().fold(1, |count, &axis| u128::from(axis).saturating_mul(count))
    }

    pub fn data_bytes(&self) -> u128 {
        self.count().saturating_mul(self.stored.size() as u128)
    }

    fn parse(dictionary: &str, length: u64) -> Result<Self, Problem> {
        let dictionary = dictionary.replace('"', "'").replace(char::is_whitespace, "");
        let after = |key: &str| {
            dictionary
                .split_once(&format!("'{key}':"))
                .map(|(_, rest)| rest)
                .ok_or_else(|| damaged(key))
        };
        if after("descr")?.starts_with('[') {
            return Err(
                "it holds records with named fields; save one field as its own array".into()
            );
        }
        let descr = between(after("descr")?, '\'', '\'').ok_or_else(|| damaged("descr"))?;
        let order = match after("fortran_order")?.split([',', '}']).next() {
            Some("False") => Order::C,
            Some("True") => Order::Fortran,
            _ => return Err(damaged("fortran_order")),
        };
        // Python 2 wrote its long integers with an L.
        let shape = between(after("shape")?, '(', ')')
            .and_then(|axes| {
                axes.split_terminator(',').map(|n| n.trim_end_matches('L').parse().ok()).collect()
            })
            .filter(|shape: &Vec<u64>| !hides_an_overflow(shape))
            .ok_or_else(|| damaged("shape"))?;
        Ok(Self {
            stored: stored_as(descr)?,
            big_endian: descr.starts_with('>'),
            shape,
            order,
            length,
        })
    }
}

/// The bytes that go before the elements, padded as NumPy pads them.
pub fn encode(view: &View) -> io::Result<Vec<u8>> {
    let dictionary = format!(
        "{{'descr': '{}{}{}', 'fortran_order': {}, 'shape': {}, }}",
        if view.element.size() == 1 { '|' } else { '<' },
        view.element.kind(),
        view.element.size(),
        if view.order == Order::Fortran { "True" } else { "False" },
        tuple(view.shape),
    );
    let prefix = MAGIC.len() + 4;
    let total = (prefix + dictionary.len() + 1).next_multiple_of(64);
    let length = u16::try_from(total - prefix).map_err(|_| io::Error::other("too many axes"))?;
    let mut bytes = [MAGIC, &[1, 0], &length.to_le_bytes(), dictionary.as_bytes()].concat();
    bytes.resize(total - 1, b' ');
    bytes.push(b'\n');
    Ok(bytes)
}

fn stored_as(descr: &str) -> Result<ElementType, Problem> {
    let code = descr.strip_prefix(['<', '>', '|', '=']).unwrap_or(descr);
    let plain = ElementType::ALL.into_iter().find(|e| code == format!("{}{}", e.kind(), e.size()));
    match (plain, code) {
        (Some(element), _) => Ok(element),
        (_, "b1") => Ok(ElementType::U8),
        _ => {
            let what = match code.chars().next() {
                Some('c') => "complex numbers",
                Some('O') => "Python objects",
                Some('S' | 'U') => "text",
                Some('M' | 'm') => "dates or times",
                _ => "elements of an unsupported type",
            };
            Err(Problem::Invalid(format!(
                "it holds {what} ({}); save real numbers, for example with `a.astype('float32')`",
                quoted(descr)
            )))
        }
    }
}

/// An empty array passes every check of its size, however long its other axes are.
fn hides_an_overflow(shape: &[u64]) -> bool {
    shape.contains(&0)
        && shape.iter().try_fold(1_u64, |count, &axis| count.checked_mul(axis.max(1))).is_none()
}

fn between(text: &str, open: char, close: char) -> Option<&str> {
    Some(text.strip_prefix(open)?.split_once(close)?.0)
}

fn damaged(part: &str) -> Problem {
    Problem::Invalid(format!("its header is damaged, with no valid `{part}`; save the array again"))
}

fn fill(input: &mut dyn Read, bytes: &mut [u8]) -> Result<(), Problem> {
    input.read_exact(bytes).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => "it is truncated: the file ends inside its header".into(),
        _ => error.into(),
    })
}
