//! Finds the kernel that a command line names: a built-in one, or one of a PTX file, a Rust file or a crate.

use super::{built_in, record};
use crate::failure::Failure;
use crate::options::Global;
use crate::render;
use std::path::Path;
use warplab::internal::Program;
use warplab::{Kernel, Module};
use warplab_toolchain::{Built, KernelCrate, Rebuild, Toolchain};

pub use warplab_toolchain::Compiler;

/// A kernel, loaded on the chosen device.
pub struct NamedKernel {
    pub module: Module,
    pub kernel: Kernel,
    /// `None` if it was PTX already.
    pub compiler: Option<Compiler>,
}

impl NamedKernel {
    /// A built-in kernel's name, or a file or crate and then its kernel's.
    pub fn from_words(words: &[String], global: &Global) -> Result<Self, Failure> {
        match words {
            [name] if !name.contains(['.', '/', '\\']) => {
                let module = built_in(global)?;
                Ok(Self { kernel: module.kernel(name)?, module, compiler: None })
            }
            [path, name] => Self::open(Path::new(path), name, global),
            _ => Err(Failure::Usage("give the kernel's name after its file or crate".into())),
        }
    }

    pub fn open(path: &Path, name: &str, global: &Global) -> Result<Self, Failure> {
        let (program, compiler) = program(path)?;
        let module = global.open_device()?.load_program(program)?;
        Ok(Self { kernel: module.kernel(name)?, module, compiler })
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
        let registers = record::registers(&built.record);
        return Ok((
            Program { registers, ..Program::parse(&name, built.ptx)? },
            Some(Compiler::Full),
        ));
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        let program = Program::open(path)?;
        let registers = record::registers_beside(path, &program.text).unwrap_or_default();
        return Ok((Program { registers, ..program }, None));
    }
    let toolchain = Toolchain::locate()?;
    let compiled = toolchain.compile_file(path, toolchain.file_compiler()?, &render::progress)?;
    render::compiler_warnings(&compiled.warnings);
    // The PTX has a name of its own, so that its lines are never taken for the Rust file's.
    let name = path.display().to_string();
    let program = Program::parse(&format!("{name}'s PTX"), compiled.ptx)?;
    Ok((Program { name, ..program }, Some(compiled.compiler)))
}
