//! Refuses a run that cannot fit, before the operating system would kill it.

use crate::failure::Failure;
use crate::render::text::bytes;
use bytemuck::Zeroable;
use sysinfo::{MemoryRefreshKind, System};
use warplab::Device;
use warplab::internal::MemoryBudget;

/// What this process can still take, within its container's limit if it has one.
pub fn available() -> u64 {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // The container's own "free" counts the file cache as taken, though it gives way.
    let container =
        system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    match system.available_memory() {
        0 => u64::MAX, // The platform does not say.
        free => free.min(container.unwrap_or(u64::MAX)),
    }
}

/// Checks that `device_bytes` of buffers fit, and `host_bytes` more beside them on the host.
pub fn check(device: &Device, device_bytes: u128, host_bytes: u128) -> Result<(), Failure> {
    match device.memory_budget()? {
        MemoryBudget::Own { free } => {
            fits(device_bytes, free, &format!("memory on the {}", device.info().name))?;
            fits(host_bytes, available(), "host memory")
        }
        MemoryBudget::Host { cost_per_byte } => {
            fits(host_bytes + device_bytes * u128::from(cost_per_byte), available(), "host memory")
        }
    }
}

fn fits(needed: u128, free: u64, what: &str) -> Result<(), Failure> {
    if needed <= free.into() {
        return Ok(());
    }
    Err(Failure::OutOfMemory(format!(
        "this run needs {} of {what}, and {} is free. Choose a smaller size, or free some memory",
        bytes(needed),
        bytes(free),
    )))
}

/// `len` zeros; an error, not an abort, if the system refuses the memory.
pub fn zeros<T: Zeroable>(len: u64) -> Result<Vec<T>, Failure> {
    usize::try_from(len).ok().and_then(|len| bytemuck::try_zeroed_vec(len).ok()).ok_or_else(|| {
        Failure::OutOfMemory(format!(
            "the system refused {} of host memory. Choose a smaller size, or raise this process's limit",
            bytes(u128::from(len) * size_of::<T>() as u128),
        ))
    })
}
