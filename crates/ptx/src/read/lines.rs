//! The line table: from `.file` and `.loc` to the user's own source line.

use std::collections::{HashMap, HashSet};

use super::cursor::{Cursor, Parsed};
use super::lexer::Kind;
use crate::{Instruction, Module, SourceLine};

/// A file's number, a line and a column.
type Position = [u32; 3];

struct Location {
    position: Position,
    /// The earlier location at which this code was inlined.
    caller: Option<usize>,
}

/// Files may be named after the code that refers to them, so nothing is resolved until the end.
#[derive(Default)]
pub struct LineTable {
    files: Vec<(u32, String)>,
    locations: Vec<Location>,
    /// The latest location at each position in this function, which is what `inlined_at` refers to.
    latest: HashMap<Position, usize>,
    current: Option<usize>,
    /// For each function that has a body: its index, and each instruction's location.
    functions: Vec<(usize, Vec<Option<usize>>)>,
}

impl LineTable {
    pub fn file(&mut self, cursor: &mut Cursor) -> Parsed {
        let number = cursor.count32()?;
        let path = unquoted(cursor.take(Kind::String, "a path in quotes")?.text);
        if cursor.token.kind == Kind::String {
            let complaint = "follows a folder, but a GPU's driver takes the path as one string";
            return Err(cursor.fault(cursor.token, complaint));
        }
        while cursor.eat(",") {
            cursor.count(u64::MAX)?;
        }
        self.files.push((number, path));
        Ok(())
    }

    pub fn location(&mut self, cursor: &mut Cursor) -> Parsed {
        let own = position(cursor)?;
        let mut caller = None;
        while cursor.eat(",") {
            if cursor.eat("inlined_at") {
                let call = position(cursor)?;
                caller =
                    Some(self.latest.get(&call).copied().unwrap_or_else(|| self.add(call, None)));
            } else {
                cursor.expect("function_name")?;
                cursor.advance();
                cursor.offset()?;
            }
        }
        self.current = Some(self.add(own, caller));
        Ok(())
    }

    fn add(&mut self, position: Position, caller: Option<usize>) -> usize {
        self.latest.insert(position, self.locations.len());
        self.locations.push(Location { position, caller });
        self.locations.len() - 1
    }

    pub fn begin_function(&mut self, index: usize) {
        self.latest = HashMap::new();
        self.current = None;
        self.functions.push((index, Vec::new()));
    }

    pub fn note_instruction(&mut self) {
        if let Some((_, locations)) = self.functions.last_mut() {
            locations.push(self.current);
        }
    }

    pub fn apply(self, module: &mut Module) {
        let numbered = self.files.iter().zip(0..).filter(|((_, path), _)| !is_library(path));
        let user_files: HashMap<u32, u32> =
            numbered.map(|((number, _), index)| (*number, index)).collect();
        let mut lines: Vec<Option<SourceLine>> = Vec::with_capacity(self.locations.len());
        for &Location { position: [number, line, column], caller } in &self.locations {
            let file = user_files.get(&number).filter(|_| line != 0);
            let own = file.map(|&file| SourceLine { file, line, column, approximate: false });
            lines.push(own.or_else(|| lines[caller?]));
        }
        let collectives = self.files.iter().filter(|(_, path)| is_group_collective(path));
        let collectives: HashSet<u32> = collectives.map(|(number, _)| *number).collect();
        for (index, locations) in self.functions {
            let Some(body) = &mut module.functions[index].body else { continue };
            for (instruction, location) in body.instructions.iter_mut().zip(locations) {
                instruction.source = location.and_then(|location| lines[location]);
                instruction.in_group_collective = location
                    .is_some_and(|at| collectives.contains(&self.locations[at].position[0]));
            }
            fill_gaps(&mut body.instructions);
        }
        module.files = self.files.into_iter().map(|(_, path)| path).collect();
    }
}

fn position(cursor: &mut Cursor) -> Parsed<Position> {
    Ok([cursor.count32()?, cursor.count32()?, cursor.count32()?])
}

