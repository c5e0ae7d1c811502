//! What follows the `#` of an address: `v=1&view=kernel&size=37x11`.
//!
//! Teachers keep links, so a key's meaning, and the default for a key that is left out, never
//! change within a version.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::fmt;

const VERSION: u32 = 1;
/// Far more than the longest state, yet little enough to read on every keystroke.
const MOST_BYTES: usize = 16 << 10;
/// Of one value. Past a formula's own limit, so that a formula which is too long is told so.
const MOST_CHARACTERS: usize = 400;

/// What is left as it is survives Markdown, mail and chat. A `+` is a plus, never a space.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'_').remove(b'.').remove(b'-').remove(b',').remove(b'+').remove(b'/');

/// Keys and their values, as they were typed, in the order in which they were first given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link(Vec<(String, String)>);

impl Link {
    pub fn parse(address: &str) -> Result<Self, String> {
        if address.len() > MOST_BYTES {
            return Err(format!("the link is over the limit of {} KiB", MOST_BYTES >> 10));
        }
        let mut link = Self::default();
        for pair in address.trim_start_matches('#').split('&').filter(|pair| !pair.is_empty()) {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            let [key, value] = [key, value].map(|it| percent_decode_str(it).decode_utf8_lossy());
            if link.get(&key).is_some() {
                return Err(format!("the link gives `{key}` twice. Take one out"));
            }
            link.set(&key, &value);
        }
        match link.get("v").map_or(Ok(VERSION), str::parse) {
            Ok(VERSION) => link.remove("v"),
            Ok(newer @ VERSION..) => {
                return Err(format!(
                    "the link is of version {newer}, and this playground reads version {VERSION}. \
                     Open it in a newer one"
                ));
            }
            _ => return Err(format!("the link's `v` is no version. Make it `v={VERSION}`")),
        }
        Ok(link)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|pair| pair.0 == key).map(|pair| pair.1.as_str())
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|pair| pair.0.as_str())
    }

    pub fn set(&mut self, key: &str, value: &str) {
        let value = value.chars().take(MOST_CHARACTERS).collect();
        match self.0.iter_mut().find(|pair| pair.0 == key) {
            Some(pair) => pair.1 = value,
            None => self.0.push((key.into(), value)),
        }
    }

    pub fn remove(&mut self, key: &str) {
        self.retain(|other| other != key);
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|pair| keep(&pair.0));
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v={VERSION}")?;
        self.0.iter().try_for_each(|(key, value)| {
            write!(
                f,
                "&{}={}",
                utf8_percent_encode(key, ESCAPED),
                utf8_percent_encode(value, ESCAPED)
            )
        })
    }
}
