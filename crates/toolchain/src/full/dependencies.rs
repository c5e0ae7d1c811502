//! Locks a staged crate's dependencies and lays them out for cargo 1.63.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::Full;
use crate::compiler::Compiler;
use crate::error::{Error, Result};
use crate::request::Request;
use crate::stage::Stage;
use crate::{amend, digest, disk, lock, process, resolve};

/// `core` needs it, so it is there for every crate.
const COMPILER_BUILTINS: &str = "compiler_builtins-0.1.73";
const CUDA_STD: &str = "cuda_std-0.2.2";

impl Full {
    /// Puts the crate's dependencies in `vendor`, and gives their lock file.
    pub(super) fn vendor(&self, request: &Request, stage: &Stage, vendor: &Path) -> Result<String> {
        request.manifests.values().try_for_each(refuse_other_sources)?;
        let store = self.crate_store();
        let fetch = || process::cargo_vendor(&stage.root, &store);
        let start = request.first_lock(Compiler::Full);
        let lock = resolve::lock(stage, &start, &store.join(".locks"), fetch)?;
        let needed =
            lock::downloads(&lock).into_iter().map(|it| format!("{}-{}", it.name, it.version));
        // Cargo 1.63 reads every manifest it is shown, so it is shown no other crate's crates.
        disk::fresh_dir(vendor)?;
        for name in needed.chain([COMPILER_BUILTINS.into()]) {
            let source =
                if name == CUDA_STD { self.amended_cuda_std()? } else { store.join(&name) };
            disk::symlink(&source, &vendor.join(name))?;
        }
        Ok(lock)
    }

    fn amended_cuda_std(&self) -> Result<PathBuf> {
        let (original, copy) = (self.crate_store().join(CUDA_STD), self.work().join(CUDA_STD));
        let mark = self.work().join("amendments");
        let amendments = digest::of_parts(
            amend::AMENDED.map(|file| amend::cuda_std(file, "")).iter().map(String::as_bytes),
        );
        if disk::read(&mark).is_ok_and(|old| old == amendments) {
            return Ok(copy);
        }
        disk::remove(&copy)?;
        disk::hard_link_all(&original, &copy)?;
        for file in amend::AMENDED {
            disk::edit(&copy.join("src").join(file), |text| amend::cuda_std(file, &text))?;
        }
        process::forget_file_sums(&copy)?;
        // Cargo takes it that a downloaded crate never changes.
        let notes = self.work().join("target/nvptx64-nvidia-cuda/release/.fingerprint");
        for note in disk::list(&notes).unwrap_or_default() {
            if note.file_name().is_some_and(|name| name.to_string_lossy().starts_with("cuda_std-"))
            {
                disk::remove(&note)?;
            }
        }
        disk::write(&mark, amendments).map(|()| copy)
    }
}

/// Dependency tables stand at the top of a manifest, and under `[target]` and `[patch]`.
fn refuse_other_sources(table: &Table) -> Result<()> {
    for (name, entry) in table.iter().filter_map(|(name, value)| Some((name, value.as_table()?))) {
        if ["git", "registry"].iter().any(|&key| entry.get(key).is_some_and(Value::is_str)) {
            return Err(Error::Input(format!(
                "the dependency `{name}` comes from git or a private registry, which only the \
                 light compiler takes"
            )));
        }
        if name != "package" {
            refuse_other_sources(entry)?;
        }
    }
    Ok(())
}
