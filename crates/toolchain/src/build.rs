//! A crate's PTX and its record: when they are up to date, and where they are kept.

use std::fs;
use std::path::{Path, PathBuf};

use crate::compiler::{Compiler, Output};
use crate::error::Result;
use crate::install::Progress;
use crate::options::Options;
use crate::record::Record;
use crate::source::KernelCrate;
use crate::toolchain::Toolchain;
use crate::{digest, disk, lock, ptx};

/// What a crate is compiled for, which decides whether its `ptx` folder may change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The folder is what the user asked for.
    Build { force: bool },
    /// The folder follows the sources, but does not lose the full compiler's PTX to the light
    /// one's, nor take on options that were meant for one launch.
    Launch,
    /// The folder stays as it is.
    Preview,
}

#[derive(Debug, Clone)]
pub struct Built {
    pub ptx: String,
    /// Where the PTX lies: in the crate's `ptx` folder, or in the cache.
    pub path: PathBuf,
    pub record: Record,
    /// False if the PTX was up to date.
    pub rebuilt: bool,
    /// rustc's warnings, at the user's files.
    pub warnings: String,
}

impl Toolchain {
    /// Gives the PTX of a crate as it is now. PTX that is up to date needs no compiler.
    pub fn build(
        &self,
        kernels: &KernelCrate,
        options: &Options,
        purpose: Purpose,
        report: &dyn Fn(Progress),
    ) -> Result<Built> {
        let forced = self.forced_compiler()?;
        let (own, cached) = (kernels.ptx_path(), self.cached_ptx_path(kernels, forced));
        let places = match purpose {
            Purpose::Build { force: true } => vec![],
            Purpose::Build { force: false } => vec![&own],
            Purpose::Launch | Purpose::Preview => vec![&own, &cached],
        };
        let mut kept = places.into_iter().filter_map(|path| kept(kernels, path));
        let files = kernels.file_hashes();
        if let Some(mut built) = kept.find(|it| self.is_current(it, kernels, options, forced)) {
            // A comment in a manifest changes its file and no PTX.
            let noted = &mut built.record.files;
            if matches!(purpose, Purpose::Build { .. }) && !noted.is_empty() && *noted != files {
                *noted = files;
                write_record(&built.path, &built.record)?;
            }
            return Ok(built);
        }

        let (compiler, Output { ptx, warnings, lock }) =
            self.compile(kernels, forced, options, report)?;
        let record = Record {
            version: Record::VERSION,
            compiler: compiler.description().into(),
            options: options.clone(),
            source_hash: kernels.source_hash(),
            files,
            ptx_hash: digest::of_bytes(ptx.as_bytes()),
            kernels: match compiler {
                Compiler::Full => self.full().assemble(&ptx)?,
                Compiler::Light => self.figures_if_any(&ptx),
            },
        };
        let is_a_loss = compiler == Compiler::Light
            && Record::beside(&own).is_some_and(|old| old.built_by() == Compiler::Full);
        let path = match purpose {
            Purpose::Build { .. } => own,
            Purpose::Launch if options.is_default() && !is_a_loss => own,
            Purpose::Launch | Purpose::Preview => cached,
        };
        let lock_path = path.with_extension("lock");
        lock.map_or_else(|| disk::remove(&lock_path), |lock| disk::update(&lock_path, &lock))?;
        disk::update(&path, &ptx)?;
        write_record(&path, &record)?;
        Ok(Built { ptx, path, record, rebuilt: true, warnings })
    }

    /// Whether the same request would give that PTX again. An older compiler's PTX will do for
    /// those who have not installed today's.
    fn is_current(
        &self,
        built: &Built,
        kernels: &KernelCrate,
        options: &Options,
        forced: Option<Compiler>,
    ) -> bool {
        let compiler = built.record.built_by();
        let used =
            fs::read_to_string(built.path.with_extension("lock")).unwrap_or(lock::PINNED.into());
        let follows_users_lock = compiler == Compiler::Full
            || kernels.users_lock.as_ref().is_none_or(|users| lock::agrees(&used, users));
        built.record.options == *options
            && forced.is_none_or(|forced| forced == compiler)
            && (built.record.compiler == compiler.description() || !self.has(compiler))
            && follows_users_lock
    }

    /// ptxas comes with the full compiler, and knows no PTX newer than that one's.
    fn figures_if_any(&self, ptx: &str) -> crate::ptxas::Figures {
        let figures = self.is_installed().then(|| self.full().assemble(ptx).ok()).flatten();
        figures.unwrap_or_else(|| ptx::kernels(ptx).map(|name| (name.into(), [].into())).collect())
    }

    /// One place for each crate and choice of compiler, so the cache does not grow with edits.
    fn cached_ptx_path(&self, kernels: &KernelCrate, forced: Option<Compiler>) -> PathBuf {
        let key = digest::of_bytes(format!("{:?} {forced:?}", kernels.root).as_bytes());
        let name = kernels.ptx_path().file_name().map(PathBuf::from).unwrap_or_default();
        self.cache().join("built").join(&key[..16]).join(name)
    }
}

fn write_record(ptx: &Path, record: &Record) -> Result<()> {
    disk::update(&ptx.with_extension("json"), &format!("{:#}\n", serde_json::json!(record)))
}

fn kept(kernels: &KernelCrate, path: &Path) -> Option<Built> {
    let (ptx, record) = kernels.fresh_ptx_at(path)?;
    Some(Built { ptx, path: path.to_owned(), record, rebuilt: false, warnings: String::new() })
}
