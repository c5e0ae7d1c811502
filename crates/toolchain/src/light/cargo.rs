//! Builds a crate and its dependencies to bitcode.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use toml::Table;

use super::link::Bitcode;
use super::{GPU_ARGS, Light, TARGET, mode_args, target_args, verdict};
use crate::compiler::Compiler;
use crate::error::{Error, Result};
use crate::request::Request;
use crate::stage::{Stage, set};
use crate::{amend, digest, lock, process, resolve};

/// What cargo has built for one crate.
pub(super) struct Artifacts {
    kernels: PathBuf,
    /// The crates that it depends on.
    pub(super) libraries: Vec<PathBuf>,
    /// The procedural macros that any of them uses.
    pub(super) macros: Vec<PathBuf>,
    warnings: String,
    lock: String,
}

#[derive(Deserialize)]
struct Message {
    manifest_path: PathBuf,
    target: CargoTarget,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct CargoTarget {
    kind: Vec<String>,
}

impl Light {
    pub(super) fn compile_crate(&self, request: &Request) -> Result<Bitcode> {
        let _turn = self.take_turn()?;
        let Artifacts { kernels, libraries, warnings, lock, .. } = self.cargo_build(request)?;
        let key = digest::of_bytes(format!("{libraries:?}").as_bytes());
        let joined = self.work().join("joined").join(format!("{}.bc", &key[..16]));
        let joined = if request.debug { Self::speaking_twin(&joined) } else { joined };
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        if libraries.iter().any(|library| modified(library) >= modified(&joined)) {
            let join = if request.debug { Self::join_speaking } else { Self::join_libraries };
            join(self, &libraries, &joined)?;
        }
        Ok(Bitcode { ir: self.link(&kernels, &joined)?, warnings, lock: lock::worth_keeping(lock) })
    }

    /// The caller has taken its turn.
    pub(super) fn cargo_build(&self, request: &Request) -> Result<Artifacts> {
        let kernels = request.kernels;
        let packages: Vec<_> = kernels.manifests.keys().map(String::as_str).collect();
        let packages: Vec<_> = packages.into_iter().filter(|it| kernels.is_for_gpu(it)).collect();
        let files = kernels.amended_files(&packages, amend::cuda_std_for_light);
        let top = self.work().join("stage");
        let stage = Stage::write(&top, kernels, files, &manifests(request))?;
        let start = request.first_lock(Compiler::Light);
        let fetch = || self.cargo("fetch", request, &stage);
        let lock = resolve::lock(&stage, &start, &self.work().join("locks"), fetch)?;

        let mut cargo = self.cargo("build", request, &stage);
        cargo.args(["--lib", "--profile=gpu", "--message-format=json-render-diagnostics"]);
        cargo.env("RUSTC_WRAPPER", self.wrapper()).env("WARPLAB_MACROS", self.asset("macros.rs"));
        cargo.env("WARPLAB_KERNELS", &stage.root);
        cargo.env("WARPLAB_STAGE", top).env("WARPLAB_AMENDED", self.work().join("amended"));
        let mut args = GPU_ARGS.map(String::from).to_vec();
        args.extend(mode_args(request).into_iter().map(String::from));
        args.push("--check-cfg=cfg(target_feature,values(any()))".into());
        cargo.env("WARPLAB_GPU_ARGS", [args, stage.remapping()].concat().join("\x1f"));
        // Cargo keeps the builds for different flags apart.
        let mut flags = target_args(request.arch);
        flags.extend(request.checked.then(|| "--cfg=warplab_checked".into()));
        flags.extend(request.debug.then(|| "--cfg=warplab_debug".into()));
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        // cuda_std 0.2.2 reads this, and knows no other values.
        let known = [80, 75, 72].into_iter().find(|&known| known <= request.arch.number());
        cargo.env("CUDA_ARCH", format!("{}0", known.unwrap_or(70)));
        let output = process::output(&mut cargo)?;
        let messages = stage.unstaged(&String::from_utf8_lossy(&output.stderr));
        let warnings = verdict(&output, &messages, kernels)?;

        let (mut own, mut libraries, mut macros) = (None, Vec::new(), Vec::new());
        let for_gpu = self.work().join("target").join(TARGET);
        let is_library = |file: &PathBuf| {
            file.starts_with(&for_gpu) && file.extension().is_some_and(|kind| kind == "rlib")
        };
        let lines = output.stdout.split(|&byte| byte == b'\n');
        for message in lines.filter_map(|line| serde_json::from_slice::<Message>(line).ok()) {
            if message.target.kind == ["proc-macro"] {
                macros.extend(message.filenames.into_iter().next());
            } else if let Some(library) = message.filenames.into_iter().find(is_library) {
                if message.manifest_path.parent() == Some(&stage.root) {
                    own = Some(library);
                } else {
                    libraries.push(library);
                }
            }
        }
        libraries.sort();
        let none = || Error::Input("the crate builds no library for the GPU".into());
        Ok(Artifacts { kernels: own.ok_or_else(none)?, libraries, macros, warnings, lock })
    }

    /// It runs in the user's folder, and so has their mirrors and registries. It has none of their
    /// build settings, nor those of a build that started us.
    fn cargo(&self, verb: &str, request: &Request, stage: &Stage) -> Command {
        let mut cargo = self.command("cargo");
        cargo.args([verb, "--quiet", "--target", TARGET, "--manifest-path"]);
        cargo.arg(stage.root.join("Cargo.toml"));
        if request.kernels.single_file.is_none() {
            cargo.current_dir(&request.kernels.root);
        }
        for (name, _) in env::vars_os() {
            let starts = ["CARGO_FEATURE_", "CARGO_CFG_", "CARGO_PROFILE_", "RUSTC_BOOTSTRAP"];
            if starts.iter().any(|start| name.to_string_lossy().starts_with(start)) {
                cargo.env_remove(name);
            }
        }
        process::without_build_settings(&mut cargo);
        cargo.env("RUSTC", self.program("rustc")).env("CARGO_INCREMENTAL", "0");
        let target = self.work().join("target");
        cargo.env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target);
        cargo
    }
}

fn manifests(request: &Request) -> BTreeMap<String, Table> {
    let mut manifests = request.manifests.clone();
    let own = manifests.entry(String::new()).or_default();
    own.extend(request.kernels.lints.clone().map(|lints| ("lints".into(), lints)));
    set(own, "workspace", "resolver", "3");
    // The wrapper chooses how GPU code is compiled. Build scripts and macros run once.
    let profile = toml::toml! {
        inherits = "release"
        opt-level = 0
        overflow-checks = false
        lto = "off"
        panic = "abort"
        strip = false
    };
    set(own, "profile", "gpu", profile);
    manifests
}
