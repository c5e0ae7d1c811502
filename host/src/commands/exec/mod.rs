//! `warplab exec`: any program, with the simulator as its CUDA driver.
#![cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, reason = "only Linux gets as far as a report")
)]

mod allowance;
mod finding;
#[cfg(target_os = "linux")]
mod process;
#[cfg(target_os = "linux")]
mod progress;
mod provenance;
mod report;
mod text;

pub use report::ExecReport;

use crate::device::DeviceChoice;
use crate::failure::Failure;
use crate::options::Global;
use crate::render::ci;
use allowance::Allowance;
use std::ffi::OsString;
use warplab_driver::{InjectedFault, Settings};
use warplab_sim::Config;

#[derive(clap::Args)]
pub struct Args {
    /// Excuse the findings of one kind in one kernel, as in data-race:histogram
    #[arg(long, value_name = "KIND:KERNEL")]
    allow: Vec<Allowance>,
    /// Fail if no launch was checked, a driver call is not supported, or a module has no PTX
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    ci: ci::Options,
    /// For Warplab's own tests
    #[arg(long, hide = true)]
    inject: Option<InjectedFault>,
    /// The program and its arguments, as in `-- cargo test`
    #[arg(required = true, trailing_var_arg = true, value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

pub fn run(args: &Args, global: &Global) -> Result<ExecReport, Failure> {
    args.ci.around("exec", || execute(args, global))
}

fn execute(args: &Args, global: &Global) -> Result<ExecReport, Failure> {
    if global.sim.profile {
        return Err(Failure::Usage(
            "--profile is for one kernel; use it with `warplab run`".into(),
        ));
    }
    let chosen = if let DeviceChoice::Sim(arch) = global.device { arch } else { None };
    let arch = chosen.unwrap_or(Config::default().arch);
    let settings = Settings {
        device: Config { arch, sms: global.sim.sms, ..Config::default() },
        checks: !global.sim.no_checks,
        max_steps: global.sim.max_steps,
        fault: args.inject.clone(),
        locate: provenance::locator(arch),
    };
    let (status, ledger) = process::supervise(&args.command, settings, global.json)?;
    let device = global.sim.open(chosen, "it was the command's CUDA driver").info().clone();
    Ok(ExecReport::new(args, device, !global.sim.no_checks, status, ledger))
}

#[cfg(not(target_os = "linux"))]
mod process {
    use super::{Failure, OsString, Settings};

    pub fn supervise(
        _: &[OsString],
        _: Settings,
        _: bool,
    ) -> Result<(u8, warplab_driver::Ledger), Failure> {
        Err(Failure::Environment(
            "exec needs Linux, since it stands in for libcuda.so.1. Use WSL or a container, or check one \
             kernel with `warplab run`"
                .into(),
        ))
    }
}
