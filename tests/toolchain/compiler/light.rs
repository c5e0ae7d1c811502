//! What the light compiler takes beyond the full one.

use crate::support::{Finish, assert_mentions, root};
use crate::toolchain::{edit, folder, warplab_in};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use std::process::Command;

fn light(dir: impl AsRef<Path>, words: &str) -> Command {
    let mut command = warplab_in(dir, words);
    command.env("WARPLAB_COMPILER", "light");
    command
}

fn run_file(words: &str) -> Value {
    light(root().join("tests/toolchain/kernels"), &format!("run {words}")).json(0)
}

fn last_buffer(report: &Value) -> &Value {
    &report["buffers"].as_array().unwrap().last().unwrap()["first"]
}

const STORE: &str = "run gpu store --grid 1 --block 1 --arg u32:1=uninit";

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '2024'\n{rest}")
}

fn storing(value: &str) -> String {
    format!("#[cuda_std::kernel]\npub unsafe fn store(out: *mut u32) {{ *out = {value}; }}\n")
}

#[test]
#[ignore = "needs the light compiler"]
fn todays_rust_and_all_of_core_give_the_right_values() {
    for (launch, expected) in [
        (
            "address_spaces --grid 1 --block 4 --arg u32:4=uninit",
            json!(["1009", "109", "19", "10"]),
        ),
        ("edition_2024 --grid 1 --block 8 --arg slice:u32:7=iota --arg u32:1=0", json!(["4"])),
        (
            "release_and_acquire --grid 4 --block 1 --arg u32:4=uninit --arg u32:1=0 --arg u32:1=0",
            json!(["10"]),
        ),
        (
            "corners --grid 1 --block 1 --shared 8 --arg slice:u32:4=iota --arg u32:1=0",
            json!(["12"]),
        ),
        ("allocates --grid 1 --block 1 --arg u32=7 --arg u32:1=uninit", json!(["12"])),
        (
            "remainder --grid 1 --block 1 --arg f32=1e10 --arg f32=7 --arg f32:1=uninit",
            json!(["4.0"]),
        ),
        (
            "wide_division --grid 1 --block 1 --arg u64=1000000000000 --arg u64=300000000000000000 --arg u64:1=uninit",
            json!(["3333333"]),
        ),
    ] {
        let report = run_file(&format!("current.rs {launch}"));
        assert_eq!(
            (last_buffer(&report), &report["findings"]),
            (&expected, &json!([])),
            "{launch}"
        );
    }
}

#[test]
#[ignore = "needs the light compiler"]
fn kernels_print_as_rust_does() {
    let printed =
        |words| run_file(&format!("prints.rs {words} --grid 1 --block 1"))["output"].take();
    assert_eq!(printed("floats --arg f32=1.5"), "1.50 is 100%s of 1.5\n");
    let expected = "Sample { values: [0.0, 1.0], label: Some(\"a\") }\n";
    assert_eq!(printed("nested --arg slice:f32:2=iota"), expected);
}

#[test]
#[ignore = "needs the light compiler"]
fn an_instruction_needs_its_target() {
    let body = r#"{ let sum: u32;
        core::arch::asm!("redux.sync.add.u32 {}, {}, -1;", out(reg32) sum, in(reg32) 2); sum }"#;
    let dir = folder(&[("übung.rs", &storing(body))]);
    let run =
        |rest| light(&dir, &format!("run übung.rs store --grid 1 --block 1 --arg u32:1=0 {rest}"));
    assert_mentions(&run("").fails_with("invalid-ptx"), &["redux", "sm_80"]);
    assert_eq!(*last_buffer(&run("--arch sm_80").json(0)), json!(["2"]));
    assert_mentions(&run("--arch sm_50").fails_with("usage"), &["sm_70"]);
}

#[test]
#[ignore = "needs the light compiler"]
fn a_single_file_brings_its_modules() {
    let dir = folder(&[
        ("k.rs", &format!("mod util;\n{}", storing("util::deep::VALUE"))),
        ("util.rs", "pub mod deep;"),
        ("util/deep.rs", "pub const VALUE: u32 = 3;"),
    ]);
    let report = light(&dir, "run k.rs store --grid 1 --block 1 --arg u32:1=0").json(0);
    assert_eq!(*last_buffer(&report), json!(["3"]));
}

