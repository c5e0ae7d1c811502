//! Turns the compiler's messages about a staged copy into messages about the user's files.

use crate::compiler::Compiler;
use crate::source::{KernelCrate, paths};

/// What the tools add to messages that have already said it all.
const NOISE: [&str; 4] =
    ["Build failed", "error: could not compile", "error: aborting due to", "warning: build failed"];

/// How Rust 1.63 and its cargo report a thing that came later.
const SIGNS_OF_NEWER_RUST: &[&str] = &[
    "E0432",
    "E0554",
    "E0599",
    "E0635",
    "E0658",
    "is experimental",
    "are unstable",
    "requires rustc",
    "this version of Cargo is older",
    "found keyword `unsafe`",
    "found keyword `const`",
    "found keyword `mut`",
    "found keyword `use`",
    "cannot be declared unsafe",
    "prefix `c` is unknown",
    "failed to resolve: could not find",
    "in module `core",
    "in module `alloc",
    "cannot find function `size_of",
    "cannot find function `align_of",
];

const NEWER_RUST: &str = "the full compiler is Rust 1.63, edition 2021. If your usual rustc accepts \
    this code, it uses something newer: unset WARPLAB_COMPILER, and the light compiler takes it.";
const NO_KERNEL: &str = "nothing here uses cuda_std. Begin with `use cuda_std::prelude::*;`, and \
    mark each kernel with `#[kernel]`.";
const NO_STD: &str = "a GPU has no `std`. Most of it is there as `core` and `alloc`.";
const FLOAT_METHODS: &str = "on a GPU, the methods of floats come with `use cuda_std::GpuFloat;`.";

/// rustc knows the user's files by their path from the crate's folder.
pub(crate) fn at_users_files(messages: &str, kernels: &KernelCrate) -> String {
    let relocated = |line: &str| {
        let place =
            ["--> ", "::: "].iter().find_map(|arrow| line.trim_start().strip_prefix(arrow))?;
        kernels.files.get(&paths::tidy(&place.rsplitn(3, ':').last()?.replace('\\', "/")))?;
        let arrow = &line[..line.len() - place.len()];
        Some(format!("{arrow}{}", paths::tidy(&kernels.dir.join(place).to_string_lossy())))
    };
    let lines = messages.lines().filter(|line| !is_noise(line));
    let mut lines: Vec<_> = lines.map(|line| relocated(line).unwrap_or(line.into())).collect();
    lines.dedup_by(|line, before| line.is_empty() && before.is_empty());
    lines.join("\n").trim_end().to_owned()
}

fn is_noise(line: &str) -> bool {
    let tallies = |rest: &str| rest.ends_with(" emitted") || rest.contains("(lib) generated ");
    NOISE.iter().any(|noise| line.starts_with(noise))
        || line.strip_prefix("warning: ").is_some_and(tallies)
}

/// Adds the likely cause of a failure, where rustc cannot know it.
pub(crate) fn with_note(messages: String, compiler: Compiler) -> String {
    match note(&messages, compiler) {
        Some(note) => format!("{messages}\n\nnote: {note}"),
        None => messages,
    }
}

fn note(messages: &str, compiler: Compiler) -> Option<&'static str> {
    let has = |signs: &[&str]| signs.iter().any(|sign| messages.contains(sign));
    if has(&["`#[panic_handler]` function required", "cannot find attribute `kernel`"]) {
        return Some(NO_KERNEL);
    }
    if has(&["unlinked crate `std`", "undeclared crate or module `std`", "crate for `std`"]) {
        return Some(NO_STD);
    }
    if has(&["implemented but not in scope"]) && has(&["GpuFloat;"]) {
        return Some(FLOAT_METHODS);
    }
    (compiler == Compiler::Full && has(SIGNS_OF_NEWER_RUST)).then_some(NEWER_RUST)
}

/// Whether today's Rust has found an everyday mistake, which Rust 1.63 would only find again.
pub(crate) fn is_a_slip(errors: &str) -> bool {
    let signs = ["E0277", "E0308", "E0384", "E0425", "error: expected", "unclosed delimiter"];
    signs.iter().any(|sign| errors.contains(sign))
}

/// cuda_builder panics after cargo has said why it built nothing, and the backend panics at code
/// that it cannot take.
pub(crate) fn without_panics(messages: &str) -> String {
    let mut kept = String::new();
    for line in messages.lines() {
        let cause = line.strip_prefix("thread 'rustc' panicked at ");
        if let Some(cause) = cause.or(line.strip_prefix("error: internal compiler error: ")) {
            return format!("{kept}error: rustc_codegen_nvvm cannot compile this code: {cause}\n");
        }
        if line.starts_with("thread 'main' panicked at 'Did not find output file") {
            break;
        }
        kept.extend([line, "\n"]);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_users_files_move_to_their_folder() {
        let kernels = KernelCrate::from_text("course/k.rs".as_ref(), "");
        let messages = " --> ./k.rs:5:4\n ::: library/core/src/ops.rs:9:8\n\nwarning: 1 warning emitted\n\nend";
        assert_eq!(
            at_users_files(messages, &kernels),
            " --> course/k.rs:5:4\n ::: library/core/src/ops.rs:9:8\n\nend"
        );
    }
}
