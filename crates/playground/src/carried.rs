//! The committed PTX of the built-in kernels and of the pitfalls, with their sources.

use include_dir::{Dir, include_dir};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::OnceLock;
use warplab::internal::{Origin, Program};

pub struct Carried {
    folder: &'static str,
    ptx: &'static str,
    record: &'static str,
    src: Dir<'static>,
    program: OnceLock<Program>,
}

pub static KERNELS: Carried = Carried {
    folder: "kernels-gpu",
    ptx: include_str!("../../../kernels-gpu/ptx/kernels.ptx"),
    record: include_str!("../../../kernels-gpu/ptx/kernels.json"),
    src: include_dir!("$CARGO_MANIFEST_DIR/../../kernels-gpu/src"),
    program: OnceLock::new(),
};

pub static PITFALLS: Carried = Carried {
    folder: "kernels-gpu/pitfalls",
    ptx: include_str!("../../../kernels-gpu/pitfalls/ptx/pitfalls.ptx"),
    record: include_str!("../../../kernels-gpu/pitfalls/ptx/pitfalls.json"),
    src: include_dir!("$CARGO_MANIFEST_DIR/../../kernels-gpu/pitfalls/src"),
    program: OnceLock::new(),
};

/// The part of a build record that has ptxas's figures, by kernel and then by architecture.
#[derive(Deserialize)]
struct Record {
    kernels: BTreeMap<String, BTreeMap<String, Usage>>,
}

#[derive(Deserialize)]
struct Usage {
    registers: u32,
}

impl Carried {
    pub fn program(&self) -> Program {
        self.program.get_or_init(|| self.parse()).clone()
    }

    /// The kernel as its source file has it, with the comment above it.
    pub fn code(&self, kernel: &str) -> String {
        let start = format!("fn {kernel}(");
        let code = self.files().find_map(|(_, text)| {
            let (above, from) = text.split_at(text.find(&start)?);
            let first = above.lines().rev().take_while(|line| !line.is_empty());
            let mut lines: Vec<_> = first.collect();
            lines.reverse();
            let body: Vec<_> = from.lines().take_while(|line| *line != "}").collect();
            Some(format!("{}{}\n}}\n", lines.join("\n"), body.join("\n")))
        });
        code.expect("a carried kernel is in its crate's sources")
    }

    /// By the paths that the line table gives them.
    fn files(&self) -> impl Iterator<Item = (String, &'static str)> {
        let files = self.src.files();
        files.filter_map(|it| Some((format!("src/{}", it.path().display()), it.contents_utf8()?)))
    }

    fn parse(&self) -> Program {
        let record: Record =
            serde_json::from_str(self.record).expect("a committed record is sound");
        let registers = record.kernels.into_iter().map(|(kernel, by_arch)| {
            (kernel, by_arch.into_iter().map(|(arch, used)| (arch, used.registers)).collect())
        });
        let origin = Origin::Carried { folder: self.folder, files: self.files().collect() };
        let program = Program::parse(self.folder, self.ptx.into()).expect("committed PTX parses");
        Program { registers: registers.collect(), ..program.with_origin(origin) }
    }
}