#[test]
#[ignore = "needs the light compiler"]
fn features_are_chosen_for_one_launch_or_for_the_build() {
    let rest =
        "[dependencies]\ncuda_std = '0.2'\n[features]\ndefault = ['one']\none = []\nten = []\n";
    let value = "u32::from(cfg!(feature = \"one\")) + 10 * u32::from(cfg!(feature = \"ten\"))";
    let dir =
        folder(&[("gpu/Cargo.toml", &manifest("gpu", rest)), ("gpu/src/lib.rs", &storing(value))]);
    let stored = |flags| last_buffer(&light(&dir, &format!("{STORE} {flags}")).json(0))[0].clone();
    assert_eq!(stored(""), "1");
    let kept = fs::read(dir.path().join("gpu/ptx/gpu.ptx")).unwrap();
    assert_eq!(stored("--features ten"), "11");
    assert_eq!(stored("--features ten --no-default-features"), "10");
    assert_eq!(fs::read(dir.path().join("gpu/ptx/gpu.ptx")).unwrap(), kept);
    assert_eq!(light(&dir, "build --features ten").json(0)["rebuilt"], true);
    assert_eq!(stored(""), "1");
    assert_mentions(
        &light(&dir, "build --features tne").fails_with("bad-input"),
        &["`tne`", "one, ten"],
    );
}

#[test]
#[ignore = "needs the light compiler"]
fn a_git_dependency_is_at_the_commit_in_the_users_lock() {
    let dir = folder(&[
        ("numbers/Cargo.toml", &manifest("numbers", "")),
        ("numbers/src/lib.rs", "#![no_std]\npub const VALUE: u32 = 1;\n"),
        ("gpu/src/lib.rs", &storing("numbers::VALUE")),
    ]);
    let succeed = |program: &str, folder: &str, words: &str| {
        let mut command = Command::new(program);
        command.args(words.split(' ')).current_dir(dir.path().join(folder)).finish().exits(0);
    };
    let commit = || {
        succeed("git", "numbers", "add .");
        succeed("git", "numbers", "-c user.name=test -c user.email=test commit -m change");
    };
    succeed("git", "numbers", "init");
    commit();
    let url = format!("file://{}/numbers", dir.path().display());
    let rest = format!("[dependencies]\ncuda_std = '0.2'\nnumbers.git = '{url}'\n[workspace]\n");
    fs::write(dir.path().join("gpu/Cargo.toml"), manifest("gpu", &rest)).unwrap();
    succeed("cargo", "gpu", "generate-lockfile");
    edit(&dir.path().join("numbers/src/lib.rs"), "= 1", "= 2");
    commit();

    // Unforced: where the full compiler is installed, it hands the crate over.
    let run = || warplab_in(&dir, STORE).json(0);
    let report = run();
    assert_eq!((last_buffer(&report), &report["compiler"]), (&json!(["1"]), &json!("light")));
    succeed("cargo", "gpu", "update numbers");
    assert_eq!(*last_buffer(&run()), json!(["2"]));
}

#[test]
#[ignore = "needs the light compiler"]
fn what_a_gpu_cannot_do_is_refused_with_its_cause() {
    let shared = "#[cuda_std::address_space(shared)]\nstatic mut ONES: [u32; 2] = [1; 2];\n";
    for (source, cause) in [
        (format!("{shared}{}", storing("ONES[0]")), "`ONES` has a first value"),
        ("#[cuda_std::kernel]\npub unsafe fn store(out: &mut [u32]) {}".into(), "raw pointer"),
        (storing("std::process::id()"), "`core` and `alloc`"),
        ("#[cuda_std::kernel]\npub unsafe fn store<T>(out: *mut T) {}".into(), "cannot be generic"),
    ] {
        let dir = folder(&[("k.rs", &source)]);
        let message = light(&dir, "run k.rs store --grid 1 --block 1").fails_with("compile-error");
        assert_mentions(&message, &[cause]);
    }
}

#[test]
#[ignore = "needs the light compiler"]
fn an_edited_built_in_kernel_runs_and_leaves_the_committed_ptx_alone() {
    let checkout = folder(&[("crates/warplab/Cargo.toml", "")]);
    for entry in walkdir::WalkDir::new(root().join("kernels-gpu")).into_iter().flatten() {
        let copy = checkout.path().join(entry.path().strip_prefix(root()).unwrap());
        let is_folder = entry.file_type().is_dir();
        if is_folder { fs::create_dir(copy) } else { fs::copy(entry.path(), copy).map(drop) }
            .unwrap();
    }
    let scale = || {
        let mut scale = light(&checkout, "scale --n 1000 --variant simple");
        scale.env("CARGO_MANIFEST_DIR", checkout.path()).finish()
    };
    let source = checkout.path().join("kernels-gpu/src/scale.rs");
    fs::write(&source, fs::read_to_string(&source).unwrap() + "// An edit.\n").unwrap();
    assert_mentions(&scale().exits(0).stderr, &["kernels-gpu has changed", "light compiler"]);
    fs::write(&source, fs::read_to_string(&source).unwrap().replace("*= factor", "+= factor"))
        .unwrap();
    scale().exits(1);
    let ptx = |root: &Path| fs::read(root.join("kernels-gpu/ptx/kernels.ptx")).unwrap();
    assert!(ptx(checkout.path()) == ptx(&root()));
}
