//! `warplab occupancy`

mod text;

use crate::device::DeviceChoice;
use crate::failure::Failure;
use crate::kernels::compile::FeatureArgs;
use crate::kernels::find::NamedKernel;
use crate::options::Global;
use crate::parse;
use serde::Serialize;
use warplab::internal::{DeviceInfo, DeviceKind};
use warplab_grid::{Alternative, Arch, Demand, Dim3, KernelNeeds, Occupancy, Violation};
use warplab_sim::ASSUMED_REGISTERS;

#[derive(clap::Args)]
pub struct Args {
    /// Read the registers and static shared memory of this kernel: a built-in one, such as
    /// scale_tuned, or a .ptx file, .rs file or crate and then its kernel
    #[arg(value_name = "KERNEL", num_args = 0..=2)]
    kernel: Vec<String>,
    /// sm_86, 8.6 or a card's name such as "RTX 4090" [default: the device's]
    #[arg(long)]
    arch: Option<Arch>,
    /// Threads in a block
    #[arg(long, default_value = "256", value_parser = parse::dim3)]
    block: Dim3,
    /// Registers for each thread [default: the kernel's, or else 32]
    #[arg(long, value_parser = registers)]
    registers: Option<u32>,
    /// Shared memory for each block, on top of a named kernel's static shared memory
    #[arg(long, value_name = "BYTES", default_value = "0", value_parser = parse::bytes)]
    shared: u32,
    #[command(flatten)]
    features: FeatureArgs,
}

#[derive(Serialize)]
pub struct OccupancyReport {
    pub arch: Arch,
    /// `None` when `--arch` stood in for it.
    pub device: Option<DeviceInfo>,
    pub kernel: Option<String>,
    #[serde(flatten)]
    pub demand: Demand,
    pub registers_assumed: bool,
    #[serde(flatten)]
    pub occupancy: Occupancy,
    /// What `cuOccupancyMaxActiveBlocksPerMultiprocessor` says, for a kernel on a GPU.
    pub driver_blocks_per_sm: Option<u32>,
    /// Why the block cannot be launched at all.
    pub refusal: Option<String>,
    pub needs_shared_opt_in: bool,
    pub improvements: Vec<Alternative>,
    pub by_block_size: Vec<Alternative>,
}

pub fn run(args: &Args, global: &Global) -> Result<OccupancyReport, Failure> {
    if args.kernel.is_empty() {
        let needs = KernelNeeds { registers: args.registers, ..KernelNeeds::default() };
        if let Some(arch) = args.arch {
            return report(arch, args, needs);
        }
        let device = global.open_device()?.info().clone();
        let ours = report(arch_of(&device)?, args, needs)?;
        return Ok(OccupancyReport { device: Some(device), ..ours });
    }
    let device = args.arch.map_or(global.device, |arch| DeviceChoice::Sim(Some(arch)));
    let mut options = args.features.options();
    if args.kernel[0].ends_with(".rs") {
        // A single file has no manifest to name its target in.
        options.arch = args.arch.and_then(|arch| arch.to_string().parse().ok());
    }
    let named =
        NamedKernel::from_words(&args.kernel, &options, &Global { device, ..global.clone() })?;
    let (device, kernel) = (named.module.device(), &named.kernel);
    let needs =
        KernelNeeds { registers: args.registers.or(kernel.needs().registers), ..kernel.needs() };
    let ours = report(arch_of(device.info())?, args, needs)?;
    // The driver can only speak for the kernel as it was compiled, in a launch that it would accept.
    let ask_driver =
        device.info().kind == DeviceKind::Gpu && needs == kernel.needs() && ours.refusal.is_none();
    let driver = ask_driver.then(|| kernel.resident_blocks(ours.demand.threads, args.shared));
    Ok(OccupancyReport {
        device: args.arch.is_none().then(|| device.info().clone()),
        kernel: Some(kernel.name().into()),
        driver_blocks_per_sm: driver.transpose()?,
        ..ours
    })
}

fn registers(text: &str) -> Result<u32, String> {
    Some(parse::count_u32(text)?)
        .filter(|&n| n > 0)
        .ok_or("a thread has at least 1 register".into())
}

fn arch_of(device: &DeviceInfo) -> Result<Arch, Failure> {
    device.arch.parse().map_err(|_| {
        Failure::Input(format!(
            "{} is {}, whose rules Warplab does not know and will not guess. Name another with --arch",
            device.name, device.arch
        ))
    })
}

fn report(arch: Arch, args: &Args, needs: KernelNeeds) -> Result<OccupancyReport, Failure> {
    let limits = arch.limits();
    // A kernel that is too hungry gets zero blocks for an answer; a shape that no kernel may have is an error.
    let refusal = match limits.check_block(args.block, args.shared, &needs) {
        Ok(()) => None,
        Err(error) => match error.violation {
            Violation::RegistersPerBlock { .. } | Violation::Shared { .. } => Some(error.cause()),
            _ => return Err(error.into()),
        },
    };
    let demand = Demand {
        threads: args.block.count() as u32,
        registers: needs.registers.unwrap_or(ASSUMED_REGISTERS),
        shared_bytes: args.shared.saturating_add(needs.static_shared),
    };
    let most_threads = needs.max_threads.unwrap_or(limits.threads_per_block);
    Ok(OccupancyReport {
        arch,
        device: None,
        kernel: None,
        demand,
        registers_assumed: needs.registers.is_none(),
        occupancy: demand.occupancy(arch),
        driver_blocks_per_sm: None,
        needs_shared_opt_in: refusal.is_none() && demand.shared_bytes > limits.shared_per_block,
        refusal,
        improvements: demand.improvements(arch, most_threads),
        by_block_size: demand.by_block_size(arch, most_threads),
    })
}
