//! The device that programs are given.

use crate::{InjectedFault, Locate};

/// The name of the device, by which a program can tell that it is no GPU.
pub const DEVICE_NAME: &str = "Warplab simulator";

/// Registers per thread, where nothing says how many a kernel needs. So few never limit a launch.
pub const ASSUMED_REGISTERS: u32 = 32;

/// What every process of one run gets.
pub struct Settings {
    pub device: warplab_sim::Config,
    pub checks: bool,
    pub max_steps: Option<u64>,
    pub fault: Option<InjectedFault>,
    pub locate: Locate,
}
