//! `--device` and the simulator's options: what they take, and the devices that they stand for.

mod printed;

use crate::failure::Failure;
use crate::parse;
use crate::render::progress::SimulationBar;
use std::str::FromStr;
use warplab::Device;
use warplab::internal::{GpuSettings, SimSettings};
use warplab_grid::Arch;
use warplab_sim::Config;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DeviceChoice {
    Auto,
    /// This GPU, or else the first that works.
    Gpu(Option<u32>),
    Sim(Option<Arch>),
}

impl FromStr for DeviceChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, detail) =
            text.split_once(':').map_or((text, None), |(kind, detail)| (kind, Some(detail)));
        match (kind.trim().to_ascii_lowercase().as_str(), detail) {
            ("auto" | "", None) => Ok(Self::Auto),
            ("gpu", None) => Ok(Self::Gpu(None)),
            ("gpu", Some(number)) => match number.parse() {
                Ok(number) => Ok(Self::Gpu(Some(number))),
                Err(_) => {
                    Err("a GPU is chosen by its number, as in gpu:0; `warplab devices` lists them"
                        .into())
                }
            },
            ("sim", None) => Ok(Self::Sim(None)),
            ("sim", Some(arch)) => {
                arch.parse().map(|arch| Self::Sim(Some(arch))).map_err(|error| format!("{error}"))
            }
            _ => Err("the devices are auto, gpu, gpu:N, sim and sim:sm_XY".into()),
        }
    }
}

const MOST_SMS: u32 = 4096;

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Options of the simulator")]
pub struct SimOptions {
    /// Skip the checks for faults, to run faster
    #[arg(long, global = true)]
    pub no_checks: bool,
    /// Print the source with the counters of each line
    #[arg(long, global = true)]
    pub profile: bool,
    /// End a launch once a warp has run this many instructions [default: under half a minute's work per block]
    #[arg(long, global = true, value_name = "N", value_parser = steps)]
    pub max_steps: Option<u64>,
    /// Multiprocessors of the simulated GPU
    #[arg(long, global = true, value_name = "N", default_value_t = Config::default().sms, value_parser = sms)]
    pub sms: u32,
}

fn steps(text: &str) -> Result<u64, String> {
    Some(parse::count(text)?)
        .filter(|&steps| steps > 0)
        .ok_or("a warp needs at least 1 step".into())
}

fn sms(text: &str) -> Result<u32, String> {
    let sms = Some(parse::count_u32(text)?).filter(|sms| (1..=MOST_SMS).contains(sms));
    sms.ok_or(format!("give from 1 to {MOST_SMS} SMs"))
}

impl SimOptions {
    /// A simulator with these options, which shows how far a long launch has got.
    pub fn settings(self, arch: Option<Arch>, reason: &str) -> SimSettings {
        let Self { no_checks, profile, max_steps, sms } = self;
        // Commands hold their sizes against the host's free memory, which is the real limit.
        let config = Config { arch: arch.unwrap_or(Config::default().arch), sms, memory: u64::MAX };
        let bar = SimulationBar::default();
        SimSettings {
            config,
            no_checks,
            profile,
            max_steps,
            max_work: None,
            reason: reason.into(),
            on_progress: Some(Box::new(move |kernel, done, blocks| bar.show(kernel, done, blocks))),
            tracer: None,
        }
    }

    pub fn open(self, arch: Option<Arch>, reason: &str) -> Device {
        Device::open_simulator(self.settings(arch, reason))
    }
}

/// The GPU with this number, or else the first that works. What its kernels print joins the report.
pub fn open_gpu(number: Option<u32>, reason: &str) -> Result<Device, Failure> {
    let (reason, catch_output) = (reason.into(), Some(printed::printed_during as _));
    Ok(Device::open_gpu(GpuSettings { number, reason, catch_output })?)
}

/// The driver sets up eight hardware queues unless it is told otherwise, and that is a third of its
/// start and end. One is enough for a job whose kernels all run on one stream.
///
/// # Safety
///
/// No other thread may be running, since this changes the environment.
pub unsafe fn ask_for_one_queue() {
    const VARIABLE: &str = "CUDA_DEVICE_MAX_CONNECTIONS";
    if std::env::var_os(VARIABLE).is_none() {
        // SAFETY: the caller's promise.
        unsafe { std::env::set_var(VARIABLE, "1") };
    }
}
