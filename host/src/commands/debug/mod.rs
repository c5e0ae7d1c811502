//! `warplab debug`: a launch on the simulator, stopped and looked into.

mod editor;
mod interrupt;
mod launch;
pub(super) mod prompt;

use super::run::{self, RunReport};
use crate::device::DeviceChoice;
use crate::failure::Failure;
use crate::options::Global;
use crate::parse;
use crate::render::Report;
use crate::render::ci::{Case, Cases};
use crate::render::text::{Page, plain};
use launch::{Debuggee, MaybeLaunch};
use serde::Serialize;
use warplab_debug::{Console, Recorded, Script};
use warplab_grid::Dim3;

#[derive(clap::Args)]
#[group(id = "debug")]
pub struct Args {
    #[command(flatten)]
    launch: MaybeLaunch,
    /// Stop at this line, FILE:LINE or function; "18 if i == 130" stops only where that holds
    #[arg(long = "break", value_name = "LINE")]
    breaks: Vec<String>,
    /// Stop when this element is written, as in x[5]
    #[arg(long, value_name = "ELEMENT")]
    watch: Vec<String>,
    /// Show these across the warp at each stop, with no prompt
    #[arg(long, value_name = "NAME", num_args = 1..)]
    print: Vec<String>,
    /// Stop only in this block
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::index3)]
    block_idx: Option<Dim3>,
    /// Stop only in this warp of a block
    #[arg(long, value_name = "N", value_parser = parse::count_u32)]
    warp: Option<u32>,
    /// Stop only where this lane is active
    #[arg(long, value_name = "N", value_parser = parse::count_u32)]
    lane: Option<u32>,
    /// Give the prompt this command, and leave after the last
    #[arg(long, value_name = "COMMAND", conflicts_with = "print")]
    ex: Vec<String>,
    /// Speak the Debug Adapter Protocol on standard input and output, for an editor
    #[arg(long, conflicts_with_all = ["print", "ex"])]
    dap: bool,
}

#[derive(Serialize)]
struct ScriptReport {
    #[serde(flatten)]
    recorded: Recorded,
    #[serde(flatten)]
    run: RunReport,
}

/// All was said on the way.
#[derive(Serialize)]
struct SessionReport {
    is_clean: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<Box<dyn Report>, Failure> {
    let global = &on_the_simulator(global)?;
    if global.json && (args.dap || !args.ex.is_empty()) {
        return Err(Failure::Usage(
            "--json goes with --break, --watch and --print, not with --ex or --dap".into(),
        ));
    }
    let (Some(launch), false) = (&args.launch.0, args.dap) else {
        editor::serve(args, global)?;
        return Ok(Box::new(SessionReport { is_clean: true }));
    };
    if global.json || !args.print.is_empty() {
        return Ok(Box::new(launch.ci.around("debug", || script(args, launch, global))?));
    }
    let debuggee = Debuggee::open(args, launch, global)?;
    let mut console = Console::new(prompt::Prompt::new(&args.ex)?);
    let is_clean = debuggee.interact(|program, target, points| {
        warplab_debug::debug(program, target, points, &mut console);
    })?;
    match console.terminal.refused() {
        Some(command) => Err(Failure::Input(format!("--ex \"{command}\" failed"))),
        None => Ok(Box::new(SessionReport { is_clean })),
    }
}

fn on_the_simulator(global: &Global) -> Result<Global, Failure> {
    let device = match global.device {
        DeviceChoice::Auto => DeviceChoice::Sim(None),
        DeviceChoice::Gpu(_) => {
            return Err(Failure::Usage(
                "only the simulator can stop a kernel: use --device sim".into(),
            ));
        }
        sim => sim,
    };
    Ok(Global { device, ..global.clone() })
}

fn script(args: &Args, launch: &run::Args, global: &Global) -> Result<ScriptReport, Failure> {
    let debuggee = Debuggee::open(args, launch, global)?;
    let named = debuggee.load()?;
    let Debuggee { program, points, arguments, .. } = debuggee;
    let mut script = Script::new(&program, points, &args.print).map_err(Failure::Input)?;
    let run = run::launch(launch, global, named, || Ok(arguments), Some(script.watcher()))?;
    Ok(ScriptReport { recorded: script.finish().map_err(Failure::Input)?, run })
}

impl Report for ScriptReport {
    fn render(&self, page: &mut Page) {
        page.line(plain(self.recorded.to_string().trim_end()));
        page.blank();
        self.run.render(page);
    }

    fn is_clean(&self) -> bool {
        self.run.is_clean()
    }
}

impl Cases for ScriptReport {
    fn cases(&self) -> Vec<Case> {
        self.run.cases()
    }
}

impl Report for SessionReport {
    fn render(&self, _: &mut Page) {}

    fn is_clean(&self) -> bool {
        self.is_clean
    }
}
