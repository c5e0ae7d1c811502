//! A simulated GPU: its memory, its modules, and launches on it.

use crate::check::Watch;
use crate::counters::Profile;
use crate::finding::Finding;
use crate::launch::{self, Machine, ProgressHook, Residency};
use crate::memory::{NeverWritten, Region, Space, Table, Words};
use crate::observe::Watcher;
use crate::{ASSUMED_REGISTERS, Config, Error, Kernel, Module};
use std::sync::{Arc, Mutex};
use warplab_grid::{KernelNeeds, Launch, occupancy};
use warplab_ptx as ptx;

/// A thread's stack, and what kernels may hold from `malloc`, until a host program asks for more.
const STACK_BYTES: u64 = 1 << 10;
const HEAP_BYTES: u64 = 8 << 20;
/// Cooperative groups expect two words there, of which the second counts the blocks that arrive.
const GRID_WORKSPACE_BYTES: u64 = 8;
/// Fills and copies go through a host buffer of about this size.
const CHUNK_BYTES: usize = 64 << 10;

/// How to run one launch.
pub struct Options<'a> {
    pub checks: bool,
    /// The most instructions that a warp may run. With none, a block's warps share a budget that
    /// ends any loop within half a minute.
    pub max_steps: Option<u64>,
    /// The most that all blocks may do between them, in plain instructions' worth. They then run in
    /// order, so that the launch always stops at the same place.
    pub max_work: Option<u64>,
    /// Per thread, which PTX does not say. They bound how many blocks can wait for each other.
    pub registers: Option<u32>,
    /// All blocks must be resident at once, and may meet at `grid.sync()`.
    pub cooperative: bool,
    /// Called now and then with the blocks done and the blocks in all. It goes back to 0 if the
    /// launch is run again in order.
    pub progress: Option<ProgressHook<'a>>,
    /// Watches beside the checkers.
    pub watcher: Option<&'a mut dyn Watcher>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            checks: true,
            max_steps: None,
            max_work: None,
            registers: None,
            cooperative: false,
            progress: None,
            watcher: None,
        }
    }
}

/// What came of a launch.
#[derive(Debug, Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub counters: Profile,
    /// What the kernel printed.
    pub output: String,
    /// It printed more, which was dropped.
    pub output_truncated: bool,
    /// A step limit, a stack overflow or a deadlock ended the launch early.
    pub halted: bool,
}

pub struct Simulator {
    config: Config,
    pub(crate) buffers: Table,
    heap: Mutex<Table>,
    launches: u64,
    stack_bytes: u64,
    /// That of the latest launch.
    residency: Residency,
    /// Made by the first cooperative launch.
    grid_workspace: Option<u64>,
}

impl Simulator {
    pub fn new(config: Config) -> Self {
        let (buffers, heap) = (Table::for_buffers(config.memory), Table::for_heap(HEAP_BYTES));
        Self {
            config,
            buffers,
            heap: Mutex::new(heap),
            launches: 0,
            stack_bytes: STACK_BYTES,
            residency: Residency::default(),
            grid_workspace: None,
        }
    }

    pub fn config(&self) -> Config {
        self.config
    }

    /// The bytes of each thread's stack.
    pub fn set_stack(&mut self, bytes: u64) {
        self.stack_bytes = bytes;
    }

    /// What `cuCtxSetLimit` sets: the bytes of each thread's stack, and of the heap.
    pub fn set_limits(&mut self, stack_bytes: u64, heap_bytes: u64) {
        self.stack_bytes = stack_bytes;
        crate::exec::lock(&self.heap).set_capacity(heap_bytes);
    }

    /// Bytes of global memory that are not allocated.
    pub fn available(&self) -> u64 {
        self.buffers.available()
    }

    /// The address of a new, uninitialised buffer. Findings call it `name`.
    pub fn allocate(&mut self, name: &str, bytes: u64) -> Result<u64, Error> {
        Ok(self.allocate_in(Space::Global, name, bytes)?.base)
    }

    /// A buffer at an address of the host's, so that one pointer holds on both sides.
    pub fn allocate_at(&mut self, name: &str, address: u64, bytes: u64) -> Result<(), Error> {
        self.allocate(name, bytes).map(|slot| self.buffers.place(slot, address))
    }

