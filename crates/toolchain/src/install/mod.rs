//! Installs the compilers: pinned, checked, resumable, and one process at a time.

mod backend;
mod fetch;
mod job;
mod libdevice;
mod light;
mod plan;
mod prerequisites;
mod rust;
#[cfg(all(test, unix))]
mod tests;

use std::path::Path;

use self::job::Job;
pub use self::job::Progress;
use self::plan::Plan;
pub use self::plan::Route;
use crate::compiler::{Compiler, Output};
use crate::error::{Error, Result};
use crate::full::Full;
use crate::options::Options;
use crate::request::Request;
use crate::source::KernelCrate;
use crate::toolchain::Toolchain;

static FULL: Plan = Plan {
    by_rustup: &[
        &rust::FROM_RUSTUP,
        &backend::NVVM,
        &backend::LLVM,
        &backend::CUDA_STD,
        &backend::SOURCE,
        &rust::LIBRARY,
        &backend::BUILD,
        &backend::PROBE,
    ],
    from_source: &[
        &rust::FROM_CONDA,
        &rust::SOURCE,
        &backend::NVVM,
        &backend::LLVM,
        &backend::CUDA_STD,
        &backend::SOURCE,
        &rust::COMPILER,
        &rust::LIBRARY,
        &backend::BUILD,
        &backend::PROBE,
    ],
    bound_to_rust: &[&rust::FROM_RUSTUP, &rust::LIBRARY, &backend::BUILD, &backend::PROBE],
    has_rustup: prerequisites::has_rustup,
    missing: prerequisites::missing_for_full,
    missing_for_source: prerequisites::missing_for_rustc_source,
};

static LIGHT: Plan = Plan {
    by_rustup: &[&light::FROM_RUSTUP, &light::CUDA_STD],
    from_source: &[&light::FROM_USERS_RUST, &light::LLVM, &light::CORE, &light::CUDA_STD],
    bound_to_rust: &[&light::FROM_RUSTUP],
    has_rustup: prerequisites::has_rustup,
    missing: prerequisites::missing_for_light,
    missing_for_source: light::missing_for_source,
};

impl Toolchain {
    /// Whether the full compiler is ready for [`Toolchain::build`].
    pub fn is_installed(&self) -> bool {
        self.has(Compiler::Full)
    }

    pub fn has(&self, compiler: Compiler) -> bool {
        plan(compiler).is_done(&self.dir(compiler))
    }

    /// What this machine lacks to begin [`Toolchain::install`], each with its remedy.
    pub fn missing_prerequisites(&self, compiler: Compiler) -> Vec<&'static str> {
        plan(compiler).obstacles(Route::RustupFirst)
    }

    /// Installs all that a compiler may need later, or what an earlier run left of it to do.
    pub fn install(
        &self,
        compiler: Compiler,
        route: Route,
        report: &dyn Fn(Progress),
    ) -> Result<()> {
        self.install_compiler(compiler, route, report)?;
        if let Err(cause) = self.libdevice(report) {
            report(Progress::Notice(&format!("kernels compile, but for their maths: {cause}")));
        }
        Ok(())
    }

    pub(crate) fn install_compiler(
        &self,
        compiler: Compiler,
        route: Route,
        report: &dyn Fn(Progress),
    ) -> Result<()> {
        plan(compiler).run(&self.dir(compiler), route, report)
    }
}

fn plan(compiler: Compiler) -> &'static Plan {
    match compiler {
        Compiler::Full => &FULL,
        Compiler::Light => &LIGHT,
    }
}

impl Full {
    fn of(job: &Job) -> Self {
        Self { dir: job.dir.clone() }
    }
}

/// Proves a new compiler on a kernel that a careless optimiser breaks.
fn probe(compile: impl FnOnce(&Request) -> Result<Output>) -> Result<String> {
    let source = include_str!("../../assets/probe.rs");
    let kernel = KernelCrate::from_text(Path::new("probe.rs"), source);
    let ptx = compile(&Request::new(&kernel, &Options::default())?)?.ptx;
    match ptx.matches("bar.sync").count() {
        1 => Ok(ptx),
        count => Err(Error::Environment(format!("the probe's one barrier became {count}"))),
    }
}
