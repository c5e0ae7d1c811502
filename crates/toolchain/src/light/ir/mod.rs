//! Edits to LLVM's IR, as text, that say what Rust has no words for.
//!
//! LLVM prints one global, instruction or attribute group to a line, so each edit is to a line.

mod debug;
mod instructions;
mod statics;
mod syntax;

pub(super) use self::debug::for_debugging;
use self::statics::Statics;
use self::syntax::{defined_name, with_attribute};
use crate::error::Result;

/// rustc defines it only when it links a program. Allocations call it, and it does nothing.
const ALLOCATOR_MARK: &str = "__rust_no_alloc_shim_is_unstable";

pub(super) struct Module {
    pub(super) text: String,
    /// The names that a host may ask for. All else is the optimiser's to change or drop.
    pub(super) public: Vec<String>,
}

pub(super) fn for_gpu(linked: &str) -> Result<Module> {
    let statics = Statics::of(linked);
    let (mut text, mut public) = (String::with_capacity(linked.len()), Vec::new());
    for line in linked.lines() {
        let edited = if line.starts_with("@llvm.used") || line.starts_with("@llvm.compiler.used") {
            continue;
        } else if line.starts_with('@') {
            public.extend(statics::public_name(line).map(String::from));
            statics.declaration(line)?
        } else if line.starts_with("define ") {
            const VISIBLE: &str = " section \"warplab.visible\"";
            if line.contains(" ptx_kernel ") || line.contains(VISIBLE) {
                public.extend(defined_name(line).map(|name| name.trim_matches('"').to_owned()));
            }
            // Any function may reach a barrier. The optimiser clears those that do not.
            with_attribute(&line.replace(VISIBLE, ""), "convergent")
        } else if line.starts_with("declare ") && line.contains(ALLOCATOR_MARK) {
            format!("define void @{}() {{ ret void }}", defined_name(line).unwrap_or_default())
        } else if line.starts_with("  ") {
            instructions::mended(statics.with_generic_pointers(line))
        } else {
            line.to_owned()
        };
        text.extend([&edited, "\n"]);
    }
    text += &instructions::missing_declarations(&text);
    Ok(Module { text, public })
}

/// A GPU cannot unwind, and a panic's message would cost every kernel registers and stack. So each
/// of the library's functions that only panics becomes a trap at the line that called it.
pub(super) fn with_traps_for_panics(library: &str) -> String {
    let (mut text, mut lines) = (String::with_capacity(library.len()), library.lines());
    let mut only_panics = false;
    while let Some(line) = lines.next() {
        if line.starts_with("define ") && only_panics {
            let head = line.rsplit_once(" #").map_or(line, |(head, _)| head);
            // Traps that were merged would lose their lines.
            text.extend([head, " alwaysinline noreturn nounwind {\n"]);
            text += "  call void @llvm.trap() nomerge\n  unreachable\n}\n";
            lines.find(|line| *line == "}");
        } else {
            text.extend([line, "\n"]);
        }
        let attributes = line.strip_prefix("; Function Attrs:").unwrap_or_default();
        only_panics = attributes.contains(" noreturn");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_static_moves_and_its_users_get_a_generic_pointer() {
        let linked = r#"@_ZN1k4TILE = internal global [8 x i8] zeroinitializer, section "warplab.shared", align 4
@TABLE = constant [4 x i8] c"@_ZN", section "warplab.constant", align 1
@_ZN1k4TILES = internal global ptr @_ZN1k4TILE, align 8
define ptx_kernel void @k() unnamed_addr #0 !dbg !4 {
  store ptr @_ZN1k4TILES, ptr @_ZN1k4TILE, align 8, !dbg !5
"#;
        let expected = r#"@_ZN1k4TILE = internal addrspace(3) global [8 x i8] undef, align 4
@TABLE = addrspace(4) externally_initialized constant [4 x i8] c"@_ZN", align 1
@_ZN1k4TILES = internal global ptr addrspacecast (ptr addrspace(3) @_ZN1k4TILE to ptr), align 8
define ptx_kernel void @k() unnamed_addr convergent #0 !dbg !4 {
  store ptr @_ZN1k4TILES, ptr addrspacecast (ptr addrspace(3) @_ZN1k4TILE to ptr), align 8, !dbg !5
"#;
        let module = for_gpu(linked).unwrap();
        assert_eq!(module.text, expected);
        assert_eq!(module.public, ["TABLE", "k"]);
    }

    #[test]
    fn shared_memory_has_no_first_value() {
        let linked =
            r#"@_ZN1k4ONES17h0123456789abcdefE = global [1 x i8] c"\01", section "warplab.shared""#;
        let message = for_gpu(linked).err().unwrap().to_string();
        assert!(message.contains("`ONES`") && message.contains("MaybeUninit"), "{message}");
    }
}
