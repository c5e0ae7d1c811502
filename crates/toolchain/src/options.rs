//! What a user may choose about a compile.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Each target, with the oldest PTX version from 7.8 on that has it.
const TARGETS: [(&str, u32); 15] = [
    ("sm_70", 78),
    ("sm_72", 78),
    ("sm_75", 78),
    ("sm_80", 78),
    ("sm_86", 78),
    ("sm_87", 78),
    ("sm_88", 90),
    ("sm_89", 78),
    ("sm_90", 78),
    ("sm_90a", 80),
    ("sm_100", 86),
    ("sm_103", 88),
    ("sm_110", 90),
    ("sm_120", 87),
    ("sm_121", 88),
];

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// In place of the manifest's, which is sm_70 by default.
    pub arch: Option<Target>,
    pub features: Vec<String>,
    pub no_default_features: bool,
    /// Overflow checks and debug assertions.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub checked: bool,
    /// Code to compile after the last line of a single file.
    #[serde(skip)]
    pub appendix: String,
}

impl Options {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// The oldest GPU architecture that the PTX is to run on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Target(usize);

impl Target {
    /// 86 for sm_86.
    pub(crate) fn number(self) -> u32 {
        self.to_string().trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or_default()
    }

    /// 78 for PTX 7.8.
    pub(crate) fn ptx_version(self) -> u32 {
        TARGETS[self.0].1
    }

    /// The numbers of this architecture and of the older ones, whose instructions it has too.
    pub(crate) fn includes(self) -> impl Iterator<Item = u32> {
        (0..=self.0).map(|index| Self(index).number())
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.to_lowercase().replace("compute", "").replace("sm", "");
        let name = format!("sm_{}", digits.replace(['_', '.'], ""));
        TARGETS.iter().position(|(known, _)| *known == name).map(Self).ok_or_else(|| {
            let known = TARGETS.map(|(name, _)| name).join(", ");
            format!("`{text}` is no target that kernels compile for; choose one of {known}")
        })
    }
}

impl TryFrom<String> for Target {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Target> for String {
    fn from(target: Target) -> Self {
        target.to_string()
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(TARGETS[self.0].0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_read_as_people_write_it() {
        for text in ["sm_86", "SM86", "8.6", "compute_86"] {
            assert_eq!(text.parse::<Target>().unwrap().to_string(), "sm_86");
        }
        assert_eq!("sm_90a".parse::<Target>().unwrap().number(), 90);
        assert!("sm_61".parse::<Target>().unwrap_err().contains("sm_70, sm_72"));
    }
}
