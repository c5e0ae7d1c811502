//! Finds the kernel that a command line names: a built-in one, or one of a PTX file, a Rust file or a crate.

use super::{built_in, record};
use crate::failure::Failure;
use crate::options::Global;
use crate::render;
use std::path::Path;
use warplab::internal::{Origin, Program};
use warplab::{Kernel, Module};
use warplab_toolchain::{Built, KernelCrate, Options, Purpose, Toolchain};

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
    pub fn from_words(
        words: &[String],
        options: &Options,
        global: &Global,
    ) -> Result<Self, Failure> {
        match words {
            [name] if !is_path(name) => {
                refuse_options(options, "a built-in kernel")?;
                let module = built_in(global)?;
                Ok(Self { kernel: module.kernel(name)?, module, compiler: None })
            }
            [path, name] => Self::open(Path::new(path), name, options, global),
            _ => Err(name_is_missing()),
        }
    }

    pub fn open(
        path: &Path,
        name: &str,
        options: &Options,
        global: &Global,
    ) -> Result<Self, Failure> {
        let (program, compiler) = program(path, options)?;
        let module = global.open_device()?.load_program(program)?;
        Ok(Self { kernel: module.kernel(name)?, module, compiler })
    }
}

pub fn name_is_missing() -> Failure {
    Failure::Usage("give the kernel's name after its file or crate".into())
}

/// Whether a lone word names a file or a crate, and so no built-in kernel.
pub fn is_path(word: &str) -> bool {
    word.contains(['.', '/', '\\'])
}

/// Whether `path` is a folder or a manifest, and not one file of Rust or PTX.
pub fn is_crate(path: &Path) -> bool {
    path.is_dir() || path.ends_with("Cargo.toml")
}

pub fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

/// The kernel crate at or below a folder, or its manifest.
pub fn find_crate(path: &Path) -> Result<KernelCrate, Failure> {
    let folder = path.parent().filter(|_| path.ends_with("Cargo.toml")).unwrap_or(path);
    Ok(KernelCrate::find(folder)?)
}

/// Builds the kernel crate at or below `path`, and shows rustc's warnings.
pub fn build_crate(
    path: &Path,
    options: &Options,
    purpose: Purpose,
) -> Result<(KernelCrate, Built), Failure> {
    let kernels = find_crate(path)?;
    let built = Toolchain::locate()?.build(&kernels, options, purpose, &render::progress)?;
    render::compiler_warnings(&built.warnings);
    Ok((kernels, built))
}

/// A Rust file's or a crate's debug build, and rustc's warnings.
pub fn debug_build(path: &Path, options: &Options) -> Result<(Program, String), Failure> {
    let (toolchain, name) = (Toolchain::locate()?, path.display().to_string());
    let (compiled, origin) = if is_crate(path) {
        let kernels = find_crate(path)?;
        (
            toolchain.debug_crate(&kernels, options, &render::progress)?,
            Origin::Crate(kernels.dir().to_owned()),
        )
    } else {
        (toolchain.debug_file(path, options, &render::progress)?, Origin::Disk)
    };
    let program = Program::parse(&format!("{name}'s PTX"), compiled.ptx)?.with_origin(origin);
    Ok((Program { name, ..program }, compiled.warnings))
}

/// Rust as a debug build, and PTX as it is.
pub fn for_debugging(
    path: &Path,
    options: &Options,
) -> Result<(Program, Option<Compiler>), Failure> {
    if !is_crate(path) && !is_rust(path) {
        return program(path, options);
    }
    let (program, warnings) = debug_build(path, options)?;
    render::compiler_warnings(&warnings);
    Ok((program, Some(Compiler::Light)))
}

fn refuse_options(options: &Options, what: &str) -> Result<(), Failure> {
    if options.is_default() {
        return Ok(());
    }
    Err(Failure::Usage(format!(
        "{what} is compiled already; a target, features and --checked are for Rust sources"
    )))
}

fn program(path: &Path, options: &Options) -> Result<(Program, Option<Compiler>), Failure> {
    if is_crate(path) {
        let (kernels, Built { ptx, path, record, .. }) =
            build_crate(path, options, Purpose::Launch)?;
        // PTX in the cache has no sources beside it.
        let origin = Origin::Crate(kernels.dir().to_owned());
        let program = Program::parse(&path.display().to_string(), ptx)?.with_origin(origin);
        let registers = record::registers(&record);
        return Ok((Program { registers, ..program }, Some(record.built_by())));
    }
    if !is_rust(path) {
        refuse_options(options, "PTX")?;
        let program = Program::open(path)?;
        let registers = record::registers_beside(path, &program.text).unwrap_or_default();
        return Ok((Program { registers, ..program }, None));
    }
    let toolchain = Toolchain::locate()?;
    let compiled =
        toolchain.compile_file(path, toolchain.forced_compiler()?, options, &render::progress)?;
    render::compiler_warnings(&compiled.warnings);
    // The PTX has a name of its own, so that its lines are never taken for the Rust file's.
    let name = path.display().to_string();
    let program = Program::parse(&format!("{name}'s PTX"), compiled.ptx)?;
    Ok((Program { name, ..program }, Some(compiled.compiler)))
}
