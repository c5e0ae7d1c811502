//! One source file, under both compilers.

use crate::support::{Finish, assert_mentions, root};
use crate::toolchain::{folder, line_of, warplab_in};
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use warplab_toolchain::{Compiler, Toolchain};

const LIBRARY: &str = include_str!("../kernels/library.rs");
const COMPILERS: [&str; 2] = ["light", "full"];

fn kernels() -> PathBuf {
    root().join("tests/toolchain/kernels")
}

fn compile(file: &str, compiler: Compiler) -> String {
    let toolchain = Toolchain::locate().unwrap();
    assert!(toolchain.has(compiler), "{compiler} is not installed");
    toolchain
        .compile_file(&kernels().join(file), Some(compiler), &Default::default(), &|_| ())
        .unwrap()
        .ptx
}

/// The report of a launch from `library.rs`, under each compiler.
fn under_both(words: &str, code: i32) -> [Value; 2] {
    COMPILERS.map(|compiler| {
        let mut run = warplab_in(kernels(), &format!("run library.rs {words}"));
        let report = run.env("WARPLAB_COMPILER", compiler).json(code);
        assert_eq!(report["compiler"], compiler);
        report
    })
}

/// The start of the last buffer.
fn result(report: &Value) -> Vec<f64> {
    let first = report["buffers"].as_array().unwrap().last().unwrap()["first"].as_array().unwrap();
    first.iter().map(|element| element.as_str().unwrap().parse().unwrap()).collect()
}

#[test]
#[ignore = "needs the kernel compilers"]
fn no_barrier_is_copied() {
    for compiler in [Compiler::Light, Compiler::Full] {
        let ptx = compile("barriers.rs", compiler);
        let kernels: Vec<_> = ptx.split(".entry ").skip(1).collect();
        assert_eq!(kernels.len(), 6);
        for kernel in kernels.iter().filter_map(|rest| rest.split("\n}\n").next()) {
            let barriers = kernel.matches("bar.sync").count() + kernel.matches("call.uni").count();
            assert_eq!(barriers, 1, "{compiler}: {kernel}");
        }
    }
}

#[test]
#[ignore = "needs the kernel compilers"]
fn ptxas_takes_what_both_compilers_write() {
    let ptxas = Toolchain::locate().unwrap().cache().join("full/cuda/bin/ptxas");
    for compiler in [Compiler::Light, Compiler::Full] {
        let dir = folder(&[("k.ptx", &compile("library.rs", compiler))]);
        let args = ["-v", "-arch=sm_90", "--entry=dynamic_beside_static,atomics,maths", "k.ptx"];
        let run = std::process::Command::new(&ptxas).args(args).current_dir(&dir).finish().exits(0);
        // The static array alone: dynamic shared memory has no size in the PTX.
        assert_mentions(&run.stderr, &[" 16 bytes smem"]);
    }
}

#[test]
#[ignore = "needs the kernel compilers"]
fn dynamic_shared_memory_lies_beside_a_static_array() {
    let launch = "dynamic_beside_static --grid 1 --block 4 --shared 16 --arg slice:u32:4=iota --arg u32:4=uninit";
    for report in under_both(launch, 0) {
        assert_eq!(result(&report), [3.0, 12.0, 21.0, 30.0]);
        assert_eq!(report["static_shared_bytes"], 16);
    }
}

#[test]
#[ignore = "needs the kernel compilers"]
fn float_maths_is_close_to_the_hosts() {
    let x = 1.5f64;
    let expected = [x.sqrt(), x.floor(), x.exp(), x.ln(), x.sin(), x.cos(), x.tanh(), -x.powi(3)];
    for report in under_both("maths --grid 1 --block 1 --arg f32=1.5 --arg f32:8=uninit", 0) {
        approx::assert_abs_diff_eq!(result(&report)[..], expected[..], epsilon = 1e-5);
    }
}

#[test]
#[ignore = "needs the kernel compilers"]
fn atomics_votes_and_shuffles_work() {
    for report in under_both("atomics --grid 1 --block 32 --arg u32:5=zeros", 0) {
        assert_eq!(result(&report), [496.0, 31.0, 15.0, 5.0, 7.0]);
    }
}

#[test]
#[ignore = "needs the kernel compilers"]
fn a_pointer_is_asked_for_its_space_twice() {
    for report in under_both("spaces --grid 1 --block 1 --arg u32:2=uninit", 0) {
        assert_eq!(result(&report), [1.0, 0.0]);
    }
}

#[test]
#[ignore = "needs the kernel compilers"]
fn addresses_that_depend_on_a_bool_and_its_opposite_are_right() {
    for (is_first, expected) in [(1, [3.0, 8.0]), (0, [4.0, 7.0])] {
        let arguments = format!("--arg u32:9=iota --arg u32={is_first} --arg u32:2=uninit");
        for report in under_both(&format!("steps_back --grid 1 --block 1 {arguments}"), 0) {
            assert_eq!(result(&report), expected);
        }
    }
}

