//! `warplab build`

use crate::failure::Failure;
use crate::kernels::find;
use crate::render::Report;
use crate::render::text::{Page, bytes, plain};
use serde::Serialize;
use std::path::PathBuf;
use warplab_toolchain::{Built, Rebuild, Record};

/// The table shows one architecture; the record has them all.
const SHOWN_ARCHITECTURE: &str = "sm_90";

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

impl Report for BuildReport {
    fn render(&self, page: &mut Page) {
        let state = if self.rebuilt { "built" } else { "up to date" };
        page.heading(format_args!("{}: {state}", plain(&self.ptx)));
        let row = |kernel: &String| {
            let used = self.record.resources(kernel, SHOWN_ARCHITECTURE)?;
            let memory = [used.shared_bytes, used.spill_bytes].map(bytes);
            Some([[plain(kernel), used.registers.to_string()], memory].concat())
        };
        let rows: Vec<_> = self.record.kernels.keys().filter_map(row).collect();
        if rows.is_empty() {
            page.line("  It has no kernels. Mark each with #[kernel].");
        } else {
            let kernel = format!("kernel on {SHOWN_ARCHITECTURE}");
            page.table(&[&kernel, "registers", "shared", "spilled"], &rows, 1);
        }
    }
}
