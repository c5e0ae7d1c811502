//! `--allow KIND:KERNEL`

use std::fmt;
use std::str::FromStr;
use warplab_sim::finding::Kind;

#[derive(Clone, Debug)]
pub struct Allowance {
    kind: Kind,
    kernel: String,
}

impl Allowance {
    pub fn excuses(&self, kind: Kind, culprits: &[String]) -> bool {
        self.kind == kind && culprits.contains(&self.kernel)
    }
}

impl FromStr for Allowance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once(':').filter(|(_, kernel)| !kernel.is_empty());
        let (kind, kernel) = parts.ok_or("give a kind and a kernel, as in data-race:histogram")?;
        let unknown = || format!("the kinds are {}", Kind::ALL.map(Kind::name).join(", "));
        let kind = Kind::ALL.into_iter().find(|known| known.name() == kind).ok_or_else(unknown)?;
        Ok(Self { kind, kernel: kernel.into() })
    }
}

impl fmt::Display for Allowance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.kind.name(), self.kernel)
    }
}
