//! An NVIDIA GPU, through cust.

pub mod discover;
mod error;
mod forward;
mod graph;
mod timing;
mod transfer;

use super::pieces::Transfer;
use super::{
    Address, Backend, DeviceInfo, DeviceKind, Entry, MemoryBudget, ModuleId, Observed, Request,
    Timing, Work,
};
use crate::error::{ErrorKind, Result};
use crate::program::Program;
use cust::context::{Context, CurrentContext, ResourceLimit};
use cust::error::CudaResult;
use cust::function::{Function, FunctionAttribute};
use cust::memory::{AsyncCopyDestination, CopyDestination, DeviceBuffer, DeviceSlice};
use cust::module::Module;
use cust::stream::{Stream, StreamFlags};
use cust::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
use error::checked;
use graph::Graphs;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CString, c_void};
use warplab_grid::{Dim3, KernelNeeds};
use warplab_sim::observe::Watcher;

#[derive(Default)]
pub struct GpuSettings {
    /// `None` for the first that works.
    pub number: Option<u32>,
    /// Why this device was chosen.
    pub reason: String,
    /// Without it, what a kernel prints goes to standard output, where the driver writes it.
    pub catch_output: Option<CatchOutput>,
}

/// Runs an action, and gives what it wrote to standard output.
pub type CatchOutput = fn(&mut dyn FnMut()) -> std::io::Result<String>;

pub struct Gpu {
    info: DeviceInfo,
    catch_output: Option<CatchOutput>,
    // Fields drop in this order, and the context must outlive the rest.
    allocations: RefCell<BTreeMap<Address, DeviceBuffer<u8>>>,
    modules: RefCell<Vec<Module>>,
    channels: RefCell<Vec<transfer::Channel>>,
    stream: Stream,
    context: Context,
}

impl Gpu {
    pub fn open(settings: GpuSettings) -> Result<Self> {
        let count = discover::count()?;
        match settings.number {
            Some(number) if number >= count => Err(ErrorKind::NoGpu.because(format!(
                "there is no gpu:{number}; the last is gpu:{}. `warplab devices` lists them",
                count - 1
            ))),
            Some(number) => Self::open_one(number, &settings),
            None => Self::open_one(0, &settings).or_else(|failure| {
                (1..count).find_map(|number| Self::open_one(number, &settings).ok()).ok_or(failure)
            }),
        }
    }

    fn open_one(number: u32, settings: &GpuSettings) -> Result<Self> {
        let mut info = discover::describe(number)?;
        info.reason = match info.kind {
            DeviceKind::Gpu => settings.reason.clone(),
            DeviceKind::Sim => {
                "`warplab exec` made it the CUDA driver, and reports its findings".into()
            }
        };
        let device = discover::usable(number, &info)?;
        checked(&format!("opening the {}", info.name), || {
            let context = Context::new(device)?;
            let stream = Stream::new(StreamFlags::DEFAULT, None)?;
            Ok(Self {
                info,
                catch_output: settings.catch_output,
                allocations: RefCell::default(),
                modules: RefCell::default(),
                channels: RefCell::default(),
                stream,
                context,
            })
        })
    }

    /// These bytes of one allocation. cust's indexing panics if they reach outside it.
    fn slice(&self, address: Address, bytes: usize) -> DeviceSlice<u8> {
        let allocations = self.allocations.borrow();
        let (start, buffer) =
            allocations.range(..=address).next_back().expect("an address from `allocate`");
        let offset = (address - start) as usize;
        if bytes == buffer.len() {
            *buffer.as_slice()
        } else {
            buffer.index(offset..offset + bytes)
        }
    }