#[test]
#[ignore = "needs the light compiler"]
fn a_debug_build_gives_the_same_results() {
    for launch in [
        "atomics --grid 1 --block 32 --arg u32:5=zeros",
        "maths --grid 1 --block 1 --arg f32=2.5 --arg f32:8=zeros",
        "dynamic_beside_static --grid 1 --block 4 --shared 16 --arg slice:u32:4=iota --arg u32:4=0",
        "indices --grid 1x1x2 --block 2x2 --arg u32:8=uninit",
        "spaces --grid 1 --block 1 --arg u32:2=uninit",
    ] {
        let [run, debug] = ["run", "debug"].map(|command| {
            let mut command = warplab_in(kernels(), &format!("{command} library.rs {launch}"));
            command.env("WARPLAB_COMPILER", "light").json(0)
        });
        assert_eq!(result(&debug), result(&run), "{launch}");
        assert_eq!(debug["static_shared_bytes"], run["static_shared_bytes"], "{launch}");
    }
}

#[test]
#[ignore = "needs the kernel compilers"]
fn thread_indices_agree() {
    for report in under_both("indices --grid 1x2x1 --block 2x1x2 --arg u32:8=uninit", 0) {
        assert_eq!(result(&report), [0.0, 1.0, 100.0, 101.0, 10.0, 11.0, 110.0, 111.0]);
    }
}

#[test]
#[ignore = "needs the kernel compilers"]
fn a_fault_in_inlined_library_code_is_at_the_users_line() {
    let launch = "overrun_in_an_unrolled_loop --grid 1 --block 1 --arg u32:16=zeros --arg u32:9=zeros --arg u64=16";
    for report in under_both(launch, 1) {
        let findings = report["findings"].as_array().unwrap();
        let lines: Vec<_> = findings.iter().map(|finding| &finding["source"]["line"]).collect();
        assert_eq!(lines, [line_of(LIBRARY, "short.add(i)")]);
    }
}

#[test]
#[ignore = "needs the kernel compilers"]
fn kernels_print_and_panic() {
    let launch = |at| format!("prints --grid 1 --block 1 --arg slice:u32:4=7 --arg u64={at}");
    for report in under_both(&launch(2), 0) {
        assert_eq!(report["output"], "element 2 is 7\n");
    }
    for report in under_both(&launch(4), 1) {
        assert_eq!(report["findings"][0]["kind"], "trap");
        assert_eq!(report["findings"][0]["source"]["line"], line_of(LIBRARY, "println!"));
    }
}

#[test]
#[ignore = "needs the kernel compilers"]
fn a_compile_error_names_the_users_file() {
    let source =
        "use cuda_std::prelude::*;\n#[kernel]\npub unsafe fn k(a: *mut f32) {\n    *a = 1;\n}\n";
    let dir = folder(&[]);
    let file = dir.path().join("07 my kernel.rs");
    fs::write(&file, source).unwrap();
    for compiler in COMPILERS {
        let mut run = warplab_in(root(), "run --grid 1 --block 1");
        let message =
            run.arg(&file).arg("k").env("WARPLAB_COMPILER", compiler).fails_with("compile-error");
        assert_mentions(&message, &["mismatched types", &format!("--> {}:4:10", file.display())]);
    }
}

#[test]
#[ignore = "needs the kernel compilers"]
fn a_cause_that_rustc_cannot_know_gets_a_note() {
    let kernel = |body| format!("#[cuda_std::kernel]\npub unsafe fn k(a: *mut f32) {{ {body} }}");
    for (source, compilers, note) in [
        ("#[kernel] fn k() {}".into(), &COMPILERS[..], "note: nothing here uses cuda_std"),
        (kernel("*a = (*a).sqrt();"), &COMPILERS, "note: on a GPU, the methods of floats"),
        (kernel("*a = size_of::<f32>() as f32;"), &["full"], "Rust 1.63"),
        (
            kernel("unsafe extern \"C\" { fn erfcx(x: f32) -> f32; } *a = erfcx(*a);"),
            &["light"],
            "calls `erfcx`",
        ),
    ] {
        let dir = folder(&[("k.rs", &source)]);
        for compiler in compilers {
            let mut run = warplab_in(&dir, "run k.rs k --grid 1 --block 1");
            assert_mentions(
                &run.env("WARPLAB_COMPILER", compiler).fails_with("compile-error"),
                &[note],
            );
        }
    }
}

#[test]
#[ignore = "needs the kernel compilers"]
fn no_finding_shows_a_mangled_name() {
    let source = "#[cuda_std::kernel]\npub unsafe fn k(a: *mut u32, i: usize) {\n\
                  let tile = cuda_std::shared_array![u32; 4];\n\
                  *tile.add(i) = 1; cuda_std::thread::sync_threads(); *a = *tile;\n}";
    let dir = folder(&[("k.rs", source)]);
    for compiler in COMPILERS {
        let mut run = warplab_in(&dir, "run k.rs k --grid 1 --block 1 --arg u32:1=0 --arg u64=4");
        let report = run.env("WARPLAB_COMPILER", compiler).json(1);
        assert_eq!(report["findings"][0]["message"], "write past the end of a shared array");
    }
}
