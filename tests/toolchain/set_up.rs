//! What holds on a machine with no kernel compiler.

use super::{edit, folder, warplab_in};
use crate::support::{Finish, assert_mentions, root};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use warplab_toolchain::KernelCrate;

fn with_no_compiler(dir: &Path, words: &str) -> Command {
    let mut command = warplab_in(dir, words);
    // The light compiler would set itself up.
    command.env("WARPLAB_CACHE", dir.join("cache")).env("WARPLAB_COMPILER", "full");
    command
}

fn kernel_crates(dir: &Path, found: &mut Vec<PathBuf>) {
    let manifest = fs::read_to_string(dir.join("Cargo.toml")).unwrap_or_default();
    if manifest.lines().any(|line| line.starts_with("[package.metadata.warplab")) {
        found.push(dir.to_owned());
    }
    for entry in fs::read_dir(dir).unwrap().map(Result::unwrap) {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_ours = !(name.starts_with('.') || name == "target" || name == "node_modules");
        if is_ours && entry.file_type().unwrap().is_dir() {
            kernel_crates(&entry.path(), found);
        }
    }
}

#[test]
fn all_committed_ptx_comes_from_the_committed_sources() {
    let mut crates = Vec::new();
    kernel_crates(&root(), &mut crates);
    assert!(crates.contains(&root().join("kernels-gpu")));
    crates.retain(|dir| KernelCrate::open(dir).unwrap().fresh_ptx().is_none());
    assert!(crates.is_empty(), "stale PTX; run `cargo run -p host -- build` on each of {crates:?}");
}

#[test]
fn a_new_project_runs_as_written_and_needs_the_compiler_once_edited() {
    let home = folder(&[]);
    let home = home.path();
    assert_eq!(with_no_compiler(home, "new My_App").json(0)["name"], "my-app");
    let manifest = fs::read_to_string(home.join("My_App/Cargo.toml")).unwrap();
    assert_mentions(&manifest, &["name = \"my-app\"", "template-version = 2"]);

    let run =
        "run My_App/kernels scale --grid 1 --block 4 --arg f32:3=iota --arg f32=2 --arg u64=3";
    let report = with_no_compiler(home, run).json(0);
    assert_eq!(report["buffers"][0]["first"], serde_json::json!(["0.0", "2.0", "4.0"]));
    assert_eq!(report["registers"]["from"], "build");

    edit(&home.join("My_App/kernels/src/lib.rs"), "*= factor", "+= factor");
    assert_mentions(
        &with_no_compiler(home, run).fails_with("no-compiler"),
        &["warplab toolchain install"],
    );
}

#[test]
fn ptx_that_was_changed_by_hand_is_not_up_to_date() {
    let home = folder(&[]);
    with_no_compiler(home.path(), "new app").json(0);
    let build = || with_no_compiler(home.path(), "build app/kernels/Cargo.toml");
    assert_eq!(build().json(0)["rebuilt"], false);
    edit(&home.path().join("app/kernels/ptx/gpu_kernels.ptx"), "mul.f32", "add.f32");
    build().fails_with("no-compiler");
}

#[test]
fn what_is_no_kernel_crate_is_refused_with_what_to_give() {
    let home = folder(&[]);
    with_no_compiler(home.path(), "new app").json(0);
    let refusal =
        |words| with_no_compiler(home.path(), words).fails_with("bad-input").replace('\\', "/");
    fs::create_dir_all(home.path().join("host/src")).unwrap();
    fs::write(home.path().join("host/Cargo.toml"), "package.name = 'host'").unwrap();
    assert_mentions(&refusal("build host"), &["does not depend on cuda_std"]);
    with_no_compiler(home.path(), "new other").json(0);
    assert_mentions(&refusal("build"), &["several", "app/kernels", "other/kernels"]);
    assert_mentions(&refusal("build app/kernels/src/lib.rs"), &["is a file", "warplab run"]);
}

#[test]
fn build_finds_the_kernel_crate_of_a_project() {
    let home = folder(&[]);
    with_no_compiler(home.path(), "new app").json(0);
    let report = with_no_compiler(&home.path().join("app"), "build").json(0);
    assert_eq!(
        Path::new(report["ptx"].as_str().unwrap()),
        Path::new("kernels/ptx/gpu_kernels.ptx")
    );
}

#[test]
fn new_overwrites_nothing() {
    let home = folder(&[("app/README.md", "mine")]);
    assert_mentions(
        &with_no_compiler(home.path(), "new app").fails_with("bad-input"),
        &["not empty"],
    );
    assert_eq!(fs::read_dir(home.path().join("app")).unwrap().count(), 1);
}

#[test]
fn missing_prerequisites_are_named_before_anything_is_written() {
    let home = folder(&[]);
    let refusal = |words| {
        with_no_compiler(home.path(), words).env("PATH", home.path()).fails_with("environment")
    };
    let needs: &[&str] = if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        &["cargo 1.84", "C++ compiler", "patch", "pip", "micromamba", "apt-get"]
    } else {
        &["x86-64 Linux"]
    };
    assert_mentions(&refusal("toolchain install"), needs);
    assert_mentions(&refusal("toolchain install --light"), &["rustup"]);
    assert!(!home.path().join("cache").exists());
}

#[test]
fn doctor_gives_the_fix_for_a_missing_compiler() {
    let home = folder(&[]);
    let report = with_no_compiler(home.path(), "doctor").env("PATH", home.path()).json(0);
    let checks = report["checks"].as_array().unwrap();
    let names: Vec<_> = checks.iter().map(|check| &check["name"]).collect();
    assert_eq!(names, ["driver", "gpu", "ptx", "compiler", "disk"]);
    assert_eq!(checks[3]["ok"], false);
    assert_mentions(checks[3]["fix"].as_str().unwrap(), &["warplab toolchain install", "it needs"]);
    let misspelt = with_no_compiler(home.path(), "doctor").env("WARPLAB_COMPILER", "ful").json(0);
    assert_mentions(misspelt["checks"][3]["found"].as_str().unwrap(), &["WARPLAB_COMPILER"]);
}

#[test]
fn a_file_that_cannot_be_compiled_is_refused_before_any_set_up() {
    let home = folder(&[("k.rs", "")]);
    let run = |file: &str, compiler: &str| {
        let mut run = with_no_compiler(home.path(), &format!("run {file} k --grid 1 --block 1"));
        run.env("WARPLAB_COMPILER", compiler).env("PATH", home.path());
        run
    };
    assert_mentions(&run("absent.rs", "light").fails_with("bad-input"), &["absent.rs"]);
    assert_mentions(
        &run("k.rs", "nvcc").fails_with("bad-input"),
        &["WARPLAB_COMPILER", "full, light"],
    );
    assert_mentions(&run("k.rs", "full").fails_with("no-compiler"), &["warplab toolchain install"]);
}
