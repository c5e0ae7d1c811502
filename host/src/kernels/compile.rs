//! The options of a compile, which `build`, `run`, `tune` and `occupancy` share.

use warplab_toolchain::{Options, Target};

#[derive(clap::Args)]
pub struct CompileArgs {
    /// The oldest GPU that the PTX is for [default: the manifest's, or else sm_70]
    #[arg(long, value_name = "sm_XY")]
    arch: Option<Target>,
    /// Panic on integer overflow, and run debug assertions
    #[arg(long)]
    checked: bool,
    #[command(flatten)]
    features: FeatureArgs,
}

#[derive(clap::Args)]
pub struct FeatureArgs {
    /// Features of the crate to turn on, with commas between them
    #[arg(long, value_name = "FEATURES")]
    features: Vec<String>,
    /// Leave the crate's default features off
    #[arg(long)]
    no_default_features: bool,
}

impl CompileArgs {
    pub fn options(&self) -> Options {
        Options { arch: self.arch, checked: self.checked, ..self.features.options() }
    }
}

impl FeatureArgs {
    pub fn options(&self) -> Options {
        let names = self.features.iter().flat_map(|list| list.split([',', ' ']));
        let mut features: Vec<_> =
            names.filter(|name| !name.is_empty()).map(String::from).collect();
        features.sort();
        features.dedup();
        Options { features, no_default_features: self.no_default_features, ..Options::default() }
    }
}
