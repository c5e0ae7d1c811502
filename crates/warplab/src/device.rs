//! Opening a device.

use crate::backend::Backend;
use crate::backend::sim::{Sim, SimSettings};
use std::fmt;
use std::rc::Rc;

/// Something that runs kernels: the simulator, or a GPU.
///
/// A clone is the same device. A device stays on the thread that opened it, so let each test open
/// its own.
#[derive(Clone)]
pub struct Device {
    pub(crate) backend: Rc<dyn Backend>,
}

impl Device {
    /// A new simulated GPU with every check on: sm_90, with 132 SMs and 16 GiB.
    ///
    /// It takes host memory only as buffers need it, and gives the same results on any machine.
    ///
    /// ```
    /// assert!(warplab::Device::simulator().is_simulator());
    /// ```
    pub fn simulator() -> Self {
        Self { backend: Rc::new(Sim::open(SimSettings::default())) }
    }

    /// The first NVIDIA GPU that works. It must be sm_70 or newer.
    ///
    /// A GPU checks and counts nothing, so its reports have no findings and no counters. A fault
    /// that it does notice is an error of the launch, after which no test in the process can use
    /// the GPU. The driver writes what a kernel prints to standard output.
    ///
    /// Run only kernels that you trust. Where the GPU shares the host's address space, one that is
    /// passed a host address as an integer can write there.
    ///
    /// ```
    /// use warplab::Device;
    ///
    /// let device = Device::gpu().unwrap_or_else(|_| Device::simulator());
    /// assert_eq!(device.upload("data", &[7u32])?.to_vec()?, [7]);
    /// # Ok::<(), warplab::Error>(())
    /// ```
    #[cfg(feature = "cust")]
    pub fn gpu() -> crate::error::Result<Self> {
        use crate::backend::gpu::{Gpu, GpuSettings};
        Ok(Self { backend: Rc::new(Gpu::open(GpuSettings::default())?) })
    }

    /// Such as `NVIDIA H100 80GB HBM3`.
    pub fn name(&self) -> &str {
        &self.backend.info().name
    }

    /// Whether it came from [`Device::simulator`], and so its reports have findings and counters.
    /// The GPU that `warplab exec` provides did not: `exec` reports on its launches itself.
    pub fn is_simulator(&self) -> bool {
        self.backend.info().id == Sim::ID
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.backend, &other.backend)
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&self.name()).finish()
    }
}