    pub fn free(&mut self, address: u64) -> Result<(), Error> {
        self.buffers.free(address).map(drop).ok_or(Error::BadFree(address))
    }

    /// The live buffer or variable that holds the byte at `address`.
    pub fn region(&self, address: u64) -> Option<&Region> {
        locate(&self.buffers, address, 1).ok().map(|(region, ..)| region)
    }

    pub fn read(&self, address: u64, bytes: &mut [u8]) -> Result<(), Error> {
        let (_, words, offset) = locate(&self.buffers, address, bytes.len() as u64)?;
        words.read(offset, bytes);
        Ok(())
    }

    /// Those of these bytes that neither the host nor a kernel has written.
    pub fn unwritten(&self, address: u64, bytes: u64) -> Option<NeverWritten> {
        let (_, words, offset) = locate(&self.buffers, address, bytes).ok()?;
        NeverWritten::of(offset..offset + bytes, words.written.gaps(offset..offset + bytes))
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Error> {
        let (_, words, offset) = locate(&self.buffers, address, bytes.len() as u64)?;
        words.write(offset, bytes);
        Ok(())
    }

    /// Writes `pattern` `count` times over.
    pub fn fill(&mut self, address: u64, pattern: &[u8], count: u64) -> Result<(), Error> {
        let bytes = count.saturating_mul(pattern.len() as u64);
        let (_, words, offset) = locate(&self.buffers, address, bytes)?;
        let chunk =
            pattern.repeat(count.min(CHUNK_BYTES.div_ceil(pattern.len().max(1)) as u64) as usize);
        for done in (0..bytes).step_by(chunk.len().max(1)) {
            words.write(offset + done, &chunk[..(bytes - done).min(chunk.len() as u64) as usize]);
        }
        Ok(())
    }

    /// Copies within the device. The ranges may overlap. What was never written stays so.
    pub fn copy(&mut self, to: u64, from: u64, bytes: u64) -> Result<(), Error> {
        let (_, source_words, source_offset) = locate(&self.buffers, from, bytes)?;
        let (_, target_words, target_offset) = locate(&self.buffers, to, bytes)?;
        let gaps: Vec<_> =
            source_words.written.gaps(source_offset..source_offset + bytes).collect();
        let mut chunk = vec![0; bytes.min(CHUNK_BYTES as u64) as usize];
        for done in (0..bytes).step_by(CHUNK_BYTES) {
            let length = (bytes - done).min(CHUNK_BYTES as u64);
            let start = if to > from { bytes - done - length } else { done };
            source_words.read(source_offset + start, &mut chunk[..length as usize]);
            target_words.write(target_offset + start, &chunk[..length as usize]);
        }
        let moved = |offset: u64| offset - source_offset + target_offset;
        gaps.iter().for_each(|gap| target_words.written.remove(moved(gap.start)..moved(gap.end)));
        Ok(())
    }

    /// Reads PTX, and gives its variables their memory and initial values.
    pub fn load(&mut self, text: &str) -> Result<Module, Error> {
        self.load_parsed(Arc::new(ptx::parse(text)?))
    }

    /// Like [`Self::load`], for PTX that has been read already.
    pub fn load_parsed(&mut self, ptx: Arc<ptx::Module>) -> Result<Module, Error> {
        if !ptx.target.loads_on(self.config.arch.number()) {
            return Err(Error::Target { target: ptx.target, device: self.config.arch });
        }
        let mut module = Module { ptx, regions: Vec::new() };
        match self.place_variables(&mut module) {
            Ok(()) => Ok(module),
            Err(error) => {
                self.unload(module);
                Err(error)
            }
        }
    }

    /// Frees a module's variables.
    pub fn unload(&mut self, module: Module) {
        module.regions.iter().flatten().for_each(|region| drop(self.buffers.free(region.base)));
    }

    /// Runs a kernel to its end. `params` holds each parameter at its offset.
    pub fn launch(
        &mut self,
        kernel: &Kernel,
        launch: Launch,
        params: &[u8],
        options: Options,
    ) -> Result<Outcome, Error> {
        let needs = KernelNeeds { registers: options.registers, ..kernel.needs() };
        self.config.arch.limits().check(launch, &needs)?;
        kernel.check(launch.block, params)?;
        self.residency = self.residency(launch, needs, options.cooperative)?;
        self.launches += 1;
        let machine = self.machine();
        let mut cx = launch::context(&machine, &kernel.0, launch, params, options.max_steps);
        (cx.checks, cx.max_work) = (options.checks, options.max_work);
        let mut checker = Watch::new(options.checks);
        let mut watchers: Vec<&mut dyn Watcher> = vec![&mut checker];
        watchers.extend(options.watcher.map(|watcher| watcher as &mut dyn Watcher));
        launch::run(&mut cx, &mut watchers, options.progress.unwrap_or(&|_, _| {}));
        // Buffers that are now written throughout need no look at their bitmap in later launches.
        let pointers = params.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
        let arguments = pointers.filter_map(|pointer| self.buffers.near(pointer)?.words.as_ref());
        arguments.for_each(|words| words.written.settle());
        let (report, output) = (checker.report(), crate::exec::lock(&cx.output));
        Ok(Outcome {
            findings: report.findings,
            counters: report.counters,
            output: String::from_utf8_lossy(&output.bytes).into_owned(),
            output_truncated: output.truncated,
            halted: cx.halted.into_inner(),
        })
    }

    /// The simulator as its latest launch found it.
    pub(crate) fn machine(&self) -> Machine<'_> {
        let Self { config, ref buffers, ref heap, launches: launch_number, residency, .. } = *self;
        Machine { config, buffers, heap, launch_number, residency, stack_bytes: self.stack_bytes }
    }

