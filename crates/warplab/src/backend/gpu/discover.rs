//! Which GPUs there are, and what each allows.

use super::error::checked;
use super::forward;
use crate::backend::{DeviceInfo, DeviceKind};
use crate::error::{ErrorKind, Result};
use cust::device::Device;
use cust::sys::CUdevice_attribute as Attribute;
use warplab_grid::{Dim3, Limits};

/// The kernels are compiled for Volta, the first GPU whose lanes can wait for each other.
const OLDEST_MAJOR: u32 = 7;

/// Starts the driver. Having no GPU is a failure, with the reason.
pub fn count() -> Result<u32> {
    if !has_driver() {
        let library = forward::LIBRARY;
        return Err(ErrorKind::NoGpu
            .because(format!("no NVIDIA driver is installed ({library} was not found)")));
    }
    let count = checked("starting the NVIDIA driver", || {
        cust::init(cust::CudaFlags::empty())?;
        Device::num_devices()
    })?;
    if count == 0 {
        return Err(ErrorKind::NoGpu
            .because("the NVIDIA driver finds no GPU. Check that nvidia-smi lists one"));
    }
    Ok(count)
}

/// The newest CUDA that the driver supports, as major and minor.
pub fn cuda_version() -> Result<(u32, u32)> {
    let version = checked("asking for the driver's version", cust::CudaApiVersion::get)?;
    Ok((version.major() as u32, version.minor() as u32))
}

pub fn has_driver() -> bool {
    forward::driver().is_some()
}

pub fn describe(number: u32) -> Result<DeviceInfo> {
    checked(&format!("reading the limits of gpu:{number}"), || {
        let device = Device::get_device(number)?;
        let (major, minor) = capability(device);
        let name = device.name()?;
        Ok(DeviceInfo {
            // Under `warplab exec`, the driver is the simulator.
            kind: if name == warplab_sim::DEVICE_NAME { DeviceKind::Sim } else { DeviceKind::Gpu },
            id: format!("gpu:{number}"),
            name,
            arch: format!("sm_{major}{minor}"),
            sms: attribute(device, Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
            memory_bytes: Some(device.total_memory()? as u64),
            limits: limits(device),
            reason: String::new(),
        })
    })
}

/// The GPU, if it is new enough for our kernels.
pub fn usable(number: u32, info: &DeviceInfo) -> Result<Device> {
    let (device, (major, _)) = checked("opening the GPU", || {
        Device::get_device(number).map(|device| (device, capability(device)))
    })?;
    if major < OLDEST_MAJOR {
        let DeviceInfo { name, arch, .. } = info;
        return Err(ErrorKind::NoGpu
            .because(format!("the {name} is {arch}, and the kernels need sm_70 or newer")));
    }
    Ok(device)
}

fn capability(device: Device) -> (u32, u32) {
    (
        attribute(device, Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
        attribute(device, Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
    )
}

fn limits(device: Device) -> Limits {
    use Attribute::*;
    let get = |which| attribute(device, which);
    Limits {
        threads_per_block: get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        block: Dim3::new(
            get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
            get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
            get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z),
        ),
        grid: Dim3::new(
            get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
            get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
            get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z),
        ),
        threads_per_sm: get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
        blocks_per_sm: get(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
        registers_per_sm: get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR),
        registers_per_block: get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK),
        shared_per_block: get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
        shared_per_block_opt_in: get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
        shared_per_sm: get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
        shared_reserved_per_block: get(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK),
    }
}

/// cust's own enum lacks three that we need. Call it inside [`checked`], which sees a failure.
fn attribute(device: Device, which: Attribute) -> u32 {
    let mut value = 0;
    // SAFETY: the driver writes one int.
    unsafe { cust::sys::cuDeviceGetAttribute(&mut value, which, device.as_raw()) };
    value as u32
}
