//! Rust 1.63 with the compiler's own libraries and the source of `core`, by either route.

use std::path::PathBuf;
use std::process::Command;

use super::fetch;
use super::job::{Job, Step};
use crate::full::{Full, HOST};
use crate::{Result, disk, process};

const COMMIT: &str = "4b91a6ea7258a947e59c6522cd5898e7c0a6a88f";
const VERSION: &str = "1.63.0 (4b91a6ea7 2022-08-08)";
const CONDA_RUST: &[&str] = &[
    "rust=1.63.0=h30be4a0_0 19ead38e3c5f59808b1fd81cd4e5d894cbb52788f3fb93c96197b4851fb93680",
    "rust-std-x86_64-unknown-linux-gnu=1.63.0=hc1431ca_0 \
     3e7dbd659c12a4e41d3a3a56dba61aeab391e38c0a88a5f91c7d4b832b0945c3",
];
const SOURCE_SUM: &str = "ad79e62b57ab06516595da2513369b0285b6e2bde1331c00a4197f492f7fad3d";

pub(super) static FROM_RUSTUP: Step = Step {
    name: "rustup",
    title: "download Rust 1.63 with rustup",
    inputs: &[COMMIT],
    run: from_rustup,
};
pub(super) static FROM_CONDA: Step =
    Step { name: "rust", title: "download Rust 1.63", inputs: CONDA_RUST, run: from_conda };
pub(super) static SOURCE: Step = Step {
    name: "rustc-source",
    title: "download rustc's source",
    inputs: &[SOURCE_SUM],
    run: source,
};
pub(super) static COMPILER: Step =
    Step { name: "rustc", title: "build rustc (the long step)", inputs: &[COMMIT], run: compiler };
pub(super) static LIBRARY: Step = Step {
    name: "library",
    title: "prepare the core library",
    inputs: &[ASM_IN_PRELUDE],
    run: library,
};

/// cuda_std 0.2.2 expects `asm!` in the prelude, where it was before Rust 1.59.
const ASM_IN_PRELUDE: &str =
    "\n#[stable(feature = \"asm\", since = \"1.59.0\")]\npub use crate::arch::asm;\n";

fn source_dir(job: &Job) -> PathBuf {
    job.scratch().join("rustc-1.63.0-src")
}

fn from_rustup(job: &Job) -> Result<()> {
    let components = &["--component", "rustc-dev,rust-src,llvm-tools-preview"];
    fetch::rustup(job, "1.63.0", COMMIT, components, &Full::of(job).rust())
}

fn from_conda(job: &Job) -> Result<()> {
    let rust = Full::of(job).rust();
    fetch::conda(job, &rust, CONDA_RUST)?;
    disk::remove(&rust.join("share/doc"))
}

/// Debian's archive holds the compiler, the library and all the crates they need.
fn source(job: &Job) -> Result<()> {
    let archive = fetch::debian_source(job, "rustc", SOURCE_SUM)?;
    let dir = source_dir(job);
    disk::remove(&dir)?;
    let mut tar = Command::new("tar");
    tar.args(["--no-same-owner", "--exclude=*/src/test", "--exclude=*/src/doc", "-xf"])
        .arg(archive);
    job.run(tar.current_dir(job.scratch()))?;

    // At opt-level 0 this rustc builds sooner, but then needs minutes for `core`.
    let workspace = "workspace.members = ['compiler/rustc']\n\
                     workspace.exclude = ['library', 'vendor']\nprofile.release.opt-level = 1\n";
    disk::write(&dir.join("Cargo.toml"), workspace)?;
    disk::remove(&dir.join("Cargo.lock"))?;
    // Debian leaves out jemalloc, and some files of other crates.
    disk::edit(&dir.join("compiler/rustc/Cargo.toml"), |text| {
        let mut manifest: toml::Table = text.parse().unwrap_or_default();
        for (table, key) in [("dependencies", "jemalloc-sys"), ("features", "jemalloc")] {
            manifest.get_mut(table).and_then(|table| table.as_table_mut()?.remove(key));
        }
        manifest.to_string()
    })?;
    for vendored in disk::list(&dir.join("vendor"))?.iter().filter(|path| path.is_dir()) {
        process::forget_file_sums(vendored)?;
    }
    disk::replace(&dir.join("library"), &Full::of(job).library())
}

/// Stands in for rustup's `rustc-dev`. Cargo goes on from where an interrupted run stopped.
fn compiler(job: &Job) -> Result<()> {
    let (full, source) = (Full::of(job), source_dir(job));
    let mut cargo = full.cargo_build(&source)?;
    cargo.args(["--release", "--package", "rustc-main", "--features", "max_level_info"]);
    cargo.envs([
        // Procedural macros load only into a compiler of the version that built them.
        ("CFG_VERSION", VERSION),
        ("CFG_VER_HASH", COMMIT),
        ("CFG_VER_DATE", "2022-08-08"),
        ("CFG_RELEASE", "1.63.0"),
        ("CFG_RELEASE_CHANNEL", "nightly"),
        ("CFG_COMPILER_HOST_TRIPLE", HOST),
        ("CFG_LIBDIR_RELATIVE", "lib"),
        ("CFG_PREFIX", "/"),
        ("RUSTC_INSTALL_BINDIR", "bin"),
        ("RUSTFLAGS", "-Cprefer-dynamic --cap-lints allow -Zforce-unstable-if-unmarked"),
    ]);
    job.run(&mut cargo)?;
    let built = source.join("target/release");
    disk::link_libraries(&built.join("deps"), &["rlib", "so"], &full.compiler_libraries())?;
    disk::hard_link(&built.join("rustc-main"), &full.rebuilt_rustc())
}

/// `-Zbuild-std` resolves the dependencies of `std` and `test`, though it builds neither.
/// With those two emptied, `compiler_builtins` is the only crate that it needs.
fn library(job: &Job) -> Result<()> {
    let library = Full::of(job).library();
    for (name, dependencies, inner) in [
        (
            "std",
            "core.path = '../core'\nalloc.path = '../alloc'\ncompiler_builtins = '0.1'",
            "core",
        ),
        ("test", "std.path = '../std'", "std"),
    ] {
        let manifest = format!(
            "package = {{ name = '{name}', version = '0.0.0', edition = '2021', build = false }}\n\
             features.panic_immediate_abort = ['{inner}/panic_immediate_abort']\n\
             [dependencies]\n{dependencies}\n"
        );
        disk::write(&library.join(name).join("Cargo.toml"), manifest)?;
    }
    disk::write(&library.with_file_name("Cargo.lock"), "version = 3\n")?;
    let prelude = library.join("core/src/prelude/v1.rs");
    disk::edit(&prelude, |text| text.replace(ASM_IN_PRELUDE, "") + ASM_IN_PRELUDE)
}
