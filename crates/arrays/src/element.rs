//! The types that a buffer's elements can have.

use super::error::quoted;
use half::{bf16, f16};
use std::{cmp::Ordering, fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ElementType {
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F16,
    BF16,
    F32,
    F64,
}

/// A value of any element type, held exactly.
#[derive(Clone, Copy, Debug)]
pub(super) enum Value {
    Integer(i128),
    Float(f64),
}

impl ElementType {
    pub const ALL: [Self; 12] = {
        use ElementType::*;
        [U8, U16, U32, U64, I8, I16, I32, I64, F16, BF16, F32, F64]
    };

    /// In bytes.
    pub const fn size(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 | Self::BF16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    /// The letter that Rust and NumPy both use: `u`, `i` or `f`.
    pub(super) const fn kind(self) -> char {
        match self {
            Self::U8 | Self::U16 | Self::U32 | Self::U64 => 'u',
            Self::I8 | Self::I16 | Self::I32 | Self::I64 => 'i',
            Self::F16 | Self::BF16 | Self::F32 | Self::F64 => 'f',
        }
    }

    /// Of a float type, the bits of precision.
    pub const fn precision(self) -> Option<u32> {
        match self {
            Self::F16 => Some(f16::MANTISSA_DIGITS),
            Self::BF16 => Some(bf16::MANTISSA_DIGITS),
            Self::F32 => Some(f32::MANTISSA_DIGITS),
            Self::F64 => Some(f64::MANTISSA_DIGITS),
            _ => None,
        }
    }

    /// For a float type, the bits of the nearest value, which may be infinite.
    pub fn nearest(self, value: f64) -> u64 {
        match self {
            Self::F16 => f16::from_f32(rounded_to_odd(value)).to_bits().into(),
            Self::BF16 => bf16::from_f32(rounded_to_odd(value)).to_bits().into(),
            Self::F32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    /// The value of an element, if the type is a float.
    pub fn float(self, bytes: &[u8]) -> Option<f64> {
        match self.decode(bytes) {
            Value::Float(float) => Some(float),
            Value::Integer(_) => None,
        }
    }

    /// A number's bits, of which the low [`Self::size`] bytes count.
    pub fn parse(self, text: &str) -> Result<u64, String> {
        let not_a_number = |_| format!("{} is not a number", quoted(text));
        let value = match text.parse() {
            Ok(integer) if self.kind() != 'f' => Value::Integer(integer),
            // Going through an f64 would round twice.
            _ if self == Self::F32 => {
                Value::Float(text.parse::<f32>().map_err(not_a_number)?.into())
            }
            _ => Value::Float(text.parse().map_err(not_a_number)?),
        };
        let lost = match value {
            Value::Float(float) if self.kind() == 'f' => {
                float.is_infinite() && text.contains(|c: char| c.is_ascii_digit())
            }
            Value::Float(float) => float.abs() >= 2_f64.powi(53),
            Value::Integer(_) => false,
        };
        let bits = self.encode(value).filter(|_| !lost);
        bits.ok_or_else(|| format!("{} does not fit {self}", quoted(text)))
    }

    /// The shortest text that [`Self::parse`] reads back as the same element.
    pub fn format(self, bytes: &[u8]) -> String {
        match self.decode(bytes) {
            Value::Float(float) if self == Self::F32 => format!("{:?}", float as f32),
            // A whole number is written in full, or 4096 would read as 4100.
            Value::Float(float)
                if self.size() == 2 && (float.fract() != 0.0 || float.abs() > 1e6) =>
            {
                let shortened =
                    (0..5).filter_map(|places| format!("{float:.places$e}").parse().ok());
                let mut exact =
                    shortened.filter(|&short| self.nearest(short) == self.nearest(float));
                format!("{:?}", exact.next().unwrap_or(float))
            }
            value => value.to_string(),
        }
    }

    pub(super) fn decode(self, bytes: &[u8]) -> Value {
        let mut padded = [0; 8];
        padded[..self.size()].copy_from_slice(&bytes[..self.size()]);
        let (bits, spare) = (u64::from_le_bytes(padded), 64 - 8 * self.size());
        match (self, self.kind()) {
            (Self::F16, _) => Value::Float(f16::from_bits(bits as u16).into()),
            (Self::BF16, _) => Value::Float(bf16::from_bits(bits as u16).into()),
            (Self::F32, _) => Value::Float(f32::from_bits(bits as u32).into()),
            (Self::F64, _) => Value::Float(f64::from_bits(bits)),
            (_, 'i') => Value::Integer(((bits << spare) as i64 >> spare).into()),
            _ => Value::Integer(bits.into()),
        }
    }

    /// A float type rounds, but never to infinity; an integer type takes only what it holds exactly.
    pub(super) fn encode(self, value: Value) -> Option<u64> {
        match (self, value) {
            (Self::F32, Value::Integer(integer)) => Some((integer as f32).to_bits().into()),
            (Self::F64, Value::Integer(integer)) => Some((integer as f64).to_bits()),
            (Self::F16 | Self::BF16, Value::Integer(integer)) => {
                self.encode(Value::Float(integer as f64))
            }
            (_, Value::Float(float)) if self.kind() == 'f' => {
                Some(self.nearest(float)).filter(|bits| {
                    self.float(&bits.to_le_bytes()).is_some_and(f64::is_finite) == float.is_finite()
                })
            }
            (_, Value::Float(float)) if float.fract() == 0.0 => {
                self.encode(Value::Integer(float as i128))
            }
            (_, Value::Float(_)) => None,
            (_, Value::Integer(integer)) => {
                let span = 1_i128 << (8 * self.size());
                let least = if self.kind() == 'i' { -span / 2 } else { 0 };
                (least..least + span).contains(&integer).then_some((integer & (span - 1)) as u64)
            }
        }
    }
}

/// An inexact result has its last bit set, so that rounding it again to a half gives what rounding
/// `value` once would. The `half` crate's own conversion from f64 drops low bits first.
fn rounded_to_odd(value: f64) -> f32 {
    let near = value as f32;
    match value.partial_cmp(&near.into()) {
        _ if near.to_bits() % 2 == 1 => near,
        Some(Ordering::Greater) => near.next_up(),
        Some(Ordering::Less) => near.next_down(),
        _ => near,
    }
}

impl Value {
    pub fn same_as(self, other: Self) -> bool {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b || a.is_nan() && b.is_nan(),
            (Self::Integer(a), Self::Float(b)) | (Self::Float(b), Self::Integer(a)) => {
                b.fract() == 0.0 && a == b as i128
            }
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => write!(f, "{integer}"),
            Self::Float(float) => write!(f, "{float:?}"),
        }
    }
}

impl fmt::Display for ElementType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let brain = if *self == Self::BF16 { "b" } else { "" };
        write!(f, "{brain}{}{}", self.kind(), 8 * self.size())
    }
}

impl FromStr for ElementType {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|element| element.to_string() == name).ok_or_else(|| {
            let known = Self::ALL.map(|element| element.to_string()).join(", ");
            format!("{} is not an element type; use one of {known}", quoted(name))
        })
    }
}
