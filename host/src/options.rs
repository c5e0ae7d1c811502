//! The options of every command, and the device that they choose.

use crate::device::{DeviceChoice, SimOptions, open_gpu};
use crate::failure::Failure;
use crate::trace::Tracer;
use std::sync::Arc;
use warplab::Device;
use warplab::internal::{DeviceKind, SimSettings};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Global {
    /// Where kernels run: auto, gpu, gpu:N, sim or sim:sm_XY
    #[arg(long, global = true, env = "WARPLAB_DEVICE", default_value = "auto")]
    pub device: DeviceChoice,
    /// Print one JSON object instead of the report
    #[arg(long, global = true)]
    pub json: bool,
    #[command(flatten)]
    pub sim: SimOptions,
    /// Set while a command runs with `--html` or `--svg`.
    #[arg(skip)]
    pub tracer: Option<Arc<Tracer>>,
}

impl Global {
    pub fn open_device(&self) -> Result<Device, Failure> {
        const CHOSEN: &str = "chosen with --device or WARPLAB_DEVICE";
        let sim = |arch, reason: &str| {
            let tracer = self.tracer.clone().map(|tracer| tracer as _);
            Device::open_simulator(SimSettings { tracer, ..self.sim.settings(arch, reason) })
        };
        Ok(match self.device {
            DeviceChoice::Gpu(_) if self.sim.profile => {
                return Err(Failure::Usage(
                    "only the simulator counts: use --profile with --device sim".into(),
                ));
            }
            DeviceChoice::Auto if self.sim.profile => sim(None, "--profile needs the simulator"),
            DeviceChoice::Auto if self.tracer.is_some() => sim(None, "pictures need the simulator"),
            DeviceChoice::Gpu(number) => open_gpu(number, CHOSEN)?,
            DeviceChoice::Sim(arch) => sim(arch, CHOSEN),
            DeviceChoice::Auto => match open_gpu(None, "the first GPU that works") {
                Ok(gpu) => gpu,
                Err(why) => sim(None, &format!("no GPU to use: {why}")),
            },
        })
    }

    /// For a command that needs findings and counters, which the driver of `warplab exec` keeps to itself.
    pub fn open_observable_device(&self) -> Result<Device, Failure> {
        let device = self.open_device()?;
        let info = device.info();
        if info.kind == DeviceKind::Gpu || device.is_simulator() {
            return Ok(device);
        }
        let options = SimOptions { sms: info.sms, ..self.sim };
        Ok(options.open(info.arch.parse().ok(), "it runs beside that of `warplab exec`"))
    }
}

/// As it is typed on the command line.
pub fn name_of(choice: impl clap::ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
