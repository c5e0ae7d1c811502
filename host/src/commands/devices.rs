//! `warplab devices`

use crate::cli::Global;
use crate::device::DeviceChoice;
use crate::failure::Failure;
use serde::Serialize;
use warplab::internal::{DeviceInfo, discover};

#[derive(Serialize)]
pub struct DeviceList {
    pub devices: Vec<DeviceInfo>,
    pub no_gpu_reason: Option<String>,
}

pub fn run(global: &Global) -> Result<DeviceList, Failure> {
    let gpus = discover::count().and_then(|count| (0..count).map(discover::describe).collect());
    let (mut devices, no_gpu_reason) = match gpus {
        Ok(gpus) => (gpus, None),
        Err(failure) if matches!(global.device, DeviceChoice::Gpu(_)) => return Err(failure.into()),
        Err(failure) => (Vec::new(), Some(failure.to_string())),
    };
    let arch = if let DeviceChoice::Sim(arch) = global.device { arch } else { None };
    devices.push(global.sim.open(arch, "").info().clone());
    Ok(DeviceList { devices, no_gpu_reason })
}
