//! `warplab devices`

use crate::device::DeviceChoice;
use crate::failure::Failure;
use crate::options::Global;
use crate::render::Report;
use crate::render::device::summary;
use crate::render::text::{Page, bytes, plain};
use serde::Serialize;
use warplab::internal::{DeviceInfo, discover};
use warplab_grid::{Dim3, REGISTERS_PER_THREAD, grouped};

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

impl Report for DeviceList {
    fn render(&self, page: &mut Page) {
        if let Some(reason) = &self.no_gpu_reason {
            page.line(format_args!("No GPU: {}", plain(reason)));
        }
        for (number, device) in self.devices.iter().enumerate() {
            if number > 0 || self.no_gpu_reason.is_some() {
                page.blank();
            }
            page.heading(summary(device));
            limits(page, device);
        }
    }
}

fn limits(page: &mut Page, device: &DeviceInfo) {
    let limits = &device.limits;
    let at_most =
        |dim: Dim3| format!("at most {} x {} x {}", grouped(dim.x), grouped(dim.y), grouped(dim.z));
    let per = |block: u32, sm: u32| format!("{} per block, {} per SM", grouped(block), grouped(sm));

    page.field("memory", device.memory_bytes.map_or("the host's".into(), bytes));
    page.field("threads", per(limits.threads_per_block, limits.threads_per_sm));
    page.field(
        "block",
        format_args!("{} threads; {} blocks per SM", at_most(limits.block), limits.blocks_per_sm),
    );
    page.field("grid", format_args!("{} blocks", at_most(limits.grid)));
    page.field(
        "registers",
        format_args!(
            "{REGISTERS_PER_THREAD} per thread, {}",
            per(limits.registers_per_block, limits.registers_per_sm)
        ),
    );
    page.field(
        "shared",
        format_args!(
            "{} per block, or {} with the opt-in\n{} per SM, of which the driver keeps {} for each block",
            bytes(limits.shared_per_block),
            bytes(limits.shared_per_block_opt_in),
            bytes(limits.shared_per_sm),
            bytes(limits.shared_reserved_per_block),
        ),
    );
}
