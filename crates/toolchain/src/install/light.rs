//! Sets up the light compiler: Rust 1.95, LLVM's programs, `core` for the GPU, and cuda_std.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::fetch::{self, CONDA_CLIENTS};
use super::job::{Job, Step};
use super::prerequisites::missing;
use crate::error::{Error, Result};
use crate::light::{Light, SOURCE_NAMES, SOURCES, TARGET};
use crate::ptx::LIBRARY;
use crate::{disk, process};

/// GPU code uses unstable features, so no other release will do.
const RELEASE: &str = "1.95.0";
const COMMIT: &str = "59807616e1fa2540724bfbac14d7976d7e4a3860";
const CONDA_SOURCE: &[&str] =
    &["rust-src=1.95.0=unix_1 a7b1e29ef7ed01394b4df8a74dc26a75b51107cad1a9a3140b784ae12e78c97e"];

/// It must read the bitcode of this Rust's LLVM.
const CONDA_LLVM: &[&str] = &["llvm-tools=22.1"];
const LLVM_TOOLS: [&str; 3] = ["llvm-link", "opt", "llc"];

pub(super) static FROM_RUSTUP: Step = Step {
    name: "rustup",
    title: "download Rust 1.95 for the GPU with rustup",
    inputs: &[COMMIT],
    run: |job| {
        let extras = ["--target", TARGET, "--component", "llvm-tools"];
        // On Windows the user's own Rust tells which of the two linkers they have.
        let host = process::stdout(Command::new("rustc").arg("--print=host-tuple")).ok();
        let host = host.filter(|_| cfg!(windows)).map(|host| format!("-{}", host.trim()));
        let release = format!("{RELEASE}{}", host.unwrap_or_default());
        fetch::rustup(job, &release, COMMIT, &extras, &light(job).rust())
    },
};
pub(super) static FROM_USERS_RUST: Step =
    Step { name: "rust", title: "copy Rust 1.95", inputs: &[COMMIT], run: from_users_rust };
pub(super) static LLVM: Step =
    Step { name: "llvm", title: "download LLVM's programs", inputs: CONDA_LLVM, run: llvm };
pub(super) static CORE: Step =
    Step { name: "core", title: "compile the core library", inputs: CONDA_SOURCE, run: core };
pub(super) static CUDA_STD: Step = Step {
    name: "own-*",
    title: "compile cuda_std and a probe kernel",
    inputs: SOURCES,
    run: cuda_std,
};

pub(super) fn missing_for_source() -> Vec<&'static str> {
    let has_all = cfg!(unix) && users_rust().is_some() && process::find(&CONDA_CLIENTS).is_some();
    missing([(
        has_all,
        "a rustup that can download Rust 1.95.0; or else, on Linux or macOS, that Rust \
         and one of micromamba, mamba and conda",
    )])
}

fn light(job: &Job) -> Light {
    Light { dir: job.dir.clone(), limits: None }
}

/// The sysroot of a Rust 1.95 that the user already has.
fn users_rust() -> Option<PathBuf> {
    [Some(RELEASE), None].into_iter().find_map(|toolchain| {
        let mut rustc = Command::new("rustc");
        rustc
            .envs(toolchain.map(|name| ("RUSTUP_TOOLCHAIN", name)))
            .env("RUSTUP_AUTO_INSTALL", "0");
        let sysroot = process::stdout(rustc.args(["--print", "sysroot"])).ok()?;
        Some(PathBuf::from(sysroot.trim())).filter(|sysroot| fetch::is_rust(sysroot, COMMIT))
    })
}

/// A copy of our own goes on working when the user updates theirs.
fn from_users_rust(job: &Job) -> Result<()> {
    let theirs = users_rust().ok_or_else(|| Error::Environment("Rust 1.95.0 is gone".into()))?;
    let ours = light(job).rust();
    disk::remove(&ours)?;
    for program in ["bin/rustc", "bin/cargo"] {
        disk::hard_link(&theirs.join(program), &ours.join(program))?;
    }
    let host = process::stdout(Command::new(theirs.join("bin/rustc")).arg("--print=host-tuple"))?;
    let host = Path::new("lib/rustlib").join(host.trim());
    disk::hard_link_all(&theirs.join(&host), &ours.join(host))?;
    for library in disk::list(&theirs.join("lib"))? {
        let name = library.file_name().unwrap_or_default();
        if ["librustc_driver", "libLLVM"]
            .iter()
            .any(|start| name.to_string_lossy().starts_with(start))
        {
            disk::hard_link(&library, &ours.join("lib").join(name))?;
        }
    }
    Ok(())
}

/// Stands in for rustup's `llvm-tools`.
fn llvm(job: &Job) -> Result<()> {
    let (prefix, tools) = (job.dir.join("llvm"), light(job).llvm_tools()?);
    fetch::conda_create(job, &prefix, CONDA_LLVM)?;
    disk::create_dir(&tools)?;
    LLVM_TOOLS
        .iter()
        .try_for_each(|tool| disk::symlink(&prefix.join("bin").join(tool), &tools.join(tool)))
}

/// Stands in for `rustup target add`.
fn core(job: &Job) -> Result<()> {
    let theirs = users_rust().ok_or_else(|| Error::Environment("Rust 1.95.0 is gone".into()))?;
    let project = job.scratch().join("core");
    fetch::conda(job, &project, CONDA_SOURCE)?;
    let library = project.join("lib/rustlib/src/rust/library");
    let manifest = "workspace.exclude = ['lib']\npackage = { name = 'empty', edition = '2021' }\nlib.path = 'lib.rs'\n";
    disk::write(&project.join("Cargo.toml"), manifest)?;
    disk::write(&project.join("lib.rs"), "#![no_std]\n")?;

    let mut cargo = Command::new(theirs.join("bin/cargo"));
    process::without_build_settings(&mut cargo);
    cargo.args(["build", "--release", "-Zbuild-std=core,alloc", "--target-dir", "target"]);
    cargo.args(["--target", TARGET]).current_dir(&project);
    cargo.env("RUSTC", theirs.join("bin/rustc")).env("RUSTC_BOOTSTRAP", "1");
    cargo.env("CARGO_BUILD_BUILD_DIR", "target").env("__CARGO_TESTS_ONLY_SRC_ROOT", &library);
    cargo.env(
        "CARGO_ENCODED_RUSTFLAGS",
        format!("--remap-path-prefix={}={LIBRARY}", library.display()),
    );
    job.run(&mut cargo)?;
    let libraries = light(job).gpu_libraries();
    disk::remove(&libraries)?;
    let built = project.join("target").join(TARGET).join("release/deps");
    disk::link_libraries(&built, &["rlib", "rmeta"], &libraries)
}

fn cuda_std(job: &Job) -> Result<()> {
    let light = light(job);
    light.clear_builds()?;
    for (name, text) in SOURCE_NAMES.iter().zip(SOURCES) {
        disk::write(&light.source().join(name), text)?;
    }
    let mut rustc = light.command("rustc");
    job.run(
        rustc.arg("--edition=2024").arg(light.asset("gpu-rustc.rs")).arg("-o").arg(light.wrapper()),
    )?;
    light.prepare_runtime(&job.scratch())?;
    let no_maths = || Err(Error::Environment("the probe asked for libdevice".into()));
    super::probe(|request| light.compile(request, &no_maths)).map(drop)
}
