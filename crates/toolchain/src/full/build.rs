//! From a crate's sources to finished PTX.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::Full;
use crate::compiler::{Compiler, Output};
use crate::error::{Error, Result};
use crate::ptx::{self, CRATES, LIBRARY};
use crate::ptxas::{self, Figures};
use crate::request::Request;
use crate::source::manifest::get;
use crate::stage::{Stage, set};
use crate::{amend, diagnostics, disk, lock, process};

/// What a crate for this compiler would have to start with.
const CRATE_ATTRIBUTES: [&str; 4] = [
    "no_std",
    "feature(register_attr,asm_experimental_arch,stdsimd)",
    "register_attr(nvvm_internal)",
    // In edition 2024 an `unsafe fn` needs the blocks that Rust 1.63 calls needless.
    "allow(improper_ctypes_definitions,unused_unsafe)",
];

impl Full {
    /// All crates are built in one place, one at a time, so `core` is compiled only once.
    pub(super) fn work(&self) -> PathBuf {
        self.dir.join("work")
    }

    fn take_turn(&self) -> Result<File> {
        disk::lock(&self.dir.join("build.lock"), || ())
    }

    pub(crate) fn clear_builds(&self) -> Result<()> {
        let _turn = self.take_turn()?;
        disk::remove(&self.work())
    }

    pub(crate) fn assemble(&self, ptx: &str) -> Result<Figures> {
        ptxas::figures(&self.cuda().join("bin/ptxas"), ptx)
    }

    pub(crate) fn compile(&self, request: &Request) -> Result<Output> {
        let (kernels, arch) = (request.kernels, request.arch);
        if arch.ptx_version() > 78 {
            return Err(Error::Input(format!("its targets end at sm_90, before {arch}")));
        }
        if request.checked {
            let why = "only the light compiler takes --checked; unset WARPLAB_COMPILER";
            return Err(Error::Input(why.into()));
        }
        let _turn = self.take_turn()?;
        let work = self.work();
        let (vendor, raw) = (work.join("vendor"), work.join("raw.ptx"));
        let files = kernels.amended_files(&[""], amend::cuda_std);
        let stage = Stage::write(&work.join("stage"), kernels, files, &for_old_cargo(request))?;
        let lock = self.vendor(request, &stage, &vendor)?;

        let programs = self.builder().join("target/debug");
        let mut builder = self.command(&programs.join("build-ptx"), &vendor)?;
        builder.arg(stage.root.join("Cargo.toml")).arg(&raw);
        builder
            .env("CARGO_TARGET_DIR", work.join("target"))
            .env("RUSTC", programs.join("pick-rustc"));
        let rebuilt = Some(self.rebuilt_rustc()).filter(|rustc| rustc.exists());
        builder.env("WARPLAB_GPU_RUSTC", rebuilt.unwrap_or(self.rust().join("bin/rustc")));
        builder.env("WARPLAB_GPU_ARGS", self.gpu_args(&stage, &vendor).join("\x1f"));
        let attributes = CRATE_ATTRIBUTES.map(|attribute| format!("-Zcrate-attr={attribute}"));
        builder.env("WARPLAB_KERNEL_ARGS", attributes.join("\x1f"));

        let output = process::output(&mut builder)?;
        let messages = stage.unstaged(&String::from_utf8_lossy(&output.stderr));
        let messages =
            diagnostics::at_users_files(&diagnostics::without_panics(&messages), kernels);
        if !output.status.success() {
            return Err(Error::Compile(diagnostics::with_note(messages, Compiler::Full)));
        }
        // cuda_builder knows no newer target. This one's code is valid on each, beside their `asm!`.
        let raw = disk::read(&raw)?.replacen(".target sm_70", &format!(".target {arch}"), 1);
        let ptx = ptx::finish(&raw, &|file| kernels.is_users_file(file));
        Ok(Output { ptx, warnings: messages, lock: lock::worth_keeping(lock) })
    }

    fn gpu_args(&self, stage: &Stage, vendor: &Path) -> Vec<String> {
        let libraries = [(self.library(), LIBRARY), (vendor.to_owned(), CRATES)];
        let remap =
            |(from, to): (PathBuf, _)| format!("--remap-path-prefix={}={to}", from.display());
        let sysroot = format!("--sysroot={}", self.rust().display());
        libraries.into_iter().map(remap).chain(stage.remapping()).chain([sysroot]).collect()
    }
}

fn for_old_cargo(request: &Request) -> BTreeMap<String, Table> {
    let mut manifests = request.manifests.clone();
    for (place, manifest) in &mut manifests {
        // Most of edition 2024 means the same in 2021, and what does not is a compile error.
        if get(manifest, &["package", "edition"]).and_then(Value::as_str) == Some("2024") {
            set(manifest, "package", "edition", "2021");
        }
        if place.is_empty() {
            set(manifest, "package", "rust-version", "1.63");
            set(manifest, "lib", "crate-type", vec!["cdylib", "rlib"]);
            set(manifest, "workspace", "resolver", "2");
        }
    }
    manifests
}
