//! Rewrites `.loc` and `.file` so that inlined library code carries the line that called it.
//!
//! The patched rustc_codegen_nvvm does that itself. LLVM's own back end notes the chain of calls
//! in a comment: `.loc 4 2091 9 // /rustc/ptr.rs:2091:9 @[ kernel.rs:6:26 ]`.

use std::collections::{BTreeMap, BTreeSet};

use crate::source::paths;

const LOC: &str = "\t.loc\t";
const FILE: &str = "\t.file\t";

/// The `.file` table goes last, with tidy paths.
pub(super) fn at_users_lines(ptx: &str, is_users_file: &dyn Fn(&str) -> bool) -> Vec<String> {
    let mut files: BTreeMap<u32, String> = ptx.lines().filter_map(file_entry).collect();
    let mut lines = Vec::new();
    for line in ptx.lines().filter(|line| file_entry(line).is_none()) {
        let Some((own, chain)) = line.split_once("//").filter(|_| line.starts_with(LOC)) else {
            lines.push(line.to_owned());
            continue;
        };
        let mut places = chain.trim_end_matches([' ', ']']).split(" @[ ").filter_map(place);
        lines.push(match places.find(|(file, ..)| is_users_file(file)) {
            Some((file, line, column)) => {
                format!("{LOC}{} {line} {column}", number_of(&mut files, file))
            }
            None => own.trim_end().to_owned(),
        });
    }
    let number = |line: &String| line.strip_prefix(LOC)?.split(' ').next()?.parse().ok();
    let used: BTreeSet<u32> = lines.iter().filter_map(number).collect();
    files.retain(|number, _| used.contains(number));
    lines.extend(files.iter().map(|(number, path)| format!("{FILE}{number} \"{path}\"")));
    lines
}

/// Drops each `.loc` that the next one replaces at once.
pub(super) fn without_idle_locations<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let is_location = |index: usize| lines.get(index).is_some_and(|line| line.starts_with(LOC));
    (0..lines.len())
        .filter(|&index| !(is_location(index) && is_location(index + 1)))
        .map(|index| lines[index])
        .collect()
}

fn file_entry(line: &str) -> Option<(u32, String)> {
    let (number, path) = line.strip_prefix(FILE)?.split_once(' ')?;
    // Windows joins paths with a backslash, which stands doubled here.
    let path = path.trim().strip_prefix('"')?.strip_suffix('"')?.replace("\\\\", "/");
    Some((number.parse().ok()?, ascii(&paths::tidy(&path))))
}

/// `file:line:column`, where a column of 0 is left out.
fn place(text: &str) -> Option<(String, u32, u32)> {
    fn split_number(text: &str) -> Option<(&str, u32)> {
        text.rsplit_once(':').and_then(|(rest, number)| Some((rest, number.parse().ok()?)))
    }
    let (rest, last) = split_number(text.trim())?;
    let (file, line, column) =
        split_number(rest).map_or((rest, last, 0), |(file, line)| (file, line, last));
    Some((paths::tidy(&file.replace('\\', "/")), line, column))
}

fn number_of(files: &mut BTreeMap<u32, String>, path: String) -> u32 {
    let path = escaped(&path);
    let known = files.iter().find(|(_, known)| **known == path).map(|(&number, _)| number);
    let number = known.unwrap_or(files.keys().next_back().map_or(1, |last| last + 1));
    files.insert(number, path);
    number
}

/// As LLVM writes a string.
fn escaped(path: &str) -> String {
    ascii(&path.replace('"', "\\\""))
}

/// The driver refuses PTX with any other byte.
fn ascii(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    text.bytes().map(escape).collect()
}