    fn residency(
        &mut self,
        launch: Launch,
        needs: KernelNeeds,
        cooperative: bool,
    ) -> Result<Residency, Error> {
        let (threads, shared) =
            (launch.block.count() as u32, needs.static_shared + launch.shared_bytes);
        let registers = needs.registers.unwrap_or(ASSUMED_REGISTERS);
        let blocks_per_sm = occupancy(self.config.arch, threads, registers, shared).blocks_per_sm;
        if !cooperative {
            return Ok(Residency { blocks_per_sm, grid_workspace: None });
        }
        launch.check_resident(blocks_per_sm, self.config.sms)?;
        let workspace = match self.grid_workspace {
            Some(address) => address,
            None => self.allocate(Region::GRID_BARRIER, GRID_WORKSPACE_BYTES)?,
        };
        self.grid_workspace = Some(workspace);
        self.fill(workspace, &[0], GRID_WORKSPACE_BYTES)?;
        Ok(Residency { blocks_per_sm, grid_workspace: Some(workspace) })
    }

    fn allocate_in(&mut self, space: Space, name: &str, bytes: u64) -> Result<Region, Error> {
        let available = self.available();
        let region = self.buffers.allocate(name.into(), space, bytes);
        region.ok_or_else(|| Error::OutOfMemory { name: name.into(), bytes, available })
    }

    fn place_variables(&mut self, module: &mut Module) -> Result<(), Error> {
        for variable in &module.ptx.variables {
            let space = match variable.space {
                ptx::Space::Global => Some(Space::Global),
                ptx::Space::Const => Some(Space::Const),
                _ => None,
            };
            let space = space.filter(|_| !variable.external);
            let region = space.map(|space| self.allocate_in(space, &variable.name, variable.size));
            module.regions.push(region.transpose()?);
        }
        for (variable, region) in module.ptx.variables.iter().zip(&module.regions) {
            let Some(region) = region else { continue };
            locate(&self.buffers, region.base, 0)?.1.assume_written();
            self.write(region.base, &variable.init)?;
            for (offset, bytes) in module.patches(variable) {
                self.write(region.base + offset, &bytes)?;
            }
        }
        Ok(())
    }
}

/// The live allocation that holds a whole range, and where the range starts in it.
fn locate(buffers: &Table, address: u64, bytes: u64) -> Result<(&Region, &Words, u64), Error> {
    let buffer = buffers.near(address).filter(|buffer| buffer.region.holds(address, bytes));
    let found = buffer.and_then(|b| Some((&b.region, b.words.as_ref()?, address - b.region.base)));
    found.ok_or(Error::BadRange { address, bytes })
}
