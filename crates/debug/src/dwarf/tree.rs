//! DWARF's entries, read with gimli into a tree that can be walked in any order.

use super::sections::Sections;
use crate::types::{Discriminant, TypeId};
use gimli::{AttributeValue, DwAt, DwTag, EndianSlice, LittleEndian, Operation};

type Bytes<'s> = EndianSlice<'s, LittleEndian>;

pub struct Entry<'s> {
    pub tag: DwTag,
    /// From the start of the section.
    pub offset: usize,
    pub children: Vec<Entry<'s>>,
    unit: (usize, gimli::Encoding),
    attributes: Vec<gimli::Attribute<Bytes<'s>>>,
}

/// The root of each unit.
pub fn read<'s>(sections: &'s Sections) -> gimli::Result<Vec<Entry<'s>>> {
    let abbreviations = gimli::DebugAbbrev::new(&sections.abbreviations, LittleEndian);
    let mut headers = gimli::DebugInfo::new(&sections.info, LittleEndian).units();
    let mut roots = Vec::new();
    while let Some(header) = headers.next()? {
        let start = header.offset().as_debug_info_offset().map_or(0, |offset| offset.0);
        let abbreviations = header.abbreviations(&abbreviations)?;
        let mut tree = header.entries_tree(&abbreviations, None)?;
        roots.push(Entry::of(tree.root()?, (start, header.encoding()))?);
    }
    Ok(roots)
}

impl<'s> Entry<'s> {
    fn of(
        node: gimli::EntriesTreeNode<Bytes<'s>>,
        unit: (usize, gimli::Encoding),
    ) -> gimli::Result<Self> {
        let (tag, offset) = (node.entry().tag(), unit.0 + node.entry().offset().0);
        let mut entry = Self { tag, offset, unit, children: Vec::new(), attributes: Vec::new() };
        let mut attributes = node.entry().attrs();
        while let Some(attribute) = attributes.next()? {
            entry.attributes.push(attribute);
        }
        let mut children = node.children();
        while let Some(child) = children.next()? {
            entry.children.push(Self::of(child, unit)?);
        }
        Ok(entry)
    }

    pub fn tagged(&self, tag: DwTag) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    fn raw(&self, name: DwAt) -> Option<AttributeValue<Bytes<'s>>> {
        Some(self.attributes.iter().find(|attribute| attribute.name() == name)?.raw_value())
    }

    pub fn name(&self) -> Option<String> {
        match self.raw(gimli::DW_AT_name)? {
            AttributeValue::String(name) => Some(name.to_string_lossy().into_owned()),
            _ => None,
        }
    }

    /// A constant or an address. A negative one wraps.
    pub fn number(&self, name: DwAt) -> Option<u64> {
        match self.raw(name)? {
            AttributeValue::Addr(address) => Some(address),
            AttributeValue::Sdata(number) => Some(number as u64),
            value => value.udata_value(),
        }
    }

    pub fn discriminant(&self) -> Option<Discriminant> {
        let unsigned = self.number(gimli::DW_AT_discr_value)?;
        let signed = self.raw(gimli::DW_AT_discr_value)?.sdata_value();
        Some(Discriminant { unsigned, signed: signed.map_or(unsigned, |it| it as u64) })
    }

    pub fn ty(&self) -> Option<TypeId> {
        match self.raw(gimli::DW_AT_type)? {
            AttributeValue::UnitRef(offset) => Some(TypeId::Described(self.unit.0 + offset.0)),
            AttributeValue::DebugInfoRef(offset) => Some(TypeId::Described(offset.0)),
            _ => None,
        }
    }

    pub fn operations(&self, name: DwAt) -> Option<Vec<Operation<Bytes<'s>>>> {
        let mut operations = self.raw(name)?.exprloc_value()?.operations(self.unit.1);
        std::iter::from_fn(|| operations.next().transpose()).collect::<Result<_, _>>().ok()
    }
}
