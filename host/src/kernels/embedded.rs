//! PTX that the binary carries, and the rule that an edited kernel never runs as its old self.

use super::record;
use crate::failure::Failure;
use crate::options::Global;
use crate::render;
use include_dir::{Dir, include_dir};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use warplab::Module;
use warplab::internal::{Origin, Program};
use warplab_toolchain::{KernelCrate, Options, Purpose, Record, Toolchain};

/// A kernel crate of this repository, with its committed PTX.
pub struct EmbeddedCrate {
    /// From the root of the repository.
    pub folder: &'static str,
    pub ptx_name: &'static str,
    pub ptx: &'static str,
    pub record: &'static str,
    /// Its `src` folder, so that findings show their lines with no checkout.
    pub src: Dir<'static>,
}

macro_rules! embed {
    ($folder:literal, $library:literal, $src:expr) => {
        $crate::kernels::embedded::EmbeddedCrate {
            folder: $folder,
            src: $src,
            ptx_name: concat!($folder, "/ptx/", $library, ".ptx"),
            ptx: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/../",
                $folder,
                "/ptx/",
                $library,
                ".ptx"
            )),
            record: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/../",
                $folder,
                "/ptx/",
                $library,
                ".json"
            )),
        }
    };
}
pub(crate) use embed;

const BUILT_IN: EmbeddedCrate =
    embed!("kernels-gpu", "kernels", include_dir!("$CARGO_MANIFEST_DIR/../kernels-gpu/src"));

/// Opens the chosen device, and loads the kernels of `kernels-gpu` on it.
pub fn built_in(global: &Global) -> Result<Module, Failure> {
    let program = BUILT_IN.program()?;
    Ok(global.open_device()?.load_program(program)?)
}

impl EmbeddedCrate {
    /// In a checkout, the PTX of the sources as they are now. Anywhere else, the carried PTX.
    pub fn program(&self) -> Result<Program, Failure> {
        let carried = Record::parse(self.record)?;
        let checkout = self.checkout();
        let sources = checkout.as_deref().map(KernelCrate::open).transpose()?;
        let ((text, record), origin) = match sources.zip(checkout) {
            Some((sources, folder)) if sources.source_hash() != carried.source_hash => {
                (self.rebuilt(&sources)?, Origin::Crate(folder))
            }
            _ => {
                let origin = Origin::Carried { folder: self.folder, files: texts(&self.src) };
                ((self.ptx.into(), carried), origin)
            }
        };
        let program = Program::parse(self.ptx_name, text)?.with_origin(origin);
        Ok(Program { registers: record::registers(&record), ..program })
    }

    /// The crate's folder, if this binary was started by cargo or lies under a checkout. An installed
    /// binary is neither, and does not change with the checkout that it came from.
    pub fn checkout(&self) -> Option<PathBuf> {
        let package = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        let binary = std::env::current_exe().ok();
        let root =
            package.iter().chain(&binary).flat_map(|path| path.ancestors()).find(is_checkout)?;
        Some(root.join(self.folder))
    }

    fn rebuilt(&self, sources: &KernelCrate) -> Result<(String, Record), Failure> {
        let folder = self.folder;
        let (toolchain, options) = (Toolchain::locate()?, Options::default());
        let built = toolchain.build(sources, &options, Purpose::Preview, &render::progress)?;
        render::compiler_warnings(&built.warnings);
        if built.path != sources.ptx_path() {
            render::note(&format!(
                "{folder} has changed, and runs as {} built it. Its committed PTX is left as it is",
                built.record.built_by()
            ));
        }
        Ok((built.ptx, built.record))
    }
}

/// A user's project may have a `host` and a `kernels-gpu` too, but it has no copy of the library.
fn is_checkout(root: &&Path) -> bool {
    ["crates/warplab", BUILT_IN.folder]
        .iter()
        .all(|member| root.join(member).join("Cargo.toml").is_file())
}

/// The files under a crate's `src` folder, by the paths that its line table gives them.
fn texts(src: &Dir<'static>) -> HashMap<String, &'static str> {
    let own = src.files().filter_map(|file| {
        Some((format!("src/{}", file.path().to_str()?.replace('\\', "/")), file.contents_utf8()?))
    });
    own.chain(src.dirs().flat_map(texts)).collect()
}