/// An instruction with no user line takes the last one before it, or else the function's first.
fn fill_gaps(instructions: &mut [Instruction]) {
    let mut nearest = instructions.iter().find_map(|instruction| instruction.source);
    for instruction in instructions {
        match instruction.source {
            Some(own) => nearest = Some(own),
            None => {
                instruction.source = nearest.map(|line| SourceLine { approximate: true, ..line })
            }
        }
    }
}

/// Undoes the escapes that compilers write in paths: `\\`, `\"` and three octal digits.
fn unquoted(literal: &str) -> String {
    let mut rest = &literal.as_bytes()[1..literal.len() - 1];
    let mut path = Vec::new();
    loop {
        let (byte, tail) = match rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', tail @ ..] => {
                ((a & 7) << 6 | (b & 7) << 3 | c & 7, tail)
            }
            [b'\\', byte @ (b'\\' | b'"'), tail @ ..] | [byte, tail @ ..] => (*byte, tail),
            [] => return String::from_utf8_lossy(&path).into_owned(),
        };
        path.push(byte);
        rest = tail;
    }
}

fn is_group_collective(path: &str) -> bool {
    let mut parts = path.rsplit(['/', '\\']);
    let name = parts.next().unwrap_or_default();
    let in_details = parts.take(2).eq(["details", "cooperative_groups"]);
    name == "cooperative_groups.h"
        || in_details && (name.ends_with("reduce.h") || name.ends_with("scan.h"))
}

/// Whether a path is in Rust's own libraries, cuda_std, a downloaded crate, or the CUDA or system headers.
fn is_library(path: &str) -> bool {
    let parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
    let versioned = |part: &str, name: &str| {
        part.strip_prefix(name)
            .is_some_and(|rest| rest.bytes().all(|b| b"-.0123456789".contains(&b)))
    };
    (0..parts.len()).any(|start| match parts[start..] {
        [
            "library",
            "core" | "alloc" | "std" | "stdarch" | "compiler-builtins" | "portable-simd",
            _,
            ..,
        ] => true,
        ["rustlib", "src", ..] | ["registry", "src", _, _, ..] | ["git", "checkouts", ..] => true,
        ["cuda_std.rs" | "__nv_nvrtc_builtin_header.h"] => true,
        ["bin", "..", "include" | "targets", ..] | ["targets", _, "include", ..] => true,
        ["nvidia" | "CUDA", _, "include", ..]
        | ["site-packages", "numba" | "numba_cuda" | "cupy", ..] => true,
        ["usr", "include" | "lib", ..] | ["rustc" | "rust" | "registry", _, _, ..]
            if start == 0 =>
        {
            true
        }
        ["vendor", _, "src", ..] => true,
        ["local" | "opt", toolkit, "include", ..] => versioned(toolkit, "cuda"),
        [package, "src", ..] => versioned(package, "cuda_std"),
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn libraries_are_told_from_user_code() {
        for path in [
            "/rustc/4b91a6ea/library/core/src/ptr/mod.rs",
            "library/alloc/src/vec/mod.rs",
            "/home/u/.cargo/registry/src/index-1949/libm-0.2.8/src/math/sin.rs",
            "cuda_std-0.2.2/src/thread.rs",
            "/usr/local/cuda/bin/../targets/x86_64-linux/include/sm_30_intrinsics.hpp",
            "/usr/local/cuda-12.4/include/cub/block/block_scan.cuh",
            r"C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v12.4\include\cuda_fp16.hpp",
            "/usr/include/c++/12/cmath",
        ] {
            assert!(is_library(path), "{path}");
        }
        for path in [
            "src/scale.rs",
            "/home/u/cuda/include/mine.cuh",
            "/home/u/rust/core/src/lib.rs",
            "library/a.cu",
        ] {
            assert!(!is_library(path), "{path}");
        }
    }

    #[test]
    fn escapes_in_paths_are_undone() {
        assert_eq!(unquoted(r#""C:\\caf\303\251\\\"a\".cu""#), r#"C:\café\"a".cu"#);
    }
}
