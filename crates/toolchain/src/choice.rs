//! Which compiler takes a source.

use std::env;
use std::path::Path;

use crate::compiler::{Compiler, Output};
use crate::diagnostics;
use crate::error::{Error, Result};
use crate::install::{Progress, Route};
use crate::options::Options;
use crate::request::Request;
use crate::source::KernelCrate;
use crate::toolchain::Toolchain;

#[derive(Debug, Clone)]
pub struct Compiled {
    /// Its `.file` paths start from the folder of the source file.
    pub ptx: String,
    pub compiler: Compiler,
    /// rustc's warnings, at the user's file.
    pub warnings: String,
}

impl Toolchain {
    /// The compiler that `WARPLAB_COMPILER` names, if it names one.
    pub fn forced_compiler(&self) -> Result<Option<Compiler>> {
        match &*env::var_os("WARPLAB_COMPILER").unwrap_or_default().to_string_lossy() {
            "" | "auto" => Ok(None),
            "light" => Ok(Some(Compiler::Light)),
            "full" => Ok(Some(Compiler::Full)),
            other => Err(Error::Input(format!(
                "WARPLAB_COMPILER is `{other}`; set it to full, light or auto"
            ))),
        }
    }

    /// The compiler that a single file goes to first.
    pub fn file_compiler(&self) -> Result<Compiler> {
        Ok(self.candidates(self.forced_compiler()?, true)[0])
    }

    /// Compiles a file of kernels on cuda_std, with the `forced` compiler or else with whichever
    /// takes it. The light one is set up on first use, with word to `report`.
    pub fn compile_file(
        &self,
        path: &Path,
        forced: Option<Compiler>,
        options: &Options,
        report: &dyn Fn(Progress),
    ) -> Result<Compiled> {
        let kernel = self.open_file(path)?.followed_by(&options.appendix);
        let (compiler, Output { ptx, warnings, .. }) =
            self.compile(&kernel, forced, options, report)?;
        Ok(Compiled { ptx, compiler, warnings })
    }

    /// Compiles a file for a debugger. See [`Self::debug_crate`].
    pub fn debug_file(
        &self,
        path: &Path,
        options: &Options,
        report: &dyn Fn(Progress),
    ) -> Result<Compiled> {
        let kernel = self.open_file(path)?.followed_by(&options.appendix);
        self.debug_crate(&kernel, options, report)
    }

    fn open_file(&self, path: &Path) -> Result<KernelCrate> {
        if self.limits.is_none() {
            return KernelCrate::open_file(path);
        }
        let unreadable = |cause| Error::Input(format!("cannot read {}: {cause}", path.display()));
        Ok(KernelCrate::from_text(path, &warplab_text::read(path).map_err(unreadable)?))
    }

    /// PTX for the simulator alone, from the light compiler: the user's functions are not
    /// optimised, their variables are in DWARF, and a panic formats its message. It is not kept.
    pub fn debug_crate(
        &self,
        kernels: &KernelCrate,
        options: &Options,
        report: &dyn Fn(Progress),
    ) -> Result<Compiled> {
        let request = Request { debug: true, ..Request::new(kernels, options)? };
        self.set_up_light(report)?;
        let Output { ptx, warnings, .. } =
            self.light().compile(&request, &|| self.libdevice(report))?;
        Ok(Compiled {
            ptx: request.settings.with_bounds(&ptx)?,
            compiler: Compiler::Light,
            warnings,
        })
    }

    pub(crate) fn compile(
        &self,
        kernels: &KernelCrate,
        forced: Option<Compiler>,
        options: &Options,
        report: &dyn Fn(Progress),
    ) -> Result<(Compiler, Output)> {
        let request = Request::new(kernels, options)?;
        let attempt = |compiler| {
            let output = match compiler {
                Compiler::Full if !self.is_installed() => Err(Error::NotInstalled),
                Compiler::Full => self.full().compile(&request),
                Compiler::Light => {
                    self.set_up_light(report)?;
                    self.light().compile(&request, &|| self.libdevice(report))
                }
            }?;
            Ok((compiler, Output { ptx: request.settings.with_bounds(&output.ptx)?, ..output }))
        };
        let forced = forced.or(options.checked.then_some(Compiler::Light));
        let candidates = self.candidates(forced, kernels.single_file.is_some());
        let (refusal, second) = match (attempt(candidates[0]), candidates.get(1)) {
            (Err(Error::Compile(errors)), Some(Compiler::Full))
                if diagnostics::is_a_slip(&errors) =>
            {
                return Err(Error::Compile(errors));
            }
            (Err(refusal), Some(&second)) => (refusal, second),
            (outcome, _) => return outcome,
        };
        match attempt(second) {
            Ok(compiled) => {
                let (first, reason) = (candidates[0], refusal.reason());
                report(Progress::Notice(&format!("{first} cannot take this: {reason}")));
                Ok(compiled)
            }
            // Of two refusals, the one in today's Rust is the better guide.
            Err(fault) if second == Compiler::Light && !fault.is_environment() => Err(fault),
            Err(_) => Err(refusal),
        }
    }

    /// A crate's PTX is kept and timed, so NVIDIA's optimiser has the first try. A single file is
    /// for quick turns, so the quicker compiler has.
    fn candidates(&self, forced: Option<Compiler>, is_single_file: bool) -> Vec<Compiler> {
        match forced {
            Some(compiler) => vec![compiler],
            None if !self.is_installed() => vec![Compiler::Light],
            None if is_single_file && self.has(Compiler::Light) => {
                vec![Compiler::Light, Compiler::Full]
            }
            None => vec![Compiler::Full, Compiler::Light],
        }
    }

    fn set_up_light(&self, report: &dyn Fn(Progress)) -> Result<()> {
        if self.has(Compiler::Light) {
            return Ok(());
        }
        report(Progress::Notice("setting up the light compiler; this takes a minute, once"));
        self.install_compiler(Compiler::Light, Route::RustupFirst, report)
    }
}
