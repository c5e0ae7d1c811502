//! `warplab build`

use crate::failure::Failure;
use crate::kernels::compile::CompileArgs;
use crate::kernels::find;
use crate::render::Report;
use crate::render::text::{Page, bytes, plain};
use serde::Serialize;
use std::path::PathBuf;
use warplab_toolchain::{Built, Compiler, Purpose, Record};

/// The table shows one architecture; the record has them all.
const SHOWN_ARCHITECTURE: &str = "sm_90";

#[derive(clap::Args)]
pub struct Args {
    /// The folder of a crate of kernels on cuda_std, or of a project that has one
    #[arg(value_name = "CRATE_DIR", default_value = ".")]
    dir: PathBuf,
    /// Compile even if the PTX is up to date
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    compile: CompileArgs,
}

#[derive(Serialize)]
pub struct BuildReport {
    pub ptx: String,
    /// False if the PTX was up to date.
    pub rebuilt: bool,
    pub compiler: Compiler,
    pub record: Record,
}

pub fn run(args: &Args) -> Result<BuildReport, Failure> {
    let purpose = Purpose::Build { force: args.force };
    let (_, built) = find::build_crate(&args.dir, &args.compile.options(), purpose)?;
    let Built { path, rebuilt, record, .. } = built;
    Ok(BuildReport {
        ptx: path.display().to_string(),
        rebuilt,
        compiler: record.built_by(),
        record,
    })
}

impl Report for BuildReport {
    fn render(&self, page: &mut Page) {
        let state = if self.rebuilt { "built" } else { "up to date" };
        page.heading(format_args!("{}: {state}", plain(&self.ptx)));
        page.line(format_args!("  by {}", self.compiler));
        let row = |kernel: &String| {
            let used = self.record.resources(kernel, SHOWN_ARCHITECTURE)?;
            let memory = [used.shared_bytes, used.spill_bytes].map(bytes);
            Some([[plain(kernel), used.registers.to_string()], memory].concat())
        };
        let rows: Vec<_> = self.record.kernels.keys().filter_map(row).collect();
        if self.record.kernels.is_empty() {
            page.line("  It has no kernels. Mark each with #[kernel].");
        } else if rows.is_empty() {
            let names: Vec<_> = self.record.kernels.keys().map(|name| plain(name)).collect();
            page.line(format_args!("  kernels: {}", names.join(", ")));
        } else {
            let kernel = format!("kernel on {SHOWN_ARCHITECTURE}");
            page.table(&[&kernel, "registers", "shared", "spilled"], &rows, 1);
        }
    }
}
