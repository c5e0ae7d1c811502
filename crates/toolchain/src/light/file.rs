//! Compiles a single file with rustc alone, against a cuda_std that is built once for each target.
//! So a turn of the course takes a fraction of a second, and many files compile side by side.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::link::Bitcode;
use super::{GPU_ARGS, Light, TARGET, alone, mode_args, target_args, verdict};
use crate::error::{Error, Result};
use crate::options::{Options, Target};
use crate::request::Request;
use crate::source::KernelCrate;
use crate::stage::Stage;
use crate::{amend, disk};

const JOINED: &str = "libraries.bc";
const CUDA_STD: &str = "libcuda_std.rlib";

impl Light {
    pub(super) fn compile_file(
        &self,
        request: &Request,
        name: &str,
        scratch: &Path,
    ) -> Result<Bitcode> {
        let (kernel, libraries) = (request.kernels, self.libraries_for_files(request.arch)?);
        let files = kernel.amended_files(&[""], amend::cuda_std_for_light);
        let stage = Stage::write(&scratch.join("stage"), kernel, files, &request.manifests)?;
        let bitcode = scratch.join("kernel.bc");
        let rustc = |edition| {
            let mut rustc = self.command("rustc");
            rustc.args(GPU_ARGS).args(mode_args(request));
            rustc.args(target_args(request.arch)).args(stage.remapping());
            rustc.args(["--target", TARGET, "--edition", edition, "--crate-name=kernel"]);
            rustc.args(["--crate-type=rlib", "--emit=llvm-bc", "-o"]).arg(&bitcode);
            let mut cuda_std = OsString::from("--extern=cuda_std=");
            cuda_std.push(libraries.join(CUDA_STD));
            rustc.arg(cuda_std).arg("-L").arg(&libraries).env("RUSTC_BOOTSTRAP", "1");
            if self.limits.is_some() {
                rustc.args(alone::ANY_COMMENT);
            }
            rustc.current_dir(&stage.root);
            rustc
        };
        let compile = |edition| {
            let run = |more: Option<&str>| self.run(rustc(edition).args(more).args(["--", name]));
            let output = if self.limits.is_some() {
                let outcome = run(Some(&format!("--emit=dep-info={}", alone::LIST)));
                alone::vetted(outcome, &stage.root, name, || run(Some("-Zparse-crate-root-only")))
            } else {
                run(None)
            }?;
            verdict(&output, &String::from_utf8_lossy(&output.stderr), kernel)
        };
        // A file names no edition. 2024 adds syntax, and lets `impl Trait` borrow (E0700).
        let warnings = match compile("2021") {
            Err(Error::Compile(errors))
                if errors.contains("Rust 2024") || errors.contains("E0700") =>
            {
                compile("2024")
            }
            outcome => outcome,
        }?;
        let joined = match request.debug {
            true => self.speaking_for_files(&libraries)?,
            false => libraries.join(JOINED),
        };
        Ok(Bitcode { ir: self.link(&bitcode, &joined)?, warnings, lock: None })
    }

    fn speaking_for_files(&self, dir: &Path) -> Result<PathBuf> {
        let joined = Self::speaking_twin(&dir.join(JOINED));
        let _turn = (!joined.exists()).then(|| self.take_turn()).transpose()?;
        if !joined.exists() {
            let mut libraries = disk::list(dir)?;
            libraries.retain(|file| file.extension().is_some_and(|kind| kind == "rlib"));
            self.join_speaking(&libraries, &joined)?;
        }
        Ok(joined)
    }

    /// A folder that no later build changes, so it is read with no lock.
    fn libraries_for_files(&self, arch: Target) -> Result<PathBuf> {
        let dir = self.work().join("files").join(arch.to_string());
        if dir.join(JOINED).exists() {
            return Ok(dir);
        }
        let _turn = self.take_turn()?;
        if dir.join(JOINED).exists() {
            return Ok(dir);
        }
        let empty = KernelCrate::from_text(Path::new("empty.rs"), "");
        let options = Options { arch: Some(arch), ..Options::default() };
        let built = self.cargo_build(&Request::new(&empty, &options)?)?;
        disk::remove(&dir)?;
        for file in built.libraries.iter().chain(&built.macros) {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let name = if name.starts_with("libcuda_std-") { CUDA_STD } else { &name };
            disk::hard_link(file, &dir.join(name))?;
        }
        self.join_libraries(&built.libraries, &dir.join(JOINED)).map(|()| dir)
    }
}
