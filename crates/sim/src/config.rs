//! The GPU that is simulated.

use warplab_grid::Arch;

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
