//! The full compiler: rustc_codegen_nvvm on Rust 1.63, driven by cuda_builder.

mod build;
mod dependencies;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::disk;
use crate::error::{Error, Result};

pub(crate) const HOST: &str = "x86_64-unknown-linux-gnu";

/// Where the parts of the full compiler lie.
#[derive(Debug, Clone)]
pub(crate) struct Full {
    pub(crate) dir: PathBuf,
}

impl Full {
    /// Rust 1.63's sysroot.
    pub(crate) fn rust(&self) -> PathBuf {
        self.dir.join("rust")
    }

    /// The compiler's own libraries, which the backend links against.
    pub(crate) fn compiler_libraries(&self) -> PathBuf {
        self.rust().join("lib/rustlib").join(HOST).join("lib")
    }

    /// The rustc that was built from source. It has no LLVM, so it serves for GPU code alone.
    pub(crate) fn rebuilt_rustc(&self) -> PathBuf {
        self.rust().join("bin/rustc-dev")
    }

    /// The source of `core` and `alloc`.
    pub(crate) fn library(&self) -> PathBuf {
        self.rust().join("lib/rustlib/src/rust/library")
    }

    pub(crate) fn cuda(&self) -> PathBuf {
        self.dir.join("cuda")
    }

    pub(crate) fn libdevice(&self) -> PathBuf {
        self.cuda().join("nvvm/libdevice/libdevice.10.bc")
    }

    pub(crate) fn builder(&self) -> PathBuf {
        self.dir.join("builder")
    }

    /// Every crate that any kernel has depended on, unpacked.
    pub(crate) fn crate_store(&self) -> PathBuf {
        self.dir.join("crates")
    }

    /// A command that sees Rust 1.63, the crates in `vendor`, and nothing of the user's settings.
    pub(crate) fn command(&self, program: &Path, vendor: &Path) -> Result<Command> {
        let home = vendor.with_file_name("cargo-home");
        let source = toml::Value::from(vendor.to_string_lossy().as_ref());
        let config =
            format!("source.crates-io.replace-with = 'own'\nsource.own.directory = {source}\n");
        disk::write(&home.join("config.toml"), config)?;

        let users_path = env::var_os("PATH").unwrap_or_default();
        let path = [self.rust().join("bin")].into_iter().chain(env::split_paths(&users_path));
        let libraries = [
            self.builder().join("target/debug/deps"),
            self.cuda().join("nvvm/lib64"),
            self.compiler_libraries(),
            self.rust().join("lib"),
        ];
        let has_colon = |_| {
            Error::Environment(
                "the cache folder's path holds a `:`; name another in WARPLAB_CACHE".into(),
            )
        };
        let mut command = Command::new(program);
        command.env_clear().envs(env::var_os("TMPDIR").map(|dir| ("TMPDIR", dir)));
        command.env("PATH", env::join_paths(path).map_err(has_colon)?);
        command.env("LD_LIBRARY_PATH", env::join_paths(libraries).map_err(has_colon)?);
        command.env("CARGO_HOME", home).env("CUDA_PATH", self.cuda());
        command.env("CARGO_NET_OFFLINE", "true").env("RUSTC_BOOTSTRAP", "1");
        // Cargo reads `.cargo/config.toml` in every folder above the one it runs in.
        command.current_dir("/");
        Ok(command)
    }

    /// Cargo 1.63's `build` for a project that has its crates in `vendor/`.
    pub(crate) fn cargo_build(&self, project: &Path) -> Result<Command> {
        let mut cargo = self.command(&self.rust().join("bin/cargo"), &project.join("vendor"))?;
        cargo.args(["build", "--manifest-path"]).arg(project.join("Cargo.toml"));
        Ok(cargo)
    }
}
