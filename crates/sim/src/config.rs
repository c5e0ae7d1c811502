//! The GPU that is simulated.

use warplab_grid::Arch;

/// The name of the device, by which a program can tell that it is no GPU.
pub const DEVICE_NAME: &str = "Warplab simulator";

/// Registers per thread, where nothing says how many a kernel needs. So few never limit a launch.
pub const ASSUMED_REGISTERS: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    pub arch: Arch,
    pub sms: u32,
    /// Bytes of global memory. The host commits only those that are touched.
    pub memory: u64,
}

impl Default for Config {
    fn default() -> Self {
        Self { arch: Arch::SM_90, sms: 132, memory: 16 << 30 }
    }
}
