//! Assembles the DWARF that PTX spells as `.b8`, `.b32` and `.b64` lines.
//!
//! PTX has no addresses. Here a label's address is its line in the text, which each instruction
//! knows of itself too, and any other symbol's is its place in [`Sections::symbols`].

use std::collections::HashMap;

#[derive(Default)]
pub struct Sections<'t> {
    pub info: Vec<u8>,
    pub abbreviations: Vec<u8>,
    pub symbols: Vec<&'t str>,
}

impl<'t> Sections<'t> {
    pub fn assemble(ptx: &'t str) -> Self {
        let label = |(line, text): (u64, &'t str)| Some((text.trim().strip_suffix(':')?, line));
        let labels: HashMap<_, _> = (1..).zip(ptx.lines()).filter_map(label).collect();
        let (mut sections, mut section) = (Self::default(), "");
        for mut words in ptx.lines().map(str::split_whitespace) {
            let (bytes, word) = match (words.next(), words.next()) {
                (Some(".section"), Some(name)) => {
                    section = name;
                    continue;
                }
                (Some(".b8"), Some(word)) => (1, word),
                (Some(".b16"), Some(word)) => (2, word),
                (Some(".b32"), Some(word)) => (4, word),
                (Some(".b64"), Some(word)) => (8, word),
                _ => continue,
            };
            let value = sections.value(word, &labels).to_le_bytes();
            match section {
                ".debug_info" => sections.info.extend(&value[..bytes]),
                ".debug_abbrev" => sections.abbreviations.extend(&value[..bytes]),
                _ => {}
            }
        }
        sections
    }

    fn value(&mut self, word: &'t str, labels: &HashMap<&str, u64>) -> u64 {
        let (digits, radix) = word.strip_prefix("0x").map_or((word, 10), |digits| (digits, 16));
        if let Ok(number) = i128::from_str_radix(digits, radix) {
            return number as u64;
        }
        if word.starts_with(".debug_") {
            return word.split_once('+').and_then(|(_, offset)| offset.parse().ok()).unwrap_or(0);
        }
        labels.get(word).copied().unwrap_or_else(|| {
            self.symbols.push(word);
            self.symbols.len() as u64 - 1
        })
    }
}
