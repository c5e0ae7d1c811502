//! A value that has been read, as text and as JSON.

use crate::types::Scalar;
use serde::ser::{Serialize, Serializer};
use serde_json::json;
use std::fmt;
use warplab_grid::counted;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Scalar(Scalar, u128),
    Pointer {
        address: u64,
        target: Option<Element>,
    },
    /// The first elements, and how many there are in all.
    List(Vec<Value>, u64),
    /// A struct, a tuple or an enum's variant.
    Record(String, Vec<(String, Value)>),
    Text(String),
    /// Why there is none.
    Unavailable(String),
}

/// What a pointer points at.
#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub buffer: String,
    pub index: i64,
    /// How far into that element.
    pub bytes: i64,
    pub is_inside: bool,
}

impl Value {
    pub fn integer(&self) -> Option<i128> {
        match *self {
            Self::Scalar(Scalar::Unsigned(_), bits) => bits.try_into().ok(),
            Self::Scalar(Scalar::Signed(bytes), bits) => {
                let spare = 128 - 8 * u32::from(bytes);
                Some((bits << spare) as i128 >> spare)
            }
            _ => None,
        }
    }

    /// Takes the bits of each number as gdb's formats do: `x`, `d`, `u` or `f`.
    pub fn formatted(self, format: char) -> Self {
        match self {
            Self::Scalar(scalar, bits) => match (format, scalar.size() as u8) {
                ('x', _) => Self::Record(format!("{bits:#x}"), Vec::new()),
                ('d', size) => Self::Scalar(Scalar::Signed(size), bits),
                ('u', size) => Self::Scalar(Scalar::Unsigned(size), bits),
                ('f', size @ (2 | 4 | 8)) => Self::Scalar(Scalar::Float(size), bits),
                _ => self,
            },
            Self::Pointer { address, .. } if format == 'x' => {
                Self::Pointer { address, target: None }
            }
            Self::List(first, len) => {
                Self::List(first.into_iter().map(|it| it.formatted(format)).collect(), len)
            }
            Self::Record(name, fields) => {
                let fields = fields.into_iter().map(|(name, it)| (name, it.formatted(format)));
                Self::Record(name, fields.collect())
            }
            _ => self,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let joined = |parts: Vec<String>| parts.join(", ");
        match self {
            &Self::Scalar(scalar, bits) => match scalar {
                Scalar::Unsigned(_) => write!(f, "{bits}"),
                Scalar::Signed(_) => write!(f, "{}", self.integer().unwrap_or_default()),
                Scalar::Float(2) => write!(f, "{:?}", half::f16::from_bits(bits as u16)),
                Scalar::Float(4) => write!(f, "{:?}", f32::from_bits(bits as u32)),
                Scalar::Float(_) => write!(f, "{:?}", f64::from_bits(bits as u64)),
                Scalar::BFloat => write!(f, "{:?}", half::bf16::from_bits(bits as u16)),
                Scalar::Bool => write!(f, "{}", bits != 0),
                Scalar::Char => {
                    write!(f, "{:?}", char::from_u32(bits as u32).unwrap_or('\u{fffd}'))
                }
            },
            Self::Pointer { address: 0, .. } => f.write_str("null"),
            Self::Pointer { address, target: None } => write!(f, "{address:#x}"),
            Self::Pointer { target: Some(Element { buffer, index, bytes, is_inside }), .. } => {
                let odd = match *bytes {
                    0 => String::new(),
                    bytes => format!(" + {}", counted(bytes as u64, "byte")),
                };
                let stray = if *is_inside { "" } else { " (out of bounds)" };
                write!(f, "&{buffer}[{index}]{odd}{stray}")
            }
            Self::List(first, len) => {
                let more = (first.len() as u64 != *len).then(|| format!("... {len} in all"));
                write!(f, "[{}]", joined(first.iter().map(Self::to_string).chain(more).collect()))
            }
            Self::Record(name, fields) => match fields.first() {
                None if !name.is_empty() => f.write_str(name),
                Some((first, _)) if first != "0" => {
                    let fields = fields.iter().map(|(name, value)| format!("{name}: {value}"));
                    write!(f, "{name} {{ {} }}", joined(fields.collect()))
                }
                _ => write!(
                    f,
                    "{name}({})",
                    joined(fields.iter().map(|it| it.1.to_string()).collect())
                ),
            },
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Unavailable(why) => write!(f, "<{why}>"),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = match self {
            Self::Scalar(Scalar::Bool, bits) => json!(*bits != 0),
            // What JSON has no number for stays text.
            Self::Scalar(scalar, _) => {
                let text = self.to_string();
                let is_wide = scalar.size() > 8 && text.parse::<i64>().is_err();
                text.parse()
                    .ok()
                    .filter(|_| !is_wide)
                    .map_or(json!(text), serde_json::Value::Number)
            }
            Self::Pointer { target: Some(Element { buffer, index, bytes, is_inside }), .. } => {
                json!({ "buffer": buffer, "element": index, "bytes": bytes, "in_bounds": is_inside })
            }
            Self::Pointer { address, .. } => json!({ "address": format!("{address:#x}") }),
            Self::List(all, len) if all.len() as u64 == *len => json!(all),
            Self::List(first, len) => json!({ "len": len, "first": first }),
            Self::Record(name, fields) if fields.is_empty() => json!(name),
            Self::Record(name, fields) => {
                let fields = fields.iter().map(|(name, value)| (name.clone(), json!(value)));
                json!({ "name": name, "fields": fields.collect::<serde_json::Map<_, _>>() })
            }
            Self::Text(text) => json!(text),
            Self::Unavailable(why) => json!({ "unavailable": why }),
        };
        json.serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_keeps_its_value_in_json() {
        let float = |value: f32| Value::Scalar(Scalar::Float(4), value.to_bits().into());
        let values = [
            float(0.1),
            float(f32::NAN),
            Value::Scalar(Scalar::Signed(2), 0xfffe),
            Value::Scalar(Scalar::Unsigned(8), u64::MAX.into()),
            Value::Scalar(Scalar::Unsigned(16), 1 << 70),
        ];
        assert_eq!(json!(values), json!([0.1, "NaN", -2, u64::MAX, "1180591620717411303424"]));
    }
}
