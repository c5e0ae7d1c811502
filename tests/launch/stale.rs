//! An edited kernel never runs as its old self.

use crate::support::{Finish, assert_mentions, root, warplab};
use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

/// Enough of a checkout for `scale`, with one kernel edited or not.
fn checkout(edit: impl Fn(String) -> String) -> TempDir {
    let copy = TempDir::new().unwrap();
    for folder in ["kernels-gpu", "kernels-gpu/src", "kernels-gpu/ptx", "crates/warplab"] {
        fs::create_dir_all(copy.path().join(folder)).unwrap();
        for file in fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path()) {
            if file.is_file() {
                fs::copy(&file, copy.path().join(folder).join(file.file_name().unwrap())).unwrap();
            }
        }
    }
    let kernel = copy.path().join("kernels-gpu/src/scale.rs");
    fs::write(&kernel, edit(fs::read_to_string(&kernel).unwrap())).unwrap();
    copy
}

/// As `cargo run` starts it.
fn scale_in(checkout: &Path) -> Command {
    let mut command = warplab("scale --n 1000 --variant simple");
    command.env("CARGO_MANIFEST_DIR", checkout.join("host"));
    command
}

fn add_instead_of_multiplying(source: String) -> String {
    source.replacen("(i) *= factor", "(i) += factor", 1)
}

#[test]
fn with_no_compiler_the_old_ptx_does_not_run() {
    let checkout = checkout(add_instead_of_multiplying);
    let message = scale_in(checkout.path())
        .env("WARPLAB_CACHE", checkout.path().join("empty"))
        .env("WARPLAB_COMPILER", "full")
        .fails_with("no-compiler");
    assert_mentions(&message, &["toolchain install"]);
}

#[test]
fn windows_line_ends_are_no_edit() {
    let checkout = checkout(|source| source.replace("\r\n", "\n").replace('\n', "\r\n"));
    scale_in(checkout.path()).env("WARPLAB_CACHE", checkout.path().join("empty")).finish().exits(0);
}

mod compiler {
    use super::*;

    #[test]
    #[ignore = "needs the kernel compiler"]
    fn the_edited_kernel_is_what_runs_and_its_wrong_result_replaces_nothing() {
        let checkout = checkout(add_instead_of_multiplying);
        let output = checkout.path().join("out.csv");
        let run = scale_in(checkout.path()).arg("--output").arg(&output).finish().exits(1);
        assert_mentions(&run.stderr, &["kernels-gpu has changed"]);
        assert_mentions(&run.stdout, &["WRONG: 1,000 of 1,000"]);
        assert!(!output.exists());
    }
}
