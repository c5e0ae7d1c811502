//! The source's types, as far as showing a value needs them.

use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeId {
    /// By its offset in the DWARF.
    Described(usize),
    Scalar(Scalar),
}

/// With its size in bytes, where that varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Unsigned(u8),
    Signed(u8),
    Float(u8),
    BFloat,
    Bool,
    Char,
}

impl Scalar {
    /// From `u32`, `i8`, `f16`, `bf16` and the like.
    pub fn named(name: &str) -> Option<Self> {
        let (kind, bits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let bytes = bits.parse::<u8>().ok()? / 8;
        match kind {
            "u" => Some(Self::Unsigned(bytes)),
            "i" => Some(Self::Signed(bytes)),
            "f" => Some(Self::Float(bytes)),
            "bf" => Some(Self::BFloat),
            _ => None,
        }
    }

    pub(crate) fn size(self) -> u64 {
        match self {
            Self::Unsigned(bytes) | Self::Signed(bytes) | Self::Float(bytes) => bytes.into(),
            Self::Bool => 1,
            Self::BFloat => 2,
            Self::Char => 4,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Type {
    pub name: String,
    pub size: u64,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Scalar(Scalar),
    Pointer(TypeId),
    Array(TypeId, u64),
    /// A pointer and then a length.
    Slice(TypeId),
    Struct(Vec<Field>),
    /// Such as `MaybeUninit`, which is shown as what it holds.
    Wrapper(TypeId),
    /// The variant with no number is the one for every other value of the tag.
    Enum {
        tag: Option<Field>,
        variants: Vec<(Option<Discriminant>, Field)>,
    },
    /// An enum with no fields.
    Names(Vec<(u64, String)>),
    Opaque,
}

/// DWARF may write it in fewer bytes than the tag has, and the tag's type says how to widen it.
#[derive(Clone, Copy, Debug)]
pub struct Discriminant {
    pub unsigned: u64,
    pub signed: u64,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub offset: u64,
    pub ty: TypeId,
}

#[derive(Default)]
pub struct Types(pub HashMap<usize, Type>);

impl Types {
    pub fn get(&self, id: TypeId) -> Type {
        let nameless = |size, shape| Type { name: String::new(), size, shape };
        match id {
            TypeId::Scalar(scalar) => nameless(scalar.size(), Shape::Scalar(scalar)),
            TypeId::Described(offset) => match self.0.get(&offset) {
                Some(&Type { shape: Shape::Wrapper(inner), .. }) => self.get(inner),
                Some(&Type { shape: Shape::Array(element, len), .. }) => {
                    nameless(self.get(element).size.saturating_mul(len), Shape::Array(element, len))
                }
                found => found.cloned().unwrap_or(nameless(0, Shape::Opaque)),
            },
        }
    }
}
