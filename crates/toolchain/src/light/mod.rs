//! The light compiler: Rust 1.95's own GPU target, given what rustc_codegen_nvvm gives cuda_std.
//!
//! rustc turns each crate into LLVM bitcode and optimises none of it. `link` joins the bitcode,
//! `ir` states what Rust cannot (address spaces, and that a barrier must not be copied), and only
//! then does LLVM optimise. A crate goes through cargo; a single file goes straight to rustc.

mod alone;
mod cargo;
mod file;
mod ir;
mod link;
mod sources;
mod speaking;

use std::env::{self, consts::EXE_SUFFIX};
use std::fs::File;
use std::path::PathBuf;
use std::process::{self, Command};

use self::link::Bitcode;
pub(crate) use self::sources::{SOURCE_NAMES, SOURCES};
use crate::compiler::{Compiler, Output};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::options::Target;
use crate::request::Request;
use crate::source::KernelCrate;
use crate::{diagnostics, disk, ptx};

pub(crate) const TARGET: &str = "nvptx64-nvidia-cuda";

/// For every crate of GPU code.
const GPU_ARGS: [&str; 14] = [
    "-Copt-level=3",
    "-Cdebug-assertions=off",
    "-Cdebuginfo=line-tables-only",
    "-Ccodegen-units=1",
    "-Cno-prepopulate-passes",
    "-Cpasses=name-anon-globals",
    // It would copy a barrier into the arms of a branch.
    "-Zmir-enable-passes=-JumpThreading",
    // The full compiler's scheme, from which findings and pictures read a variable's name.
    "-Zunstable-options",
    "-Csymbol-mangling-version=legacy",
    "-Zcrate-attr=no_std",
    "-Zcrate-attr=feature(asm_experimental_arch)",
    "-Aunused_features",
    // A kernel is unsafe from end to end, and edition 2024 would warn at each line of it.
    "-Aunsafe_op_in_unsafe_fn",
    "-Zub-checks=no",
];

/// Gives the path of libdevice, which it may have to download first.
pub(crate) type Libdevice<'a> = &'a dyn Fn() -> Result<PathBuf>;

/// Where the parts of the light compiler lie.
pub(crate) struct Light {
    pub(crate) dir: PathBuf,
    /// Set for a file that is confined.
    pub(crate) limits: Option<Limits>,
}

impl Light {
    pub(crate) fn compile(&self, request: &Request, libdevice: Libdevice) -> Result<Output> {
        let scratch = disk::temporary_dir()?;
        let Bitcode { ir, warnings, lock } = match &request.kernels.single_file {
            Some(name) => self.compile_file(request, name, scratch.path())?,
            None => self.compile_crate(request)?,
        };
        let is_users_file = |file: &str| request.kernels.is_users_file(file);
        let ir = if request.debug { ir::for_debugging(&ir, &is_users_file) } else { ir };
        let raw = self.generate(&ir, request, libdevice, scratch.path())?;
        let finish = if request.debug { ptx::finish_with_dwarf } else { ptx::finish };
        let ptx = finish(&raw, &is_users_file);
        let ptx = ptx::without_comments(&ptx);
        if self.limits.is_some() {
            alone::check_ptx(&ptx, request.kernels, &self.dir)?;
        }
        Ok(Output { ptx, warnings, lock })
    }

    /// Runs a program on the user's code.
    fn run(&self, command: &mut Command) -> Result<process::Output> {
        match self.limits {
            Some(limits) => limits.output(command),
            None => crate::process::output(command),
        }
    }

    pub(crate) fn rust(&self) -> PathBuf {
        self.dir.join("rust")
    }

    /// The parts that differ from one release of Warplab to the next.
    fn own(&self) -> PathBuf {
        self.dir.join(format!("own-{}", *sources::VERSION))
    }

    /// The sources of the wrapper and the macros, laid out as in the repository.
    pub(crate) fn source(&self) -> PathBuf {
        self.own().join("source")
    }

    pub(crate) fn asset(&self, name: &str) -> PathBuf {
        self.source().join("toolchain/assets/light").join(name)
    }

    pub(crate) fn wrapper(&self) -> PathBuf {
        self.own().join(format!("gpu-rustc{EXE_SUFFIX}"))
    }

    /// `core` and `alloc` for the GPU.
    pub(crate) fn gpu_libraries(&self) -> PathBuf {
        self.rust().join("lib/rustlib").join(TARGET).join("lib")
    }

    /// All that is built from the user's dependencies.
    fn work(&self) -> PathBuf {
        self.own().join("work")
    }

    /// All crates are built in one place, one at a time, so cuda_std is compiled only once.
    fn take_turn(&self) -> Result<File> {
        disk::lock(&self.own().join("build.lock"), || ())
    }

    pub(crate) fn clear_builds(&self) -> Result<()> {
        let _turn = self.take_turn()?;
        disk::remove(&self.work())
    }

    /// rustc or cargo. Under `cargo run`, the loader's path leads to the user's own compiler
    /// library, and with it to a sysroot that has no GPU target.
    pub(crate) fn command(&self, name: &str) -> Command {
        let mut command = Command::new(self.program(name));
        if let Some(path) = env::var_os("LD_LIBRARY_PATH") {
            let folders = [self.rust().join("lib")].into_iter().chain(env::split_paths(&path));
            command.env("LD_LIBRARY_PATH", env::join_paths(folders).unwrap_or_default());
        }
        command
    }

    fn program(&self, name: &str) -> PathBuf {
        self.rust().join("bin").join(format!("{name}{EXE_SUFFIX}"))
    }

    /// Where rustup puts LLVM's programs.
    pub(crate) fn llvm_tools(&self) -> Result<PathBuf> {
        let targets = disk::list(&self.rust().join("lib/rustlib"))?;
        let host =
            targets.into_iter().find(|dir| dir.join("lib").is_dir() && !dir.ends_with(TARGET));
        let damaged = format!("{} is damaged; remove it, and try again", self.dir.display());
        Ok(host.ok_or(Error::Environment(damaged))?.join("bin"))
    }

    fn llvm(&self, tool: &str) -> Result<Command> {
        Ok(Command::new(self.llvm_tools()?.join(format!("{tool}{EXE_SUFFIX}"))))
    }
}

/// What a checked or a debug build adds to [`GPU_ARGS`]. Of two settings, rustc takes the later.
fn mode_args(request: &Request) -> Vec<&'static str> {
    let checked = request.checked.then_some(["-Cdebug-assertions=on", "-Coverflow-checks=on"]);
    let debug = request.debug.then_some(["-Copt-level=0", "-Zmir-opt-level=0", "-Cdebuginfo=2"]);
    checked.into_iter().flatten().chain(debug.into_iter().flatten()).collect()
}

/// rustc's arguments for a target. Code can ask `cfg(target_feature = "compute_80")`, as it can
/// under rust-cuda's git version.
fn target_args(arch: Target) -> Vec<String> {
    let features =
        arch.includes().map(|number| format!("--cfg=target_feature=\"compute_{number}\""));
    let fixed = [format!("-Ctarget-cpu={arch}"), "-Aexplicit_builtin_cfgs_in_flags".into()];
    fixed.into_iter().chain(features).collect()
}

/// rustc's warnings, or its errors, at the user's files.
fn verdict(output: &process::Output, messages: &str, kernels: &KernelCrate) -> Result<String> {
    let messages = diagnostics::at_users_files(messages, kernels);
    if output.status.success() {
        return Ok(messages);
    }
    Err(Error::Compile(diagnostics::with_note(messages, Compiler::Light)))
}
