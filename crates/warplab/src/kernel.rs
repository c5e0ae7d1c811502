//! A kernel, and launching it.

use crate::argument::{Arg, Arguments};
use crate::backend::Entry;
use crate::call::Call;
use crate::device::Device;
use crate::error::Result;
use crate::report::Report;
use std::fmt;
use warplab_grid::{Dim3, Launch};

/// A kernel on a device, from [`Module::kernel`](crate::Module::kernel).
#[derive(Clone)]
pub struct Kernel {
    pub(crate) device: Device,
    pub(crate) entry: Entry,
    pub(crate) shared_bytes: u32,
}

impl Kernel {
    /// Its name in the PTX.
    pub fn name(&self) -> &str {
        &self.entry.name
    }

    /// Runs `grid` blocks of `block` threads each, and waits for them to end.
    ///
    /// Nothing runs unless the launch is within the device's limits and the arguments fit the
    /// kernel's parameters. What the kernel then does wrong is in the report.
    ///
    /// ```
    /// use warplab::{Device, ErrorKind};
    /// # const PTX: &str = include_str!("../../../kernels-gpu/ptx/kernels.ptx");
    ///
    /// let device = Device::simulator();
    /// let transpose = device.load(PTX)?.kernel("transpose_naive")?;
    /// let input = device.upload("input", &[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
    /// let mut output = device.uninitialized::<f32>("output", 6)?;
    ///
    /// transpose.launch(1, (16, 16), (&input, &mut output, 3usize, 2usize))?.assert_clean();
    /// assert_eq!(output.to_vec()?, [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
    ///
    /// let floats = transpose.launch(1, (16, 16), (&input, &mut output, 3.0f64, 2.0f64));
    /// assert_eq!(floats.unwrap_err().kind(), ErrorKind::WrongArguments);
    /// # Ok::<(), warplab::Error>(())
    /// ```
    pub fn launch(
        &self,
        grid: impl Dimensions,
        block: impl Dimensions,
        arguments: impl Arguments,
    ) -> Result<Report> {
        let [grid, block] = [grid.axes(), block.axes()].map(|[x, y, z]| Dim3::new(x, y, z));
        let launch = Launch { grid, block, shared_bytes: self.shared_bytes };
        let call = Call::new(&self.device, &self.entry, launch, Arg::list(arguments))?;
        Ok(Report::new(self.name(), call.run()?))
    }

    /// The same kernel, launched with this much dynamic shared memory for each block. Past 48 KiB,
    /// the launch opts in to the larger limit.
    ///
    /// ```
    /// # const PTX: &str = include_str!("../../../kernels-gpu/ptx/kernels.ptx");
    /// # let device = warplab::Device::simulator();
    /// let reduce = device.load(PTX)?.kernel("reduce_sequential")?;
    /// let values = device.upload("values", &[1.0f32; 64])?;
    /// let mut sum = device.uninitialized::<f32>("sum", 1)?;
    /// reduce.with_shared_bytes(64 * 4).launch(1, 64, (&values, &mut sum, 64usize))?.assert_clean();
    /// assert_eq!(sum.to_vec()?, [64.0]);
    /// # Ok::<(), warplab::Error>(())
    /// ```
    #[must_use = "it is a new kernel, and this one is unchanged"]
    pub fn with_shared_bytes(&self, bytes: u32) -> Self {
        Self { shared_bytes: bytes, ..self.clone() }
    }

    /// The same kernel, which the simulator stops once a warp has run this many instructions. A GPU
    /// has no such limit.
    ///
    /// Without it, a block gets under half a minute's work, so that an endless loop ends as a finding.
    ///
    /// ```
    /// use warplab::{Device, FindingKind};
    /// # let ptx = ".version 7.8\n.target sm_70\n.address_size 64\n.entry spin() { L: bra L; }";
    ///
    /// let spin = Device::simulator().load(ptx)?.kernel("spin")?;
    /// let report = spin.with_max_steps(1000).launch(1, 32, ())?;
    /// assert_eq!(report.findings()[0].kind(), FindingKind::StepLimit);
    /// # Ok::<(), warplab::Error>(())
    /// ```
    #[must_use = "it is a new kernel, and this one is unchanged"]
    pub fn with_max_steps(&self, steps: u64) -> Self {
        let mut kernel = self.clone();
        kernel.entry.max_steps = Some(steps);
        kernel
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Kernel").field(&self.name()).finish()
    }
}

/// The shape of a grid or a block, x first: `256`, `(16, 16)` or `(8, 8, 4)`.
///
/// Only this crate implements the trait.
#[diagnostic::on_unimplemented(
    message = "a grid or a block is a `u32`, or a tuple of two or three, and not `{Self}`",
    note = "convert a length, as in `u32::try_from(len.div_ceil(256))?`"
)]
pub trait Dimensions: sealed::Axes {}

impl Dimensions for u32 {}
impl Dimensions for (u32, u32) {}
impl Dimensions for (u32, u32, u32) {}

mod sealed {
    pub trait Axes {
        fn axes(self) -> [u32; 3];
    }

    impl Axes for u32 {
        fn axes(self) -> [u32; 3] {
            [self, 1, 1]
        }
    }

    impl Axes for (u32, u32) {
        fn axes(self) -> [u32; 3] {
            [self.0, self.1, 1]
        }
    }

    impl Axes for (u32, u32, u32) {
        fn axes(self) -> [u32; 3] {
            self.into()
        }
    }
}
