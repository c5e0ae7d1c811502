//! The libraries of a debug build, in which a panic formats its message.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::link::refusal;
use super::{Light, TARGET};
use crate::error::Result;
use crate::{disk, process};

const HANDLER: &str = include_str!("../../assets/light/panic.rs");

impl Light {
    /// Where the twin of some joined libraries lies.
    pub(super) fn speaking_twin(joined: &Path) -> PathBuf {
        joined.with_extension(format!("{}.bc", &crate::digest::of_bytes(HANDLER.as_bytes())[..8]))
    }

    /// [`Self::join_libraries`], with `core` as it is and our panic handler.
    pub(super) fn join_speaking(&self, libraries: &[PathBuf], joined: &Path) -> Result<()> {
        let scratch = disk::temporary_dir()?;
        let [core, source, handler] =
            ["speaking.ll", "panic.rs", "panic.bc"].map(|name| scratch.path().join(name));
        disk::write(&core, self.core_ir(scratch.path())?)?;
        disk::write(&source, HANDLER)?;
        let mut rustc = self.command("rustc");
        rustc.args(["--target", TARGET, "--edition=2024", "--crate-type=rlib", "--emit=llvm-bc"]);
        rustc.args(["-O", "-Ctarget-cpu=sm_70", "-Ccodegen-units=1"]).env("RUSTC_BOOTSTRAP", "1");
        process::stdout(rustc.arg(source).arg("-o").arg(&handler))?;

        let (partial, mut in_place_of_theirs) =
            (self.work().join("partial.bc"), OsString::from("--override="));
        in_place_of_theirs.push(handler);
        let mut link = self.linker()?;
        link.arg(core).arg(self.asset("runtime.ll")).args(libraries).arg(in_place_of_theirs);
        refusal(link.arg("-o").arg(&partial))?;
        disk::replace(&partial, joined)
    }
}
