//! From bitcode to PTX, with LLVM's own programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use super::{Libdevice, Light, ir};
use crate::error::{Error, Result};
use crate::request::Request;
use crate::{disk, process};

/// The functions that the driver provides.
const SYSTEM_CALLS: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];

/// LLVM 22's straight-line strength reduction subtracts two indices before it widens them, and so
/// gets addresses wrong. It has no switch, but this lets only a rewrite that never comes go ahead.
const NO_STRENGTH_REDUCTION: &str = "--debug-counter=slsr-counter=1000000000000";

/// A crate with all that it uses, not yet optimised.
pub(super) struct Bitcode {
    /// As text.
    pub(super) ir: String,
    pub(super) warnings: String,
    pub(super) lock: Option<String>,
}

impl Light {
    /// `core`, `alloc` and our runtime, as one module.
    fn runtime(&self) -> PathBuf {
        self.own().join("runtime.bc")
    }

    pub(crate) fn prepare_runtime(&self, scratch: &Path) -> Result<()> {
        let text = scratch.join("core.ll");
        disk::write(&text, ir::with_traps_for_panics(&self.core_ir(scratch)?))?;
        let mut link = self.linker()?;
        link.arg(text).arg(self.asset("runtime.ll")).arg("-o").arg(self.runtime());
        process::stdout(&mut link).map(drop)
    }

    /// `core`, `alloc` and the compiler's own functions, as text.
    pub(super) fn core_ir(&self, scratch: &Path) -> Result<String> {
        let is_wanted = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let crates = ["libcore-", "liballoc-", "libcompiler_builtins-"];
            name.ends_with(".rlib") && crates.iter().any(|start| name.starts_with(start))
        };
        let libraries = disk::list(&self.gpu_libraries())?.into_iter().filter(is_wanted);
        let joined = scratch.join("core.bc");
        disk::create_dir(scratch)?;
        process::stdout(self.linker()?.args(libraries).arg("-o").arg(&joined))?;
        // With no lines of their own, these functions take the line that calls them.
        let core = process::stdout(self.llvm("opt")?.args(["--strip-debug", "-S"]).arg(&joined))?;
        // With this mark `memcmp` is never inlined, and two constant strings are compared at run time.
        Ok(core.replace(" \"no-builtins\"", ""))
    }

    /// Libraries call each other in every direction, so they are searched as one.
    pub(super) fn join_libraries(&self, libraries: &[PathBuf], joined: &Path) -> Result<()> {
        let partial = self.work().join("partial.bc");
        refusal(self.linker()?.arg(self.runtime()).args(libraries).arg("-o").arg(&partial))?;
        disk::replace(&partial, joined)
    }

    pub(super) fn link(&self, kernels: &Path, libraries: &Path) -> Result<String> {
        self.run_llvm(self.linker()?.arg(kernels).arg("--only-needed").arg(libraries).arg("-S"))
    }

    pub(super) fn generate(
        &self,
        linked: &str,
        request: &Request,
        libdevice: Libdevice,
        scratch: &Path,
    ) -> Result<String> {
        let (arch, level) = (request.arch, if request.debug { "-O0" } else { "-O3" });
        let ir::Module { text, public } = ir::for_gpu(linked)?;
        let [mut input, names, optimised] =
            ["kernels.ll", "public.txt", "optimised.bc"].map(|name| scratch.join(name));
        disk::write(&input, &text)?;
        disk::write(&names, public.join("\n"))?;
        if text.contains("@__nv_") {
            let with_maths = scratch.join("maths.bc");
            let mut link = self.linker()?;
            self.run_llvm(
                link.arg(&input).arg("--only-needed").arg(libdevice()?).arg("-o").arg(&with_maths),
            )?;
            input = with_maths;
        }
        let machine = [format!("-mcpu={arch}"), format!("-mattr=+ptx{}", arch.ptx_version())];
        let mut opt = self.llvm("opt")?;
        opt.args(&machine).arg("-passes=internalize,globaldce,default<O3>");
        // libdevice asks for these, and would otherwise take its approximate paths.
        opt.args(["--nvvm-reflect-add=__CUDA_PREC_SQRT=1", "--nvvm-reflect-add=__CUDA_PREC_DIV=1"]);
        self.run_llvm(
            opt.arg("--internalize-public-api-file")
                .arg(names)
                .arg(input)
                .arg("-o")
                .arg(&optimised),
        )?;
        // The comments name the calls that each line was inlined through.
        let mut llc = self.llvm("llc")?;
        // Or a panic's call would seem to run on into the next block, and mislead the debugger.
        llc.args(request.debug.then_some("--trap-unreachable")).arg(NO_STRENGTH_REDUCTION);
        let ptx = self.run_llvm(
            llc.args(&machine).args([level, "--asm-verbose", "-o", "-"]).arg(optimised),
        )?;
        match ptx.lines().filter_map(external).find(|name| !SYSTEM_CALLS.contains(name)) {
            Some(name) => Err(Error::Compile(format!(
                "error: it calls `{name}`, which nothing defines for a GPU. C's library is not \
                 there; for maths, `use cuda_std::GpuFloat;`"
            ))),
            None => Ok(ptx),
        }
    }

    /// [`refusal`], within the limits.
    fn run_llvm(&self, tool: &mut Command) -> Result<String> {
        printed(&self.run(tool)?)
    }

    pub(super) fn linker(&self) -> Result<Command> {
        let mut linker = self.llvm("llvm-link")?;
        linker.args(["--ignore-non-bitcode", "--suppress-warnings"]);
        Ok(linker)
    }
}

/// Runs one of LLVM's programs on the user's code. Its failure says what a GPU cannot do.
pub(super) fn refusal(tool: &mut Command) -> Result<String> {
    printed(&process::output(tool)?)
}

fn printed(output: &Output) -> Result<String> {
    if output.status.success() {
        return Ok(warplab_text::decode(&output.stdout));
    }
    let said = String::from_utf8_lossy(&output.stderr);
    if said.contains("unsupported library call operation") {
        return Err(Error::Compile(
            "error: a GPU has no instruction for a conversion here, most likely one between a \
             float and a 128-bit integer. Convert through 64 bits"
                .into(),
        ));
    }
    let cause: Vec<_> =
        said.lines().take_while(|line| !line.starts_with("PLEASE")).take(6).collect();
    Err(Error::Compile(format!("error: LLVM cannot compile this for a GPU: {}", cause.join("\n"))))
}

fn external(line: &str) -> Option<&str> {
    let mut words = line.strip_prefix(".extern .func")?.split([' ', '(']);
    words.rfind(|word| !word.is_empty() && *word != ")")
}
