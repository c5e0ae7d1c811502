//! What the `warplab` binary and the course need beyond a test: clocks, traces, limits and raw bytes.
//!
//! They use the same [`Device`], [`Kernel`] and [`Buffer`] as any test does, and this file gives
//! those types their further methods. None of it is promised, and without the `internal` feature
//! none of it exists.
#![allow(missing_docs, reason = "it is hidden from the documentation")]

pub use crate::argument::{Arg, is_struct, signature, takes, type_name};
#[cfg(feature = "cust")]
pub use crate::backend::gpu::{CatchOutput, GpuSettings, discover};
pub use crate::backend::sim::{OnProgress, SimSettings, TraceHook, TracedLaunch};
pub use crate::backend::{Address, DeviceInfo, DeviceKind, MemoryBudget, Observed, Timing};
pub use crate::call::Call;
pub use crate::program::{Program, RegisterCounts};
pub use crate::report::diagnostic::{Colour, MOST_SHOWN, diagnostic, worded};
pub use crate::sources::{Origin, SourceFile, Sources};

use crate::backend::pieces::{Direction, Transfer};
use crate::backend::{Request, Work};
use crate::{Arguments, Buffer, Device, Error, ErrorKind, Kernel, Module, Result};
use bytemuck::Pod;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::OnceLock;
use warplab_grid::{KernelNeeds, Launch, Shape};
use warplab_ptx::Param;
use warplab_sim::NeverWritten;

#[doc(hidden)]
impl Device {
    pub fn open_simulator(settings: SimSettings) -> Self {
        Self { backend: Rc::new(crate::backend::sim::Sim::open(settings)) }
    }

    #[cfg(feature = "cust")]
    pub fn open_gpu(settings: GpuSettings) -> Result<Self> {
        Ok(Self { backend: Rc::new(crate::backend::gpu::Gpu::open(settings)?) })
    }

    pub fn info(&self) -> &DeviceInfo {
        self.backend.info()
    }

    pub fn memory_budget(&self) -> Result<MemoryBudget> {
        self.backend.memory_budget()
    }

    pub fn load_program(&self, program: Program) -> Result<Module> {
        Module::new(self, program)
    }

    /// Repeats these launches, one after another, to time them. `None` from a device with no clock.
    pub fn time(&self, calls: &[Call]) -> Result<Option<Timing>> {
        self.backend.time(Work::Launches(requests(calls)))
    }

    /// Runs these launches, one after another, as a CUDA graph. `None` from a device that has no
    /// graphs, and so ran nothing.
    pub fn run_graph(&self, calls: &[Call]) -> Result<Option<Observed>> {
        self.backend.launch_graph(&requests(calls))
    }

    /// As [`Device::time`], with the launches in a graph that is built beforehand.
    pub fn time_graph(&self, calls: &[Call]) -> Result<Option<Timing>> {
        self.backend.time(Work::Graph(requests(calls)))
    }

    /// Times the driver's own copy between two buffers of one size: the yardstick for bandwidth.
    pub fn time_copy<T: Pod>(
        &self,
        from: &Buffer<T>,
        to: &mut Buffer<T>,
    ) -> Result<Option<Timing>> {
        self.backend.time(Work::Copy {
            from: from.address(),
            to: to.address(),
            bytes: from.bytes(),
        })
    }
}

fn requests(calls: &[Call]) -> Vec<&Request> {
    calls.iter().map(|call| &call.request).collect()
}

#[doc(hidden)]
impl Module {
    pub fn device(&self) -> &Device {
        &self.device
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The parameters as the source names them, if it is at hand. A slice is one here and two in PTX.
    pub fn parameter_names(&self, kernel: &Kernel) -> Vec<String> {
        let Program { sources, module, .. } = &self.program;
        sources.parameter_names(module, kernel.name()).unwrap_or_default()
    }
}

#[doc(hidden)]
impl Kernel {
    pub fn device(&self) -> &Device {
        &self.device
    }

    pub fn parameters(&self) -> &[Param] {
        &self.entry.parameters
    }