    /// The kernel's function, allowed more than 48 KiB of shared memory if it asks for that.
    fn function<'m>(
        &self,
        modules: &'m [Module],
        kernel: &Entry,
        shared_bytes: u32,
    ) -> CudaResult<Function<'m>> {
        let function = modules[kernel.module.0].get_function(&kernel.name)?;
        let total = shared_bytes.saturating_add(kernel.needs.static_shared);
        let limits = &self.info.limits;
        if total > limits.shared_per_block && total <= limits.shared_per_block_opt_in {
            let attribute = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
            // SAFETY: the handle is a live function's. `checked` sees a failure.
            unsafe {
                cust::sys::cuFuncSetAttribute(function.to_raw(), attribute, shared_bytes as i32)
            };
        }
        Ok(function)
    }

    /// Does the look-ups once, and returns what puts the launch on the stream.
    fn launcher<'a>(
        &'a self,
        modules: &'a [Module],
        request: &'a Request,
    ) -> CudaResult<impl Fn() -> CudaResult<()> + 'a> {
        let Request { kernel, launch, args } = request;
        let function = self.function(modules, kernel, launch.shared_bytes)?;
        let pointers: Vec<*mut c_void> =
            args.iter().map(|arg| arg.as_ptr().cast_mut().cast()).collect();
        let axes = |dim: Dim3| (dim.x, dim.y, dim.z);
        // SAFETY: a `Request` has one argument of the right width for each parameter, and the driver only
        // reads them. The only pointers that we pass are to device memory, which the host reads as plain bytes.
        Ok(move || unsafe {
            if kernel.cooperative {
                let ((x, y, z), (width, height, depth)) = (axes(launch.grid), axes(launch.block));
                // cust has no such launch. `checked` sees a failure.
                cust::sys::cuLaunchCooperativeKernel(
                    function.to_raw(),
                    x,
                    y,
                    z,
                    width,
                    height,
                    depth,
                    launch.shared_bytes,
                    self.stream.as_inner(),
                    pointers.as_ptr().cast_mut(),
                );
                return Ok(());
            }
            self.stream.launch(
                &function,
                axes(launch.grid),
                axes(launch.block),
                launch.shared_bytes,
                &pointers,
            )
        })
    }

    fn graphs(&self, modules: &[Module], requests: &[&Request]) -> CudaResult<Graphs> {
        Graphs::new(requests, |Request { kernel, launch, .. }| {
            self.function(modules, kernel, launch.shared_bytes)
        })
    }

    /// Waits for what `enqueue` puts on the stream, and gives what the kernel printed.
    fn run_to_end(&self, kernel: &Entry, enqueue: impl Fn() -> CudaResult<()>) -> Result<Observed> {
        let run = || {
            checked(&format!("running `{}`", kernel.name), || {
                enqueue()?;
                self.stream.synchronize()
            })
        };
        let Some(catch_output) = self.catch_output.filter(|_| kernel.prints) else {
            return run().map(|()| Observed::default());
        };
        let mut result = Ok(());
        let output = catch_output(&mut || result = run()).map_err(|error| {
            ErrorKind::Driver.because(format!("cannot catch what the kernel prints: {error}"))
        })?;
        match result {
            Err(fault) if fault.kind() == ErrorKind::GpuFault && !output.is_empty() => {
                Err(fault.kind().because(format!("{fault}\nBefore that it printed:\n{output}")))
            }
            result => result.map(|()| Observed { output, ..Observed::default() }),
        }
    }
}

impl Backend for Gpu {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn memory_budget(&self) -> Result<MemoryBudget> {
        let (free, _) = checked("asking for the GPU's free memory", cust::memory::mem_get_info)?;
        Ok(MemoryBudget::Own { free: free as u64 })
    }

    fn allocate(&self, name: &str, bytes: u64) -> Result<Address> {
        // At least one byte, since cust makes every empty buffer the same null pointer.
        let len = bytes.max(1) as usize;
        // SAFETY: any bytes are valid as `u8`.
        let buffer = checked(&format!("allocating `{name}`"), || unsafe {
            DeviceBuffer::uninitialized(len)
        })?;
        let address = buffer.as_device_ptr().as_raw();
        self.allocations.borrow_mut().insert(address, buffer);
        Ok(address)
    }

    fn free(&self, address: Address) {
        // Freeing fails only after a fault, which has been reported and takes all memory with it.
        self.allocations.borrow_mut().remove(&address);
    }

