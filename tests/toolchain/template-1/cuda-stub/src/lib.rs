//! cust links against the CUDA toolkit's stub of the driver library. This builds such a stub, so
//! no toolkit is needed. When the program runs, the real driver takes the stub's place.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// What each function of the stub answers, should it ever run.
const NO_DEVICE: u32 = 100;

/// Called by the build scripts of cust and of cust_raw, which declares the driver's functions.
pub fn include_cuda() {
    let Ok(declarations) = fs::read_to_string("src/cuda.rs") else { return };
    let names = declarations.split("pub fn cu").skip(1).filter_map(|rest| rest.split('(').next());
    let stub: String = names
        .map(|name| format!("#[no_mangle] extern \"C\" fn cu{name}() -> u32 {{ {NO_DEVICE} }}\n"))
        .collect();

    let variable = |name| env::var(name).expect("cargo sets it for a build script");
    let out = PathBuf::from(variable("OUT_DIR"));
    fs::write(out.join("stub.rs"), stub).expect("OUT_DIR is writable");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.args(["stub.rs", "--crate-type=cdylib", "--target", &variable("TARGET")]);
    let (name, library) = match variable("CARGO_CFG_TARGET_OS").as_str() {
        "windows" => ("nvcuda", "nvcuda.dll"),
        "linux" => {
            rustc.arg("-Clink-arg=-Wl,-soname,libcuda.so.1");
            ("cuda", "cuda")
        }
        _ => ("cuda", "cuda"),
    };
    let built = rustc.args(["--crate-name", name]).current_dir(&out).status();
    assert!(built.is_ok_and(|status| status.success()), "rustc could not build the CUDA stub");
    println!("cargo:rustc-link-search=native={}", out.display());
    println!("cargo:rustc-link-lib=dylib={library}");
}
