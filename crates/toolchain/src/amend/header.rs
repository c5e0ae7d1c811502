//! Takes out of a crate's opening attributes those that each compiler supplies in its own form.
//! So the header that Rust 1.63 needs, a newer one and none at all mean the same.

use std::ops::Range;

const SUPPLIED: [&str; 4] = ["no_std", "register_attr", "asm_experimental_arch", "stdsimd"];

/// Blanks them out, so that every line and column keeps its number.
pub(crate) fn without_supplied_attributes(text: &str) -> String {
    let mut blanks = Vec::new();
    for (start, _) in text.match_indices("#![") {
        let before = text[..start].rsplit('\n').next().unwrap_or_default();
        let opens_line = before.trim().is_empty();
        if let ([attribute], true) = (&items(text, start + 3)[..], opens_line) {
            let whole = start..attribute.end + 1;
            blanks.extend(supplied(text, attribute).unwrap_or(vec![whole]));
        }
    }
    let is_blank = |at| blanks.iter().any(|blank: &Range<usize>| blank.contains(&at));
    text.char_indices().map(|(at, c)| if c != '\n' && is_blank(at) { ' ' } else { c }).collect()
}

/// The parts of an attribute that must go, or `None` if nothing of it would be left.
fn supplied(text: &str, item: &Range<usize>) -> Option<Vec<Range<usize>>> {
    let mut rest = &text[item.clone()];
    while let Some(comment) = rest.trim_start().strip_prefix("//") {
        rest = comment.split_once('\n').map_or("", |(_, after)| after);
    }
    let head = rest.split(['(', ',']).next().unwrap_or_default();
    let name = head.split("//").next().unwrap_or_default();
    let conditions = match name.trim() {
        "cfg_attr" => 1,
        "feature" => 0,
        name => return (!SUPPLIED.contains(&name)).then(Vec::new),
    };
    let inner = items(text, item.end - rest.len() + head.len() + 1).into_iter().skip(conditions);
    let parts: Vec<_> = inner.map(|inner| (supplied(text, &inner), inner)).collect();
    let is_left = parts.is_empty() || parts.iter().any(|(blanks, _)| blanks.is_some());
    is_left
        .then(|| parts.into_iter().flat_map(|(blanks, all)| blanks.unwrap_or(vec![all])).collect())
}

/// The items from `start` to the bracket that closes their list, each with its comma.
fn items(text: &str, start: usize) -> Vec<Range<usize>> {
    let (mut items, mut from, mut depth) = (Vec::new(), start, 0);
    let mut characters = text.get(start..).unwrap_or_default().char_indices();
    while let Some((offset, character)) = characters.next() {
        let at = start + offset;
        match character {
            '"' => drop(characters.find(|&(_, c)| c == '"')),
            '/' if text[at..].starts_with("//") => drop(characters.find(|&(_, c)| c == '\n')),
            '(' | '[' => depth += 1,
            ')' | ']' if depth > 0 => depth -= 1,
            ')' | ']' => {
                items.extend(Some(from..at).filter(|last| !text[last.clone()].trim().is_empty()));
                return items;
            }
            ',' if depth == 0 => items.push(std::mem::replace(&mut from, at + 1)..at + 1),
            _ => {}
        }
    }
    Vec::new()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_supplied_attributes_go() {
        let old = "#![cfg_attr(\n  target_os = \"cuda\",\n  no_std, // a (note\n  \
                   feature(register_attr, asm_experimental_arch),\n  register_attr(nvvm_internal)\n)]";
        for (written, left) in [
            (old, ""),
            ("#![no_std]\n#![allow(unused)]", "#![allow(unused)]"),
            ("#![feature(register_attr, core_intrinsics)]", "#![feature(core_intrinsics)]"),
            ("#![cfg_attr(any(a,b), no_std, feature(x))]", "#![cfg_attr(any(a,b),feature(x))]"),
            ("#![cfg_attr(not(feature = \"std\"), no_std)] fn", "fn"),
            ("//#![no_std]\n#![doc=\"no_std]\"]", "//#![no_std]#![doc=\"no_std]\"]"),
            ("#![feature(no_std", "#![feature(no_std"),
            ("#![feature]", "#![feature]"),
        ] {
            let kept = without_supplied_attributes(written);
            assert_eq!(kept.split_whitespace().collect::<String>(), left);
            assert_eq!(
                (kept.len(), kept.lines().count()),
                (written.len(), written.lines().count())
            );
        }
    }
}
