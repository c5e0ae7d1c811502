//! `[package.metadata.warplab]`: the target, and the launch bounds that `#[kernel]` cannot state.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::options::Target;
use crate::source::KernelCrate;
use crate::source::manifest::get;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub(crate) arch: Option<Target>,
    #[serde(default)]
    kernels: BTreeMap<String, Bounds>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Bounds {
    max_threads: Option<Threads>,
    min_blocks: Option<u32>,
    max_registers: Option<u32>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a number of threads, or a block's shape such as [16, 16]")]
enum Threads {
    Count(u32),
    Shape(Vec<u32>),
}

impl Settings {
    pub(crate) fn of(kernels: &KernelCrate) -> Result<Self> {
        get(&kernels.manifests[""], &["package", "metadata", "warplab"])
            .map_or(Ok(Self::default()), Self::parse)
    }

    fn parse(settings: &toml::Value) -> Result<Self> {
        let parsed: Self =
            settings.clone().try_into().map_err(|cause| fault(format!("{cause}").trim()))?;
        for (kernel, bounds) in &parsed.kernels {
            bounds.check().map_err(|rule| fault(&format!("for `{kernel}`, {rule}")))?;
        }
        Ok(parsed)
    }

    /// Writes each kernel's directives between its parameters and its body.
    pub(crate) fn with_bounds(&self, ptx: &str) -> Result<String> {
        let mut ptx = ptx.to_owned();
        for (kernel, bounds) in &self.kernels {
            let entry = ptx.find(&format!(".entry {kernel}("));
            let body = entry.and_then(|entry| Some(entry + ptx[entry..].find("\n{")?));
            let body = body.ok_or_else(|| fault(&format!("the crate has no kernel `{kernel}`")))?;
            ptx.insert_str(body, &bounds.directives());
        }
        Ok(ptx)
    }
}

impl Bounds {
    fn shape(&self) -> Option<&[u32]> {
        self.max_threads.as_ref().map(|threads| match threads {
            Threads::Count(count) => std::slice::from_ref(count),
            Threads::Shape(shape) => shape,
        })
    }

    fn check(&self) -> std::result::Result<(), &'static str> {
        let is_block = |shape: &[u32]| {
            let threads = shape.iter().fold(1u32, |all, &side| all.saturating_mul(side));
            (1..=3).contains(&shape.len()) && (1..=1024).contains(&threads)
        };
        if !self.shape().is_none_or(is_block) {
            Err("max-threads must be 1 to 1024 threads, on at most three axes")
        } else if self.min_blocks.is_some_and(|blocks| !(1..=32).contains(&blocks)) {
            Err("min-blocks must be 1 to 32")
        } else if self.min_blocks.is_some() && self.max_threads.is_none() {
            Err("min-blocks needs max-threads")
        } else if self.max_registers.is_some_and(|registers| !(16..=255).contains(&registers)) {
            Err("max-registers must be 16 to 255")
        } else {
            Ok(())
        }
    }

    fn directives(&self) -> String {
        let shape = self.shape().map(|shape| {
            let side = |axis| shape.get(axis).unwrap_or(&1);
            format!("{}, {}, {}", side(0), side(1), side(2))
        });
        let mut text = String::new();
        for (directive, value) in [
            (".maxntid", shape),
            (".minnctapersm", self.min_blocks.map(|blocks| blocks.to_string())),
            (".maxnreg", self.max_registers.map(|registers| registers.to_string())),
        ] {
            value.map(|value| write!(text, "\n{directive} {value}"));
        }
        text
    }
}

fn fault(what: &str) -> Error {
    Error::Input(format!("in Cargo.toml's [package.metadata.warplab]: {what}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PTX: &str = ".entry add_all()\n{\n}\n.entry add(\n.param .u32 n\n)\n{\n}\n";

    fn apply(settings: &str) -> Result<String> {
        Settings::parse(&settings.parse::<toml::Table>().unwrap().into())?.with_bounds(PTX)
    }

    #[test]
    fn bounds_go_to_the_named_kernel() {
        let ptx =
            apply("kernels.add = { max-threads = [16, 8], min-blocks = 2, max-registers = 32 }");
        let expected = PTX.replace("n\n)", "n\n)\n.maxntid 16, 8, 1\n.minnctapersm 2\n.maxnreg 32");
        assert_eq!(ptx.unwrap(), expected);
    }

    #[test]
    fn slips_are_named() {
        for (settings, cause) in [
            ("kernels.ad.max-threads = 1", "no kernel `ad`"),
            ("kernels.add.max_threads = 1", "unknown field `max_threads`"),
            ("kernels.add.max-threads = [33, 32]", "1 to 1024"),
            ("kernels.add.max-threads = 'many'", "a number of threads"),
            ("kernels.add.min-blocks = 2", "needs max-threads"),
            ("kernels.add.max-registers = 0", "16 to 255"),
        ] {
            let message = apply(settings).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
