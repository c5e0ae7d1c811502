//! Rust's types, from the entries that rustc writes for them.

use super::tree::Entry;
use crate::types::{Field, Scalar, Shape, Type};
use gimli::Operation;

const WRAPPERS: [&str; 5] =
    ["MaybeUninit<", "ManuallyDrop<", "MaybeDangling<", "UnsafeCell<", "SyncWrapper"];

/// `None` for an entry that is no type.
pub fn type_of(entry: &Entry) -> Option<Type> {
    let name = entry.name().unwrap_or_default();
    let size = entry.number(gimli::DW_AT_byte_size).unwrap_or(size_of::<u64>() as u64);
    let shape = match entry.tag {
        gimli::DW_TAG_base_type if size == 0 => Some(Shape::Struct(Vec::new())),
        gimli::DW_TAG_base_type => scalar(entry, size as u8).map(Shape::Scalar),
        gimli::DW_TAG_pointer_type => entry.ty().map(Shape::Pointer),
        gimli::DW_TAG_array_type => {
            let len = entry.children.first().and_then(|range| range.number(gimli::DW_AT_count));
            entry.ty().zip(len).map(|(element, len)| Shape::Array(element, len))
        }
        gimli::DW_TAG_enumeration_type => {
            let named = |it: &Entry| Some((it.number(gimli::DW_AT_const_value)?, it.name()?));
            Some(Shape::Names(entry.children.iter().filter_map(named).collect()))
        }
        gimli::DW_TAG_structure_type | gimli::DW_TAG_union_type => Some(composite(entry, &name)),
        _ => return None,
    };
    Some(Type { name, size, shape: shape.unwrap_or(Shape::Opaque) })
}

fn scalar(entry: &Entry, size: u8) -> Option<Scalar> {
    Some(match gimli::DwAte(entry.number(gimli::DW_AT_encoding)? as u8) {
        gimli::DW_ATE_unsigned => Scalar::Unsigned(size),
        gimli::DW_ATE_signed => Scalar::Signed(size),
        gimli::DW_ATE_float if size <= 8 => Scalar::Float(size),
        gimli::DW_ATE_boolean => Scalar::Bool,
        gimli::DW_ATE_UTF => Scalar::Char,
        _ => return None,
    })
}

fn composite(entry: &Entry, name: &str) -> Shape {
    if let Some(part) = entry.tagged(gimli::DW_TAG_variant_part).next() {
        let variant = |it: &Entry| Some((it.discriminant(), fields(it).pop()?));
        let variants = part.tagged(gimli::DW_TAG_variant).filter_map(variant).collect();
        return Shape::Enum { tag: fields(part).pop(), variants };
    }
    match (&fields(entry)[..], name) {
        ([start, len], _) if start.name == "data_ptr" && len.name == "length" => {
            Shape::Slice(start.ty)
        }
        ([.., held], _) if WRAPPERS.iter().any(|wrapper| name.starts_with(wrapper)) => {
            Shape::Wrapper(held.ty)
        }
        ([_], "f16") => Shape::Scalar(Scalar::Float(2)),
        ([_], "bf16") => Shape::Scalar(Scalar::BFloat),
        (fields, _) => Shape::Struct(fields.to_vec()),
    }
}

fn fields(entry: &Entry) -> Vec<Field> {
    let field = |member: &Entry| {
        let place = gimli::DW_AT_data_member_location;
        let offset = match member.operations(place).as_deref() {
            Some(&[Operation::PlusConstant { value }]) => value,
            _ => member.number(place).unwrap_or(0),
        };
        // A tuple's fields are `__0`, `__1` and so on.
        let name = member.name().unwrap_or_default();
        let number = name.strip_prefix("__").filter(|rest| rest.parse::<u32>().is_ok());
        Some(Field { name: number.unwrap_or(&name).into(), offset, ty: member.ty()? })
    };
    entry.tagged(gimli::DW_TAG_member).filter_map(field).collect()
}
