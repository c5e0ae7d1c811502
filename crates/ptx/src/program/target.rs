//! The GPUs that a module is written for.

use std::fmt;

/// A PTX version: major and minor.
pub type Version = (u32, u32);

/// What `.target` names.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Target {
    /// Ten times the compute capability: 70 for `sm_70`.
    pub sm: u32,
    pub portability: Portability,
}

/// Which GPUs beside the target's own can load the module.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Portability {
    /// `sm_90`: every later one.
    #[default]
    Onward,
    /// `sm_100f`: later ones of the same major version.
    Family,
    /// `sm_90a`: none.
    Exact,
}

/// The PTX version that first had each target.
#[rustfmt::skip]
const INTRODUCED: [(u32, Version); 25] = [
    (20, (2, 0)),
    (30, (3, 0)), (32, (4, 0)), (35, (3, 1)), (37, (4, 1)), (50, (4, 0)), (52, (4, 1)),
    (53, (4, 2)), (60, (5, 0)), (61, (5, 0)), (62, (5, 0)), (70, (6, 0)), (72, (6, 1)),
    (75, (6, 3)), (80, (7, 0)), (86, (7, 1)), (87, (7, 4)), (88, (9, 0)), (89, (7, 8)),
    (90, (7, 8)), (100, (8, 6)), (101, (8, 6)), (103, (8, 8)), (107, (9, 4)), (110, (9, 0)),
];

impl Target {
    /// Reads `sm_70`, `sm_90a` or `compute_80`. A target newer than any known is taken on trust.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let code = name.strip_prefix("sm_").or(name.strip_prefix("compute_"))?;
        let (digits, portability) = match (code.strip_suffix('a'), code.strip_suffix('f')) {
            (Some(digits), _) => (digits, Portability::Exact),
            (_, Some(digits)) => (digits, Portability::Family),
            _ => (code, Portability::Onward),
        };
        let sm = digits.parse().ok()?;
        let exists = match portability {
            Portability::Onward => true,
            Portability::Family => sm >= 100,
            Portability::Exact => sm >= 90,
        };
        let target = Self { sm, portability };
        (exists && target.introduced().is_some()).then_some(target)
    }

    /// The oldest PTX version that may name it.
    pub(crate) fn introduced(self) -> Option<Version> {
        let plain = match self.sm {
            120 => (8, 7),
            121.. => (8, 8),
            sm => INTRODUCED.iter().find(|row| row.0 == sm)?.1,
        };
        Some(plain.max(match self.portability {
            Portability::Onward => plain,
            Portability::Family => (8, 8),
            Portability::Exact => (8, 0),
        }))
    }

    /// Whether a GPU of this architecture, as in 86 for `sm_86`, loads the module.
    pub fn loads_on(self, sm: u32) -> bool {
        match self.portability {
            Portability::Onward => sm >= self.sm,
            Portability::Family => sm >= self.sm && sm / 10 == self.sm / 10,
            Portability::Exact => sm == self.sm,
        }
    }

    /// The GPUs that load it, in words.
    pub fn devices(self) -> String {
        let sm = self.sm;
        match self.portability {
            Portability::Onward => format!("sm_{sm} or newer"),
            Portability::Family => format!("sm_{sm} to sm_{}9", sm / 10),
            Portability::Exact => format!("exactly sm_{sm}"),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = match self.portability {
            Portability::Onward => "",
            Portability::Family => "f",
            Portability::Exact => "a",
        };
        write!(f, "sm_{}{suffix}", self.sm)
    }
}
