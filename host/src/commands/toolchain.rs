//! `warplab toolchain install` and `warplab toolchain status`

use crate::failure::Failure;
use crate::render::text::{GOOD, Page, paint, plain};
use crate::render::{self, Report};
use serde::Serialize;
use warplab_toolchain::{Compiler, Route, Toolchain};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Set up a kernel compiler in the cache folder, by default rustc_codegen_nvvm; run it again to resume
    Install {
        /// Set up the light compiler instead, which takes a minute and compiles current Rust
        #[arg(long)]
        light: bool,
        /// Build the parts of Rust from source without asking rustup for them first
        #[arg(long)]
        from_source: bool,
    },
    /// Say which compilers are installed, and where
    Status,
}

#[derive(Serialize)]
pub struct ToolchainStatus {
    pub cache: String,
    pub full: CompilerStatus,
    pub light: CompilerStatus,
}

#[derive(Serialize)]
pub struct CompilerStatus {
    pub installed: bool,
    /// What the machine lacks to install it.
    pub missing: Vec<&'static str>,
    #[serde(skip)]
    pub install_command: &'static str,
}

pub fn run(args: &Args) -> Result<ToolchainStatus, Failure> {
    let toolchain = Toolchain::locate()?;
    if let Action::Install { light, from_source } = args.action {
        let compiler = if light { Compiler::Light } else { Compiler::Full };
        let route = if from_source { Route::Source } else { Route::RustupFirst };
        toolchain.install(compiler, route, &render::progress)?;
    }
    Ok(status(&toolchain))
}

pub fn status(toolchain: &Toolchain) -> ToolchainStatus {
    let of = |compiler, install_command| {
        let installed = toolchain.has(compiler);
        let missing =
            if installed { Vec::new() } else { toolchain.missing_prerequisites(compiler) };
        CompilerStatus { installed, missing, install_command }
    };
    ToolchainStatus {
        cache: toolchain.cache().display().to_string(),
        full: of(Compiler::Full, "warplab toolchain install"),
        light: of(Compiler::Light, "warplab toolchain install --light"),
    }
}

impl CompilerStatus {
    /// How to get a compiler that is not installed.
    pub fn remedy(&self) -> String {
        let needs: String = self.missing.iter().map(|need| format!("\nit needs {need}")).collect();
        format!("run `{}`{needs}", self.install_command)
    }
}

impl Report for ToolchainStatus {
    fn render(&self, page: &mut Page) {
        page.heading("Kernel compilers");
        page.field("cache", plain(&self.cache));
        for (label, status) in [("full", &self.full), ("light", &self.light)] {
            if status.installed {
                page.field(label, paint(GOOD, "installed"));
            } else {
                page.field(label, format_args!("not installed: {}", status.remedy()));
            }
        }
    }
}
