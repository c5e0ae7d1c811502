//! Finds the kernel that a command line names: a built-in one, or one of a PTX file, a Rust file or a crate.

use super::Kernels;
use crate::cli::Global;
use crate::device::{self, Kernel, LoadedProgram, Program};
use crate::failure::Failure;
use crate::render;
use std::path::Path;
use warplab_toolchain::{Built, KernelCrate, Rebuild, Toolchain};

pub use warplab_toolchain::Compiler;

/// A kernel, loaded on the chosen device.
pub struct NamedKernel {
    pub loaded: LoadedProgram,
    pub kernel: Kernel,
    /// `None` if it was PTX already.
    pub compiler: Option<Compiler>,
}

impl NamedKernel {
    /// A built-in kernel's name, or a file or crate and then its kernel's.
    pub fn from_words(words: &[String], global: &Global) -> Result<Self, Failure> {
        match words {
            [name] if !name.contains(['.', '/', '\\']) => {
                let loaded = Kernels::open(global)?.loaded;
                Ok(Self { kernel: loaded.kernel(name)?, loaded, compiler: None })
            }
            [path, name] => Self::open(Path::new(path), name, global),
            _ => Err(Failure::Input("give the kernel's name after its file or crate".into())),
        }
    }

    pub fn open(path: &Path, name: &str, global: &Global) -> Result<Self, Failure> {
        let (program, compiler) = program(path)?;
        let loaded = LoadedProgram::new(device::open(global)?, program)?;
        Ok(Self { kernel: loaded.kernel(kernel_name(&loaded.program, name))?, loaded, compiler })
    }
}

/// Builds the crate at `path` and shows rustc's warnings. Gives the path of the PTX too.
pub fn build_crate(path: &Path, rebuild: Rebuild) -> Result<(String, Built), Failure> {
    let folder = path.parent().filter(|_| path.ends_with("Cargo.toml")).unwrap_or(path);
    let kernels = KernelCrate::open(folder)?;
    let built = Toolchain::locate()?.build(&kernels, rebuild)?;
    render::compiler_warnings(&built.warnings);
    Ok((kernels.ptx_path().display().to_string(), built))
}

fn program(path: &Path) -> Result<(Program, Option<Compiler>), Failure> {
    if path.is_dir() || path.ends_with("Cargo.toml") {
        let (name, built) = build_crate(path, Rebuild::IfChanged)?;
        return Ok((Program::parse(&name, built.ptx, Some(built.record))?, Some(Compiler::Full)));
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        return Ok((Program::open(path)?, None));
    }
    let toolchain = Toolchain::locate()?;
    let compiled = toolchain.compile_file(path, toolchain.file_compiler()?, &render::progress)?;
    render::compiler_warnings(&compiled.warnings);
    // The PTX has a name of its own, so that its lines are never taken for the Rust file's.
    let name = path.display().to_string();
    let program = Program::parse(&format!("{name}'s PTX"), compiled.ptx, None)?;
    Ok((Program { name, ..program }, Some(compiled.compiler)))
}

/// The name in the PTX of the kernel that the user means. C++ mangles it, unless it is `extern "C"`.
fn kernel_name<'a>(program: &'a Program, name: &'a str) -> &'a str {
    let symbols = program.module.kernels().map(|(_, kernel)| kernel.name.as_str());
    match symbols
        .filter(|symbol| *symbol == name || warplab_ptx::source_name(symbol) == name)
        .collect::<Vec<_>>()[..]
    {
        [only] => only,
        _ => name,
    }
}
