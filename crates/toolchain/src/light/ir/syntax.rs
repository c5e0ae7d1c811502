//! As much of the IR's syntax as the edits need.

use std::ops::Range;

/// Where each `@name` stands in a line, without its `@`. Strings are passed over.
pub(super) fn names(line: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    let string_end = |start: usize| line[start + 1..].find('"').map(|length| start + length + 2);
    std::iter::from_fn(move || {
        loop {
            at += line[at..].find(['@', '"'])?;
            if line[at..].starts_with('"') {
                at = string_end(at)?;
                continue;
            }
            let start = at + 1;
            let ends_name = |c: char| !c.is_ascii_alphanumeric() && !"_.$-".contains(c);
            at = if line[start..].starts_with('"') {
                string_end(start)?
            } else {
                line[start..].find(ends_name).map_or(line.len(), |length| start + length)
            };
            return Some(start..at);
        }
    })
}

/// The global or function that a line defines or declares, in quotes if it needs them.
pub(super) fn defined_name(line: &str) -> Option<&str> {
    names(line).next().map(|name| &line[name])
}

/// Gives a function's head, or a call, one more attribute.
pub(super) fn with_attribute(line: &str, attribute: &str) -> String {
    let after_arguments = line.rfind(')').map_or(0, |at| at + 1);
    let tail = &line[after_arguments..];
    let first_later_part =
        [" #", ", !", " !", " {"].iter().filter_map(|part| tail.find(part)).min();
    let (head, rest) = line.split_at(after_arguments + first_later_part.unwrap_or(tail.len()));
    format!("{head} {attribute}{rest}")
}
