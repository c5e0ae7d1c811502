//! What we change in a source file before a compiler reads it. No line moves.
//!
//! The light compiler's `gpu-rustc` holds this module too, so it uses nothing but `std`.

mod header;

pub(crate) use header::without_supplied_attributes;

const WARP: &str = include_str!("../../../cuda-std/src/warp.rs");
const COMPARE_AND_SWAP: &str = include_str!("../../../cuda-std/src/compare_and_swap.rs");
const PRINT: &str = include_str!("../../assets/print.rs");

/// The files that [`cuda_std`] changes.
pub(crate) const AMENDED: [&str; 3] = ["warp.rs", "atomic/mid.rs", "io.rs"];

/// A file of cuda_std, named from its `src` folder, with what it lacks under either compiler.
pub(crate) fn cuda_std(file: &str, text: &str) -> String {
    let grafted = |added| format!("{text}\nmod added {{\n{added}\n}}\npub use added::*;\n");
    match file {
        "warp.rs" if !text.contains("warp_shuffle") => grafted(WARP),
        "atomic/mid.rs" if !text.contains("compare_and_swap") => grafted(COMPARE_AND_SWAP),
        "io.rs" => text.replace("macro_rules! print", "macro_rules! replaced_print") + PRINT,
        _ => text.to_owned(),
    }
}

/// The same, and without what only rustc_codegen_nvvm and its Rust understand.
pub(crate) fn cuda_std_for_light(file: &str, text: &str) -> String {
    let mut text = text.to_owned();
    if file.ends_with(".rs") && text.contains("asm!(") && !text.contains("arch::asm") {
        text += "\nuse core::arch::asm;\n";
    }
    // The linking step knows dynamic shared memory by its name.
    let text = text.replace("#[nvvm_internal(addrspace(3))]", "");
    let text = text.replace("#[nvvm_internal::addrspace(3)]", "");
    // Beside core's macros of the same names, cuda_std's are ambiguous and cannot be used.
    let text = match file {
        "io.rs" => text.replace("macro_rules! assert_", "macro_rules! replaced_assert_"),
        "lib.rs" => text + "\npub use core::{assert_eq, assert_ne};\n",
        _ => text,
    };
    cuda_std(file, &text)
}
