//! `warplab build`

use crate::failure::Failure;
use crate::kernels::find;
use serde::Serialize;
use std::path::PathBuf;
use warplab_toolchain::{Built, Rebuild, Record};

#[derive(clap::Args)]
pub struct Args {
    /// The folder of a crate of kernels on cuda_std 0.2
    #[arg(value_name = "CRATE_DIR")]
    dir: PathBuf,
    /// Compile even if the PTX is up to date
    #[arg(long)]
    force: bool,
}

#[derive(Serialize)]
pub struct BuildReport {
    pub ptx: String,
    /// False if the PTX was up to date.
    pub rebuilt: bool,
    pub record: Record,
}

pub fn run(args: &Args) -> Result<BuildReport, Failure> {
    let rebuild = if args.force { Rebuild::Always } else { Rebuild::IfChanged };
    let (ptx, Built { rebuilt, record, .. }) = find::build_crate(&args.dir, rebuild)?;
    Ok(BuildReport { ptx, rebuilt, record })
}
