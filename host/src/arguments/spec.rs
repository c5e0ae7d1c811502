//! The forms of `--arg`.

use std::path::PathBuf;
use std::str::FromStr;
use warplab_arrays::ElementType;
use warplab_grid::parse;

const FORMS: &str = "write a scalar as i32=5, and a buffer as f32:1000=zeros or @data.npy";
const FILLS: &str = "a buffer is filled with iota, zeros, random, uninit, a number or @FILE";

#[derive(Clone)]
pub struct ArgSpec {
    pub(super) form: Form,
}

#[derive(Clone)]
pub(super) enum Form {
    Scalar(ElementType, u64),
    Buffer { slice: bool, contents: Contents },
}

#[derive(Clone)]
pub(super) enum Contents {
    /// With no pattern, it is left uninitialised.
    Made {
        array: Array,
        pattern: Option<Pattern>,
    },
    File {
        path: PathBuf,
        element: Option<ElementType>,
        len: Option<u64>,
    },
}

/// What a buffer holds.
#[derive(Clone)]
pub struct Array {
    pub element: ElementType,
    /// As NumPy gives it.
    pub shape: Vec<u64>,
}

#[derive(Clone, Copy)]
pub enum Pattern {
    /// 0, 1, 2 and so on, wrapping in a narrow integer type.
    Iota,
    /// Floats from 0 up to 1, and integers from 0 to 99.
    Random,
    /// These bits in every element.
    Each(u64),
}

impl ArgSpec {
    /// The file that it reads.
    pub fn path(&self) -> Option<&PathBuf> {
        match &self.form {
            Form::Buffer { contents: Contents::File { path, .. }, .. } => Some(path),
            _ => None,
        }
    }
}

impl FromStr for ArgSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (slice, text) = text.strip_prefix("slice:").map_or((false, text), |rest| (true, rest));
        let (head, tail) = text.split_at(text.find(['=', '@']).ok_or(FORMS)?);
        let value = tail.strip_prefix('=').unwrap_or(tail);
        let (name, size) =
            head.split_once(':').map_or((head, None), |(name, size)| (name, Some(size)));
        let shape = size.map(shape).transpose()?;
        let contents = match (value.strip_prefix('@'), shape) {
            (Some(""), _) => return Err("name a file after the @".into()),
            (Some(path), shape) => Contents::File {
                path: path.into(),
                element: (!name.is_empty()).then(|| element(name)).transpose()?,
                len: shape.map(|shape| shape.iter().product()),
            },
            (None, Some(shape)) => {
                let element = element(name)?;
                Contents::Made {
                    array: Array { element, shape },
                    pattern: pattern(element, value)?,
                }
            }
            (None, None) if slice => {
                return Err("slice: goes before a buffer, as in slice:f32:1000=iota".into());
            }
            (None, None) => {
                let element = element(name)?;
                let bits = number(element, value).map_err(|error| format!("{error}; {FORMS}"))?;
                return Ok(Self { form: Form::Scalar(element, bits) });
            }
        };
        Ok(Self { form: Form::Buffer { slice, contents } })
    }
}

fn element(name: &str) -> Result<ElementType, String> {
    match name {
        "usize" => Ok(ElementType::U64),
        "isize" => Ok(ElementType::I64),
        "bool" => Ok(ElementType::U8),
        _ => name.parse(),
    }
}

/// A count, or `WxH` or `WxHxD`, as NumPy's shape.
fn shape(text: &str) -> Result<Vec<u64>, String> {
    let rank = text.split(['x', 'X']).count();
    if rank == 1 {
        return Ok(vec![parse::count(text)?]);
    }
    let size = parse::extent(text)?;
    size.count().and(size.y.checked_mul(size.z)).ok_or("no buffer has so many elements")?;
    Ok([size.x, size.y, size.z].into_iter().take(rank).rev().collect())
}

fn pattern(element: ElementType, text: &str) -> Result<Option<Pattern>, String> {
    Ok(Some(match text {
        "uninit" => return Ok(None),
        "iota" => Pattern::Iota,
        "random" => Pattern::Random,
        "zeros" => Pattern::Each(0),
        _ => Pattern::Each(number(element, text).map_err(|error| format!("{error}; {FILLS}"))?),
    }))
}

/// The bits of a number, written in any way that a count can be, or in hexadecimal.
fn number(element: ElementType, text: &str) -> Result<u64, String> {
    let (sign, digits) = text.strip_prefix('-').map_or(("", text), |digits| ("-", digits));
    let whole = match digits {
        "true" | "false" => Some(u64::from(digits == "true")),
        _ => match digits.strip_prefix("0x") {
            Some(hex) => u64::from_str_radix(&hex.replace('_', ""), 16).ok(),
            None => parse::count(digits).ok(),
        },
    };
    element.parse(&whole.map_or(text.into(), |whole| format!("{sign}{whole}")))
}
