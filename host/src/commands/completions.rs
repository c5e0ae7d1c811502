//! `warplab completions`: the script alone, so that a shell can load it.

use crate::render::Report;
use crate::render::text::Page;
use clap_complete::Shell;
use serde::Serialize;

#[derive(clap::Args)]
pub struct Args {
    /// The shell that will load the script
    shell: Shell,
}

#[derive(Serialize)]
pub struct Completions {
    pub script: String,
}

pub fn run(args: &Args, mut whole: clap::Command) -> Completions {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut whole, "warplab", &mut script);
    Completions { script: String::from_utf8_lossy(&script).into_owned() }
}

impl Report for Completions {
    fn render(&self, page: &mut Page) {
        page.line(self.script.trim_end());
    }
}
