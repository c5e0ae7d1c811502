//! What runs a kernel. The simulator and a GPU each implement [`Backend`], and all above it is
//! written once.

#[cfg(feature = "cust")]
pub mod gpu;
pub mod pieces;
pub mod sim;

use crate::error::Result;
use crate::program::Program;
use crate::sources::Sources;
use pieces::Transfer;
use serde::Serialize;
use std::sync::Arc;
use warplab_grid::{KernelNeeds, Launch, Limits, Shape};
use warplab_ptx::Param;
use warplab_sim::NeverWritten;
use warplab_sim::counters::Profile;
use warplab_sim::finding::Finding;
use warplab_sim::observe::Watcher;

/// A place in the device's global memory.
pub type Address = u64;

/// A program that a device has loaded. It stays until the device is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModuleId(usize);

pub trait Backend {
    fn info(&self) -> &DeviceInfo;
    fn memory_budget(&self) -> Result<MemoryBudget>;

    /// Uninitialised memory, aligned to 256 bytes.
    fn allocate(&self, name: &str, bytes: u64) -> Result<Address>;
    fn free(&self, address: Address);
    fn write(&self, to: Address, bytes: &[u8]) -> Result<()>;
    fn read(&self, from: Address, bytes: &mut [u8]) -> Result<()>;
    fn fill(&self, to: Address, bytes: u64, value: u8) -> Result<()>;
    /// Copies a piece at a time. Gives the microseconds on the bus, if there is a bus and a clock.
    fn transfer(&self, transfer: Transfer) -> Result<Option<f64>> {
        transfer.in_turns(self).map(|()| None)
    }
    /// Those of these bytes that nothing has written. A GPU cannot tell.
    fn unwritten(&self, _from: Address, _bytes: u64) -> Option<NeverWritten> {
        None
    }
    /// Tells a trace, if one is being taken, how a buffer's elements are arranged.
    fn describe(&self, _buffer: Address, _shape: Shape) {}

    fn load(&self, program: &Program) -> Result<ModuleId>;
    /// In place of the 1,024 bytes that a thread has where the driver cannot tell what it needs.
    fn set_stack(&self, bytes: u32) -> Result<()>;
    fn needs(&self, module: ModuleId, kernel: &str) -> Result<KernelNeeds>;
    /// How many blocks of this kernel one SM holds at once.
    fn resident_blocks(&self, kernel: &Entry, threads: u32, shared_bytes: u32) -> Result<u32>;

    /// Runs the kernel to its end.
    fn launch(&self, request: &Request, watcher: Option<&mut dyn Watcher>) -> Result<Observed>;
    /// Runs these one after another, as a CUDA graph. `None`, and nothing runs, without graphs.
    fn launch_graph(&self, _requests: &[&Request]) -> Result<Option<Observed>> {
        Ok(None)
    }
    /// Repeats the work to time it. `None` from a device that has no clock.
    fn time(&self, work: Work) -> Result<Option<Timing>>;
}

/// A kernel of a loaded module, which PTX calls an entry.
#[derive(Clone)]
pub struct Entry {
    pub module: ModuleId,
    pub name: String,
    pub parameters: Vec<Param>,
    pub needs: KernelNeeds,
    /// It can reach `printf`.
    pub prints: bool,
    /// In place of the simulator's own step limit.
    pub max_steps: Option<u64>,
    /// Its launches keep all blocks resident, so that they can meet at `grid.sync()`.
    pub cooperative: bool,
    pub sources: Arc<Sources>,
}

/// Made only by `Call::new`: the launch is legal, and each argument has its parameter's width.
#[derive(Clone)]
pub struct Request {
    pub kernel: Entry,
    pub launch: Launch,
    pub args: Vec<Vec<u8>>,
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.kernel, &other.kernel);
        (own.module, &own.name, own.cooperative, self.launch, &self.args)
            == (theirs.module, &theirs.name, theirs.cooperative, other.launch, &other.args)
    }
}

pub enum Work<'a> {
    /// These, one after another.
    Launches(Vec<&'a Request>),
    /// The same, as a CUDA graph.
    Graph(Vec<&'a Request>),
    /// The driver's own copy from one buffer to another.
    Copy { from: Address, to: Address, bytes: u64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceKind {
    Gpu,
    Sim,
}

#[derive(Clone, Debug, Serialize)]
pub struct DeviceInfo {
    pub kind: DeviceKind,
    /// What `--device` takes to choose it.
    pub id: String,
    pub name: String,
    /// Such as `sm_90`. Text, because a GPU may be newer than our table.
    pub arch: String,
    pub sms: u32,
    /// `None` where the memory is the host's.
    pub memory_bytes: Option<u64>,
    pub limits: Limits,
    /// Why this device was chosen.
    pub reason: String,
}

/// Where a device keeps its buffers.
pub enum MemoryBudget {
    Own {
        free: u64,
    },
    /// In host memory, at most this many bytes for each byte of a buffer.
    Host {
        cost_per_byte: u8,
    },
}

/// What a device saw of one or more launches.
#[derive(Debug, Default, Serialize)]
pub struct Observed {
    pub findings: Vec<Finding>,
    /// Only the simulator counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counters: Option<Profile>,
    /// What the kernel printed.
    pub output: String,
    /// It printed more than the simulator keeps.
    pub output_truncated: bool,
    /// A launch was ended early, so there is no point in another.
    #[serde(skip)]
    pub halted: bool,
    /// The checks were on, so no findings means something.
    pub checked: bool,
    /// The user asked for the counters of each line.
    #[serde(skip)]
    pub profiled: bool,
    /// The text of the lines that findings and counters name.
    #[serde(skip)]
    pub sources: Option<Arc<Sources>>,
}

impl Observed {
    pub fn absorb(&mut self, later: Self) {
        self.findings.extend(later.findings);
        if let Some(counters) = later.counters {
            self.counters.get_or_insert_default().absorb(counters);
        }
        self.output.push_str(&later.output);
        self.output_truncated |= later.output_truncated;
        self.halted |= later.halted;
        (self.checked, self.profiled, self.sources) =
            (later.checked, later.profiled, later.sources);
    }

    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }
}

/// The time of one run of some work, over several batches of runs.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Timing {
    pub median_us: f64,
    pub min_us: f64,
    pub max_us: f64,
    pub batches: usize,
    pub runs_per_batch: u32,
}

impl Timing {
    pub fn gigabytes_per_second(&self, bytes_moved: u64) -> f64 {
        bytes_moved as f64 / self.median_us / 1e3
    }
}