    fn write(&self, to: Address, bytes: &[u8]) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        checked("copying to the GPU", || self.slice(to, bytes.len()).copy_from(bytes))
    }

    fn read(&self, from: Address, bytes: &mut [u8]) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        checked("copying from the GPU", || self.slice(from, bytes.len()).copy_to(bytes))
    }

    fn fill(&self, to: Address, bytes: u64, value: u8) -> Result<()> {
        if bytes == 0 {
            return Ok(());
        }
        checked("filling GPU memory", || self.slice(to, bytes as usize).set_8(value))
    }

    fn transfer(&self, transfer: Transfer) -> Result<Option<f64>> {
        let has_clock = self.info.kind == DeviceKind::Gpu;
        transfer::run(transfer, &self.context, &mut self.channels.borrow_mut(), has_clock)
    }

    fn load(&self, program: &Program) -> Result<ModuleId> {
        let text = CString::new(program.text.as_str()).map_err(|_| {
            ErrorKind::InvalidPtx
                .because(format!("{} holds a NUL byte, so it is not PTX text", program.name))
        })?;
        let module =
            checked(&format!("loading {}", program.name), || Module::from_ptx_cstr(&text, &[]))?;
        let mut modules = self.modules.borrow_mut();
        modules.push(module);
        Ok(ModuleId(modules.len() - 1))
    }

    fn set_stack(&self, bytes: u32) -> Result<()> {
        checked("making room for each thread's stack", || {
            CurrentContext::set_resource_limit(ResourceLimit::StackSize, bytes as usize)
        })
    }

    fn needs(&self, module: ModuleId, kernel: &str) -> Result<KernelNeeds> {
        let modules = self.modules.borrow();
        checked(&format!("looking up `{kernel}`"), || {
            let function = modules[module.0].get_function(kernel)?;
            let get = |attribute| function.get_attribute(attribute).map(|value| value as u32);
            Ok(KernelNeeds {
                registers: Some(get(FunctionAttribute::NumRegisters)?),
                static_shared: get(FunctionAttribute::SharedMemorySizeBytes)?,
                max_threads: Some(get(FunctionAttribute::MaxThreadsPerBlock)?),
                indexing: None,
            })
        })
    }

    fn resident_blocks(&self, kernel: &Entry, threads: u32, shared_bytes: u32) -> Result<u32> {
        let modules = self.modules.borrow();
        checked("asking the driver for occupancy", || {
            self.function(&modules, kernel, shared_bytes)?
                .max_active_blocks_per_multiprocessor(threads.into(), shared_bytes as usize)
        })
    }

    fn launch(&self, request: &Request, _: Option<&mut dyn Watcher>) -> Result<Observed> {
        let modules = self.modules.borrow();
        self.run_to_end(&request.kernel, || self.launcher(&modules, request)?())
    }

    fn launch_graph(&self, requests: &[&Request]) -> Result<Option<Observed>> {
        // A plain kernel node is not cooperative.
        let is_plain = requests.iter().all(|request| !request.kernel.cooperative);
        let Some(first) = requests.first().filter(|_| is_plain) else { return Ok(None) };
        let named = requests.iter().find(|request| request.kernel.prints).unwrap_or(first);
        let modules = self.modules.borrow();
        let graphs = checked("building a CUDA graph", || self.graphs(&modules, requests))?;
        self.run_to_end(&named.kernel, || graphs.launch(&self.stream)).map(Some)
    }

    fn time(&self, work: Work) -> Result<Option<Timing>> {
        if self.info.kind == DeviceKind::Sim {
            return Ok(None);
        }
        let modules = self.modules.borrow();
        let timing = checked("timing", || match work {
            Work::Launches(requests) => {
                let launchers: Vec<_> = requests
                    .iter()
                    .map(|request| self.launcher(&modules, request))
                    .collect::<CudaResult<_>>()?;
                timing::measure(&self.stream, || launchers.iter().try_for_each(|launch| launch()))
            }
            Work::Graph(requests) => {
                let graphs = self.graphs(&modules, &requests)?;
                timing::measure(&self.stream, || graphs.launch(&self.stream))
            }
            Work::Copy { from, to, bytes } => {
                let [from, mut to] = [from, to].map(|address| self.slice(address, bytes as usize));
                // SAFETY: the caller holds both buffers until `measure` has waited for the last copy.
                timing::measure(&self.stream, || unsafe { to.async_copy_from(&from, &self.stream) })
            }
        })?;
        Ok(Some(timing))
    }
}
