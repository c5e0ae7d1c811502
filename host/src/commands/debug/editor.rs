//! `--dap`: the launch comes from the command line, or else from the editor's request.

use super::Args;
use super::launch::Debuggee;
use crate::failure::Failure;
use crate::options::Global;
use clap::Parser;
use serde::Deserialize;
use std::io::{self, BufReader};
use std::path::PathBuf;
use warplab_debug::dap::Adapter;

#[derive(Deserialize)]
struct LaunchRequest {
    /// What would follow `warplab debug`.
    #[serde(default)]
    args: Vec<String>,
    cwd: Option<PathBuf>,
}

#[derive(Parser)]
#[command(name = "warplab debug", no_binary_name = true)]
struct Words {
    #[command(flatten)]
    args: Args,
    #[command(flatten)]
    global: Global,
}

pub fn serve(args: &Args, global: &Global) -> Result<(), Failure> {
    let mut adapter = Adapter::new(BufReader::new(io::stdin()), Box::new(io::stdout()));
    while let Some(request) = adapter.launch_request() {
        if let Err(failure) = launch(&mut adapter, request, args, global) {
            adapter.refuse_launch(failure.to_string());
        }
    }
    adapter.finish().map_err(Failure::Input)
}

fn launch(
    adapter: &mut Adapter,
    request: serde_json::Value,
    args: &Args,
    global: &Global,
) -> Result<(), Failure> {
    const WANTED: &str = "give \"args\", a list of the words that would follow `warplab debug`";
    let request = LaunchRequest::deserialize(request)
        .map_err(|why| Failure::Usage(format!("{why}; {WANTED}")))?;
    if let Some(folder) = &request.cwd {
        std::env::set_current_dir(folder)
            .map_err(|why| Failure::Input(format!("\"cwd\" is {}: {why}", folder.display())))?;
    }
    let words =
        (!request.args.is_empty()).then(|| Words::try_parse_from(&request.args)).transpose();
    let words = words.map_err(|why| Failure::Usage(why.to_string()))?;
    let (args, global) =
        words.as_ref().map_or((args, global), |words| (&words.args, &words.global));
    let launch = args.launch.0.as_ref().ok_or(Failure::Usage(WANTED.into()))?;
    let global = super::on_the_simulator(global)?;
    Debuggee::open(args, launch, &global)?
        .interact(|program, target, points| adapter.debug(program, target, points))
        .map(drop)
}
