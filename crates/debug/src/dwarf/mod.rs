//! The variables of the light compiler's debug build.

mod describe;
mod sections;
mod tree;

use crate::types::{TypeId, Types};
use gimli::Operation;
use sections::Sections;
use std::ops::Range;
use tree::Entry;

#[derive(Default)]
pub struct DebugInfo {
    pub types: Types,
    /// Those of an outer scope come before those of an inner one.
    pub variables: Vec<Variable>,
    pub statics: Vec<Static>,
}

pub struct Variable {
    pub name: String,
    pub ty: TypeId,
    pub is_parameter: bool,
    pub declared_on: u32,
    /// Lines of the PTX that hold all the code of its scope, and perhaps other code too.
    pub code: Range<u32>,
    /// The line and column of the source at which its scope ends.
    pub scope_end: (u32, u32),
    /// `None` if the compiler kept it nowhere.
    pub slot: Option<Slot>,
}

/// An offset among a frame's locals. Each further offset is from the pointer that is found there.
pub struct Slot {
    pub offset: u64,
    pub further: Vec<u64>,
}

pub struct Static {
    pub ty: TypeId,
    pub symbol: String,
}

impl DebugInfo {
    pub fn read(ptx: &str) -> gimli::Result<Self> {
        let (sections, mut info) = (Sections::assemble(ptx), Self::default());
        for unit in tree::read(&sections)? {
            info.add(&unit, None, &sections.symbols);
        }
        Ok(info)
    }

    fn add(&mut self, entry: &Entry, code: Option<Range<u32>>, symbols: &[&str]) {
        self.types.0.extend(describe::type_of(entry).map(|ty| (entry.offset, ty)));
        let [low, high] = [gimli::DW_AT_low_pc, gimli::DW_AT_high_pc].map(|it| entry.number(it));
        let code = match entry.tag {
            // Only libraries are inlined.
            gimli::DW_TAG_inlined_subroutine => return,
            gimli::DW_TAG_subprogram | gimli::DW_TAG_lexical_block => {
                low.zip(high).map(|(low, high)| low as u32..high as u32).or(code)
            }
            gimli::DW_TAG_variable | gimli::DW_TAG_formal_parameter => {
                let place = place(entry, symbols);
                match code {
                    Some(code) => self.variables.extend(variable(entry, code, place)),
                    None => self.statics.extend(static_at(entry, place)),
                }
                return;
            }
            _ => code,
        };
        let (scopes, rest): (Vec<_>, Vec<_>) =
            entry.children.iter().partition(|child| child.tag == gimli::DW_TAG_lexical_block);
        let first = self.variables.len();
        rest.into_iter().chain(scopes).for_each(|child| self.add(child, code.clone(), symbols));
        join_slices(entry, &mut self.variables[first..]);
    }
}

/// `#[kernel]` takes a slice `x` as `__start_x` and a length, and makes a variable of the two.
/// That variable becomes the parameter, in its place among the others.
fn join_slices(function: &Entry, variables: &mut [Variable]) {
    let mut place = 0;
    for marked in function.tagged(gimli::DW_TAG_formal_parameter).filter_map(Entry::name) {
        let name = marked.trim_start_matches("__start_").split('@').next();
        if let Some(found) = variables[place..].iter().position(|it| Some(&*it.name) == name) {
            variables[place..=place + found].rotate_right(1);
            variables[place].is_parameter = true;
            place += 1;
        }
    }
}

/// The compiler ends each name with the end of its scope: `total@12:6`.
fn variable(entry: &Entry, code: Range<u32>, place: Option<(&str, Slot)>) -> Option<Variable> {
    let marked = entry.name()?;
    let (name, end) = marked.split_once('@').filter(|(name, _)| !name.starts_with("__"))?;
    let (line, column) = end.split_once(':')?;
    Some(Variable {
        name: name.into(),
        ty: entry.ty()?,
        is_parameter: entry.tag == gimli::DW_TAG_formal_parameter,
        declared_on: entry.number(gimli::DW_AT_decl_line).unwrap_or(0) as u32,
        code,
        scope_end: (line.parse().ok()?, column.parse().ok()?),
        slot: place.filter(|(symbol, _)| symbol.starts_with("__local_depot")).map(|it| it.1),
    })
}

fn static_at(entry: &Entry, place: Option<(&str, Slot)>) -> Option<Static> {
    let (symbol, _) = place.filter(|(_, slot)| slot.offset == 0 && slot.further.is_empty())?;
    Some(Static { ty: entry.ty()?, symbol: symbol.into() })
}

fn place<'s>(entry: &Entry, symbols: &[&'s str]) -> Option<(&'s str, Slot)> {
    let operations = entry.operations(gimli::DW_AT_location)?;
    let [Operation::Address { address }, ref rest @ ..] = operations[..] else { return None };
    let mut offsets = vec![0];
    for operation in rest {
        match operation {
            Operation::PlusConstant { value } => *offsets.last_mut()? += value,
            Operation::Deref { space: false, .. } => offsets.push(0),
            _ => return None,
        }
    }
    Some((symbols.get(address as usize)?, Slot { offset: offsets.remove(0), further: offsets }))
}
