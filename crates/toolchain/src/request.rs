//! A crate together with what the user chose about its compile.

use std::collections::BTreeMap;
use std::fs;

use toml::{Table, Value};

use crate::compiler::Compiler;
use crate::error::{Error, Result};
use crate::lock;
use crate::options::{Options, Target};
use crate::ptx::Settings;
use crate::record::Record;
use crate::source::KernelCrate;
use crate::source::manifest::{dependencies, get};
use crate::stage::set;

pub(crate) struct Request<'a> {
    pub(crate) kernels: &'a KernelCrate,
    pub(crate) settings: Settings,
    pub(crate) arch: Target,
    pub(crate) checked: bool,
    /// For the simulator alone: the user's code as written, its variables, and panics that speak.
    pub(crate) debug: bool,
    /// The crate's manifests, in which the chosen features are the default ones.
    pub(crate) manifests: BTreeMap<String, Table>,
}

impl<'a> Request<'a> {
    pub(crate) fn new(kernels: &'a KernelCrate, options: &Options) -> Result<Self> {
        kernels.require_cuda_std()?;
        let settings = Settings::of(kernels)?;
        let mut manifests = kernels.manifests.clone();
        if options.no_default_features || !options.features.is_empty() {
            choose_features(manifests.entry(String::new()).or_default(), options)?;
        }
        let arch = options.arch.or(settings.arch).unwrap_or_default();
        Ok(Self { kernels, settings, arch, checked: options.checked, debug: false, manifests })
    }

    /// The versions that a build starts from. Cargo 1.63 is given none that were chosen for a
    /// newer Rust.
    pub(crate) fn first_lock(&self, compiler: Compiler) -> String {
        let ptx = self.kernels.single_file.is_none().then(|| self.kernels.ptx_path());
        let suits = |ptx: &std::path::PathBuf| {
            compiler == Compiler::Light
                || Record::beside(ptx).is_none_or(|record| record.built_by() == Compiler::Full)
        };
        let kept =
            ptx.filter(suits).and_then(|ptx| fs::read_to_string(ptx.with_extension("lock")).ok());
        match compiler {
            Compiler::Full => kept.unwrap_or(lock::PINNED.into()),
            Compiler::Light => {
                let own = [self.kernels.users_lock.as_deref(), kept.as_deref()];
                lock::merged(own.into_iter().flatten().chain([lock::PINNED, lock::PINNED_FOR_GIT]))
            }
        }
    }
}

fn choose_features(manifest: &mut Table, options: &Options) -> Result<()> {
    let named =
        manifest.get("features").and_then(Value::as_table).into_iter().flat_map(Table::keys);
    let optional = dependencies(manifest).filter(|(_, entry)| entry.get("optional").is_some());
    let known: Vec<_> = named.chain(optional.map(|(name, _)| name)).cloned().collect();
    let is_known = |feature: &&String| feature.contains('/') || known.contains(feature);
    if let Some(unknown) = options.features.iter().find(|feature| !is_known(feature)) {
        let known = if known.is_empty() { "none".into() } else { known.join(", ") };
        return Err(Error::Input(format!("the crate has no feature `{unknown}`; it has {known}")));
    }
    let wants_default =
        !options.no_default_features || options.features.iter().any(|name| name == "default");
    let default = get(manifest, &["features", "default"]).and_then(Value::as_array);
    let mut chosen = default.filter(|_| wants_default).cloned().unwrap_or_default();
    chosen.extend(
        options.features.iter().filter(|name| *name != "default").cloned().map(Value::from),
    );
    set(manifest, "features", "default", chosen);
    Ok(())
}
