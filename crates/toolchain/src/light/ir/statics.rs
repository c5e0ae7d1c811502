//! Moves statics to their address spaces. Rust's code goes on seeing generic pointers.

use std::collections::HashMap;

use super::syntax::{defined_name, names};
use crate::error::{Error, Result};
use crate::ptx::DYNAMIC_SHARED;

const SHARED: u32 = 3;

/// What `#[address_space]` leaves on a static, and LLVM's number for that space.
const SECTIONS: [(&str, u32); 3] = [
    (", section \"warplab.global\"", 1),
    (", section \"warplab.shared\"", SHARED),
    (", section \"warplab.constant\"", 4),
];

pub(super) struct Statics<'a> {
    spaces: HashMap<&'a str, u32>,
}

impl<'a> Statics<'a> {
    pub(super) fn of(module: &'a str) -> Self {
        let placed = |line: &'a str| match defined_name(line)? {
            DYNAMIC_SHARED => Some((DYNAMIC_SHARED, SHARED)),
            name => Some((name, SECTIONS.iter().find(|(section, _)| line.contains(section))?.1)),
        };
        Self {
            spaces: module
                .lines()
                .filter(|line| line.starts_with('@'))
                .filter_map(placed)
                .collect(),
        }
    }

    pub(super) fn declaration(&self, line: &str) -> Result<String> {
        let name = defined_name(line).unwrap_or_default();
        if name == DYNAMIC_SHARED {
            return Ok(format!("@{name} = external addrspace({SHARED}) global [0 x i8], align 16"));
        }
        let kind = [" global ", " constant "].iter().filter_map(|kind| line.find(kind)).min();
        let Some((head, rest)) = kind.map(|at| line.split_at(at)) else { return Ok(line.into()) };
        let (mut head, mut rest) = (head.to_owned(), self.with_generic_pointers(rest));
        let space = self.spaces.get(name).copied();
        if space == Some(SHARED) {
            rest = without_value(&rest).ok_or_else(|| has_first_value(name))?;
        }
        head.extend(space.map(|space| format!(" addrspace({space})")));
        if public_name(line).is_some() && space != Some(SHARED) {
            // The host may write it before a launch.
            head += " externally_initialized";
        }
        Ok(SECTIONS.iter().fold(head + &rest, |line, (section, _)| line.replace(section, "")))
    }

    pub(super) fn with_generic_pointers(&self, line: &str) -> String {
        let (mut edited, mut copied) = (String::new(), 0);
        for place in names(line) {
            let name = &line[place.clone()];
            if let Some(space) = self.spaces.get(name) {
                edited += &line[copied..place.start - 1];
                edited += &format!("addrspacecast (ptr addrspace({space}) @{name} to ptr)");
                copied = place.end;
            }
        }
        edited + &line[copied..]
    }
}

/// The part of a declaration from `global` on, with `undef` for a value of zeros and padding.
fn without_value(declaration: &str) -> Option<String> {
    let (typed_value, rest) =
        declaration.trim_start().split_once(' ')?.1.split_once(", section")?;
    let end = if typed_value.starts_with('[') { "]" } else { "}>" };
    let (kind, value) = typed_value.split_at(typed_value.find(end)? + end.len());
    let has_value = value.replace("\\00", "").replace("c\"\"", "").contains(['"', '@']);
    (!has_value).then(|| format!(" global {kind} undef, section{rest}"))
}

/// A static with `#[no_mangle]` is one that the host looks up by name.
pub(super) fn public_name(line: &str) -> Option<&str> {
    let name = defined_name(line)?.trim_matches('"');
    let linkage = line.split_once(" = ")?.1.split(' ').next()?;
    let is_exported = ["global", "constant", "dso_local", "local_unnamed_addr"].contains(&linkage);
    let is_mangled = name.starts_with("_ZN") || name.starts_with("_R");
    (is_exported && !is_mangled && !line.contains(SECTIONS[1].0)).then_some(name)
}

fn has_first_value(symbol: &str) -> Error {
    let name = format!("{:#}", rustc_demangle::demangle(symbol.trim_matches('"')));
    Error::Compile(format!(
        "error: the shared static `{}` has a first value, and shared memory starts with none. \
         Make it a `MaybeUninit`, and let the block's threads fill it",
        name.rsplit("::").next().unwrap_or_default()
    ))
}
