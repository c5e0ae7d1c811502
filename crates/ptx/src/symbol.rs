//! The names that authors gave, from the symbols that compilers made of them.

use cpp_demangle::{DemangleOptions, Symbol};

/// A Rust or C++ symbol as a path with no hash or signature, such as `kernels::scale` or
/// `add<float>`. `None` if it is not mangled.
pub fn demangled(symbol: &str) -> Option<String> {
    if let Ok(rust) = rustc_demangle::try_demangle(symbol) {
        return Some(format!("{rust:#}"));
    }
    // Without this prefix, cpp_demangle would read a kernel named `f` as the type `float`.
    let cpp = Symbol::new(symbol).ok().filter(|_| symbol.starts_with("_Z"))?;
    cpp.demangle_with_options(&DemangleOptions::new().no_params().no_return_type()).ok()
}

/// What the source calls a function or a variable, without its path or generic arguments.
pub fn source_name(symbol: &str) -> String {
    let Some(path) = demangled(symbol) else { return symbol.into() };
    let mut depth = 0;
    let mut without_generics = path;
    without_generics.retain(|c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        depth == 0 && c != '>'
    });
    without_generics.rsplit("::").find(|part| !part.is_empty()).unwrap_or_default().into()
}

/// What the source calls a variable; empty if a compiler or cuda_std made the name up.
pub fn variable_name(symbol: &str) -> String {
    let name = source_name(symbol);
    // `shared_array!` calls every array `SHARED`.
    let made_up = name == "SHARED" && name != symbol
        || ["__local_depot", "_Z", "_R"].iter().any(|prefix| name.starts_with(prefix));
    if made_up { String::new() } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compilers_mangling_is_read() {
        for (symbol, name) in [
            ("tile", "tile"),
            ("f", "f"),
            ("_ZZ9transposePKfPfE4tile", "tile"),
            ("_ZZ3sumIfLi4EEvPT_E4part", "part"),
            ("_ZN7kernels5TABLE17h0123456789abcdefE", "TABLE"),
            ("_ZN7kernels9block_sum6SHARED17h0123456789abcdefE", ""),
            ("_Zcuda_std_dyn_shared", ""),
            ("__local_depot3", ""),
            ("_Z99x", ""),
            ("_RNvCs9Xa2b7Qk1_6kernel10WEIGHTS_3D", "WEIGHTS_3D"),
            ("_RNvNvNvCs9Xa2b7Qk1_6kernel4halo12shared_array6SHARED", ""),
        ] {
            assert_eq!(variable_name(symbol), name);
        }
    }

    #[test]
    fn a_cpp_kernel_goes_by_its_source_name() {
        for symbol in ["_Z3addPfi", "_Z3addIfEvPT_i", "_ZN2my3addEPf", "_ZL3add4Pair"] {
            assert_eq!(source_name(symbol), "add");
        }
        for symbol in ["_Z4add2Pf", "_ZN3add3runEv", "_Z3run3add", "_Z9add"] {
            assert_ne!(source_name(symbol), "add", "{symbol}");
        }
    }
}
