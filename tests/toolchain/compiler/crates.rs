//! `warplab build` on crates as people have them.

use crate::support::{Finish, assert_mentions};
use crate::toolchain::{edit, folder, warplab_in};
use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

const WORKSPACE: [(&str, &str); 5] = [
    (
        "Cargo.toml",
        "[workspace]\nresolver = '3'\nmembers = ['gpu', 'common']\n\
         package = { version = '1.2.3', edition = '2024' }\n\
         dependencies = { cuda_std = '0.2', common = { path = 'common' } }\n",
    ),
    (
        "gpu/Cargo.toml",
        "[package]\nname = 'gpu'\nversion.workspace = true\nedition.workspace = true\n\
         [dependencies]\ncuda_std.workspace = true\ncommon.workspace = true\n\
         [package.metadata.warplab.kernels.store]\nmax-threads = 64\n",
    ),
    (
        "gpu/src/lib.rs",
        "#![cfg_attr(target_os = \"cuda\", no_std, feature(register_attr), register_attr(nvvm_internal))]\n\
         #[cuda_std::kernel]\n\
         pub unsafe fn store(out: *mut u32) {\n    common::store(out.add(1));\n}\n",
    ),
    (
        "common/Cargo.toml",
        "[package]\nname = 'common'\nedition = '2021'\n[dependencies]\ncfg-if = '1'\n",
    ),
    (
        "common/src/lib.rs",
        "#![no_std]\ncfg_if::cfg_if! { if #[cfg(target_os = \"cuda\")] { const VALUE: u32 = 7; } }\n\
         #[inline(never)]\npub unsafe fn store(to: *mut u32) {\n    to.write(VALUE);\n}\n",
    ),
];

const COMPILERS: [&str; 2] = ["light", "full"];

fn under(compiler: &str, dir: impl AsRef<Path>, words: &str) -> Command {
    let mut command = warplab_in(dir, words);
    command.env("WARPLAB_COMPILER", compiler);
    command
}

fn outputs(workspace: &TempDir) -> [String; 3] {
    let read =
        |extension| fs::read_to_string(workspace.path().join(format!("gpu/ptx/gpu.{extension}")));
    ["ptx", "json", "lock"].map(|extension| read(extension).unwrap())
}

#[test]
#[ignore = "needs the kernel compiler"]
fn a_workspace_member_builds_with_its_dependencies_and_only_on_change() {
    COMPILERS.into_iter().for_each(builds_only_on_change);
}

fn builds_only_on_change(compiler: &str) {
    let workspace = folder(&WORKSPACE);
    let was_rebuilt = |words| under(compiler, &workspace, words).json(0)["rebuilt"] == true;
    assert_eq!(
        ["build gpu", "build gpu", "build gpu --force"].map(was_rebuilt),
        [true, false, true]
    );
    let [ptx, _, lock] = outputs(&workspace);
    assert_mentions(&ptx, &[".maxntid 64, 1, 1", "\"src/lib.rs\"", "\"../common/src/lib.rs\""]);
    assert_mentions(&lock, &["name = \"cfg-if\""]);

    edit(&workspace.path().join("common/src/lib.rs"), "= 7", "= 8");
    let run = |rest| under(compiler, &workspace, &format!("run gpu store --grid 1 {rest}"));
    assert_eq!(run("--block 1 --arg u32:2=zeros").json(0)["buffers"][0]["first"][1], "8");
    let overrun = &run("--block 1 --arg u32:1=zeros").json(1)["findings"][0]["source"];
    assert!(overrun["file"].as_str().unwrap().ends_with("common/src/lib.rs"), "{overrun}");
    assert_eq!(overrun["line"], 5);
    assert_mentions(&run("--block 65 --arg u32:2=zeros").fails_with("illegal-launch"), &["64"]);
}

#[test]
#[ignore = "needs the kernel compiler"]
fn the_users_path_line_ends_and_cargo_settings_change_no_byte() {
    COMPILERS.into_iter().for_each(builds_the_same_bytes);
}

fn builds_the_same_bytes(compiler: &str) {
    let plain = folder(&WORKSPACE);
    under(compiler, &plain, "build gpu").json(0);

    let with_crlf = WORKSPACE.map(|(name, text)| (name, text.replace('\n', "\r\n")));
    let mut files: Vec<_> = with_crlf.iter().map(|(name, text)| (*name, text.as_str())).collect();
    let config = "build = { rustflags = ['-Cpanic=unwind'], rustc-wrapper = 'absent' }\nprofile.release.opt-level = 0\n";
    files.push((".cargo/config.toml", config));
    let unusual = folder(&files);
    let mut build = under(compiler, unusual.path().join("gpu"), "build .");
    build.env("RUSTFLAGS", "-Copt-level=0").env("RUSTC_WRAPPER", "absent");
    build.env("CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS", "true");
    build.env("CARGO_TARGET_DIR", unusual.path().join("elsewhere")).json(0);

    assert_eq!(outputs(&unusual), outputs(&plain));
    let cache = warplab_toolchain::Toolchain::locate().unwrap().cache().display().to_string();
    assert!(!outputs(&plain).concat().contains(&cache));
}

#[test]
#[ignore = "needs the kernel compiler"]
fn a_failed_build_says_where_and_why_and_writes_nothing() {
    for (file, from, to, expected) in [
        (
            "common/src/lib.rs",
            "to.write(VALUE)",
            "to.write(1.0)",
            &["--> common/src/lib.rs:5:"][..],
        ),
        (
            "gpu/src/lib.rs",
            "common::",
            "let 1 = 1 else { return };\ncommon::",
            &["--> gpu/src/lib.rs:4:", "Rust 1.63"],
        ),
        ("gpu/Cargo.toml", "kernels.store", "kernels.stor", &["no kernel `stor`"]),
        ("common/Cargo.toml", "'1'", "{ git = 'file:///absent' }", &["`cfg-if` comes from git"]),
        (
            "gpu/Cargo.toml",
            "[dependencies]",
            "[features]\na = ['absent']\n[dependencies]",
            &["`absent`"],
        ),
    ] {
        let workspace = folder(&WORKSPACE);
        edit(&workspace.path().join(file), from, to);
        let message =
            under("full", &workspace, "build gpu").json(2)["error"]["message"].to_string();
        assert_mentions(&message, expected);
        assert!(!message.contains("panicked"), "{message}");
        assert!(!workspace.path().join("gpu/ptx").exists());
    }
}

#[test]
#[ignore = "needs the kernel compilers"]
fn a_crate_that_the_full_compiler_cannot_take_goes_to_the_light_one_with_the_reason() {
    let workspace = folder(&WORKSPACE);
    assert_eq!(under("auto", &workspace, "build").json(0)["compiler"], "full");
    let committed = outputs(&workspace);
    edit(
        &workspace.path().join("gpu/src/lib.rs"),
        "common::",
        "let 1 = 1 else { return };\ncommon::",
    );
    let run =
        under("auto", &workspace, "run . store --grid 1 --block 1 --arg u32:2=0").finish().exits(0);
    assert_mentions(
        &run.stderr,
        &["the full compiler (rustc_codegen_nvvm) cannot take this", "let...else"],
    );
    assert_mentions(&run.stdout, &["the light compiler"]);
    assert_eq!(outputs(&workspace), committed);
    assert_eq!(under("auto", &workspace, "build").json(0)["compiler"], "light");
}