    pub fn needs(&self) -> KernelNeeds {
        self.entry.needs
    }

    /// Registers per thread, which PTX does not say and the simulator cannot know.
    pub fn set_registers(&mut self, registers: u32) {
        self.entry.needs.registers = Some(registers);
    }

    pub fn set_cooperative(&mut self, cooperative: bool) {
        self.entry.cooperative = cooperative;
    }

    /// Holds a launch against the device's limits and this kernel's needs.
    pub fn check(&self, launch: Launch) -> Result<()> {
        Call::check(&self.device, &self.entry, launch)
    }

    /// How many of its blocks one SM holds at once.
    pub fn resident_blocks(&self, threads: u32, shared_bytes: u32) -> Result<u32> {
        self.device.backend.resident_blocks(&self.entry, threads, shared_bytes)
    }

    /// The first half of [`Kernel::launch`]: every check, and no run yet.
    pub fn call(&self, launch: Launch, arguments: impl Arguments) -> Result<Call> {
        Call::new(&self.device, &self.entry, launch, Arg::list(arguments))
    }
}

#[doc(hidden)]
impl<T: Pod> Buffer<T> {
    pub fn address(&self) -> Address {
        self.allocation.address
    }

    pub fn bytes(&self) -> u64 {
        self.allocation.bytes
    }

    /// Says how a picture is to draw it.
    pub fn shaped(self, shape: Shape) -> Self {
        self.allocation.device.backend.describe(self.address(), shape);
        self
    }

    /// Those of its bytes that nothing has written. A GPU cannot tell.
    pub fn unwritten(&self) -> Option<NeverWritten> {
        self.allocation.device.backend.unwritten(self.address(), self.bytes())
    }

    pub fn fill_bytes(&self, value: u8) -> Result<()> {
        self.allocation.device.backend.fill(self.address(), self.bytes(), value)
    }

    /// Fills `values` with the elements from index `first` on.
    pub fn read(&self, first: usize, values: &mut [T]) -> Result<()> {
        assert!(first + values.len() <= self.len(), "read past the end of a buffer");
        let from = self.address() + (first * size_of::<T>()) as u64;
        self.allocation.device.backend.read(from, bytemuck::cast_slice_mut(values))
    }
}

/// Copies that hold a few pieces on the host, never the whole. The function gets each piece and the
/// index of its first element, on any core and in any order. Both give the microseconds on the bus,
/// or `None` from a device with no clock.
#[doc(hidden)]
impl Buffer<f32> {
    pub fn upload_pieces<E: From<Error> + Send + Sync>(
        &self,
        make: impl Fn(usize, &mut [f32]) -> std::result::Result<(), E> + Sync,
    ) -> std::result::Result<Option<f64>, E> {
        self.transfer(Direction::Upload, make)
    }

    pub fn download_pieces<E: From<Error> + Send + Sync>(
        &self,
        take: impl Fn(usize, &[f32]) -> std::result::Result<(), E> + Sync,
    ) -> std::result::Result<Option<f64>, E> {
        self.transfer(Direction::Download, |first, piece| take(first, piece))
    }

    fn transfer<E: From<Error> + Send + Sync>(
        &self,
        direction: Direction,
        each: impl Fn(usize, &mut [f32]) -> std::result::Result<(), E> + Sync,
    ) -> std::result::Result<Option<f64>, E> {
        let failure = OnceLock::new();
        let each = &|first, piece: &mut [f32]| {
            let Err(error) = each(first, piece) else { return ControlFlow::Continue(()) };
            failure.get_or_init(|| error);
            ControlFlow::Break(())
        };
        let transfer = Transfer { direction, address: self.address(), len: self.len(), each };
        let time = self.allocation.device.backend.transfer(transfer)?;
        failure.into_inner().map_or(Ok(time), Err)
    }
}

#[doc(hidden)]
impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        kind.because(message)
    }

    pub fn from_simulator(error: warplab_sim::Error) -> Self {
        Self::of_simulator(error)
    }
}
