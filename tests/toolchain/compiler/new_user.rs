//! A new user's first minutes, with the light compiler and a binary that is far from any checkout.

use crate::support::{Finish, Run, assert_mentions, binary};
use crate::toolchain::{edit, folder, line_of};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, iter};
use tempfile::TempDir;

const COMMON_DIVISOR: &str = "
#[kernel]
pub unsafe fn common_divisor(values: &[u32], out: *mut u32) {
    let i = thread::index_1d() as usize;
    let Some(mut divisor) = values.get(i).copied() else { return };
    for lane_mask in [16, 8, 4, 2, 1] {
        let (other, _) = cuda_std::warp::warp_shuffle_xor(u32::MAX, divisor, lane_mask, 32);
        divisor = gcd::binary_u32(divisor, other);
    }
    *out.add(i) = divisor;
}
";

/// Someone who has just typed `warplab new first`.
struct User {
    home: TempDir,
}

impl User {
    fn new() -> Self {
        let user = Self { home: folder(&[]) };
        fs::copy(binary(), user.home.path().join(binary().file_name().unwrap())).unwrap();
        user.types_in(user.home.path(), "warplab new first").exits(0);
        user
    }

    fn file(&self, name: &str) -> PathBuf {
        self.home.path().join("first").join(name)
    }

    fn types(&self, line: &str) -> Run {
        self.types_in(&self.file(""), line)
    }

    fn types_in(&self, dir: &Path, line: &str) -> Run {
        let others = env::var_os("PATH").unwrap();
        let path = iter::once(self.home.path().into()).chain(env::split_paths(&others));
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(dir).env("PATH", env::join_paths(path).unwrap());
        shell.env_remove("CARGO_MANIFEST_DIR").env_remove("GITHUB_ACTIONS");
        // Kept between runs, since cust takes a while to compile.
        shell.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("new-user"));
        shell.env("WARPLAB_COMPILER", "light").env("WARPLAB_DEVICE", "sim");
        shell.env("NO_COLOR", "1").finish()
    }
}

/// `.ci/rustup` runs this one from an empty cache too.
#[test]
#[ignore = "needs the light compiler"]
fn new_an_edit_with_a_shuffle_and_a_dependency_and_run_give_a_verified_result() {
    let user = User::new();
    edit(&user.file("kernels/Cargo.toml"), "[dependencies]\n", "[dependencies]\ngcd = \"2.3\"\n");
    edit(&user.file("kernels/src/lib.rs"), "::*;\n", &format!("::*;\n{COMMON_DIVISOR}"));

    // One lane of each warp lacks the factor 4, so only the whole warp finds the divisor.
    let value = |i: u32| [3, 35][i as usize / 32] * if i % 32 == 21 { 1 } else { 4 * (i + 1) };
    let values: String = (0..64).map(|i| format!("{}\n", value(i))).collect();
    fs::write(user.file("values.txt"), values).unwrap();
    fs::write(user.file("divisors.txt"), "3\n".repeat(32) + &"35\n".repeat(32)).unwrap();
    let launch = "warplab run kernels common_divisor --grid 2 --block 32 \
                  --arg slice:u32@values.txt --arg u32:64=uninit --expect 1=divisors.txt";
    let report = user.types(launch).exits(0).stdout;
    assert_mentions(&report, &["the light compiler", "divisors.txt", "no findings"]);

    edit(&user.file("kernels/src/lib.rs"), "[16, 8,", "[8,");
    user.types(launch).exits(1);
}

#[test]
#[ignore = "needs the light compiler"]
fn the_readmes_launch_and_the_projects_test_follow_each_edit() {
    let user = User::new();
    let readme = fs::read_to_string(user.file("README.md")).unwrap();
    let launch = readme.lines().find(|line| line.starts_with("warplab run")).unwrap();
    user.types(launch).exits(0);
    user.types("warplab exec -- cargo test").exits(0);

    let kernel = user.file("kernels/src/lib.rs");
    edit(&kernel, "i < n", "i <= n");
    let line = line_of(&fs::read_to_string(&kernel).unwrap(), "*data.add(i)");
    for command in ["warplab exec -- cargo test 2>&1", launch] {
        assert_mentions(
            &user.types(command).exits(1).stdout,
            &["out-of-bounds", &format!("kernels/src/lib.rs:{line}"), "*data.add(i)"],
        );
    }

    edit(&kernel, "i <= n", "i <= m");
    assert_mentions(&user.types("cargo build").exits(101).stderr, &["cannot find value `m`"]);
}
