//! The simulator, as a device.

use super::{
    Address, Backend, DeviceInfo, DeviceKind, Entry, MemoryBudget, ModuleId, Observed, Request,
    Timing, Work,
};
use crate::error::{Error, ErrorKind, Result};
use crate::program::{Program, RegisterCounts};
use crate::sources::Sources;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;
use warplab_grid::{KernelNeeds, Launch, Shape, occupancy};
use warplab_sim::observe::Watcher;
use warplab_sim::{ASSUMED_REGISTERS, Config, DEVICE_NAME, Options, Outcome, Simulator};

#[derive(Default)]
pub struct SimSettings {
    pub config: Config,
    pub no_checks: bool,
    /// The user asked for the counters of each line.
    pub profile: bool,
    pub max_steps: Option<u64>,
    pub max_work: Option<u64>,
    /// Why this device was chosen.
    pub reason: String,
    pub on_progress: Option<OnProgress>,
    pub tracer: Option<Arc<dyn TraceHook>>,
}

/// Told now and then, from any core, of the kernel's name, its blocks done and its blocks in all.
pub type OnProgress = Box<dyn Fn(&str, u64, u64) + Sync>;

/// Runs the simulator's launches in its place, to keep a trace of one.
pub trait TraceHook {
    /// Says what a buffer holds.
    fn describe(&self, buffer: Address, shape: Shape);
    /// Does what [`Simulator::launch`] does.
    fn launch(
        &self,
        simulator: &mut Simulator,
        traced: TracedLaunch,
        options: Options,
    ) -> Result<Outcome>;
}

/// A launch that may be traced.
pub struct TracedLaunch<'a> {
    pub kernel: &'a warplab_sim::Kernel,
    pub launch: Launch,
    pub params: &'a [u8],
    pub sources: &'a Arc<Sources>,
    pub blocks_per_sm: u32,
}

pub struct Sim {
    info: DeviceInfo,
    settings: SimSettings,
    simulator: RefCell<Simulator>,
    modules: RefCell<Vec<Loaded>>,
}

struct Loaded {
    name: String,
    module: warplab_sim::Module,
    registers: RegisterCounts,
    /// Those decoded so far.
    kernels: HashMap<String, warplab_sim::Kernel>,
}

impl Sim {
    pub const ID: &str = "sim";

    pub fn open(settings: SimSettings) -> Self {
        let Config { arch, sms, .. } = settings.config;
        let info = DeviceInfo {
            kind: DeviceKind::Sim,
            id: Self::ID.into(),
            name: DEVICE_NAME.into(),
            arch: arch.to_string(),
            sms,
            memory_bytes: None,
            limits: arch.limits(),
            reason: settings.reason.clone(),
        };
        let simulator = Simulator::new(settings.config).into();
        Self { info, settings, simulator, modules: RefCell::default() }
    }

    fn decoded(&self, module: ModuleId, name: &str) -> Result<warplab_sim::Kernel> {
        let loaded = &mut self.modules.borrow_mut()[module.0];
        if !loaded.kernels.contains_key(name) {
            let kernel = loaded.module.kernel(name).map_err(|error| {
                let file = &loaded.name;
                ErrorKind::Unsupported
                    .because(format!("the simulator cannot run `{name}` of {file}: {error}"))
            })?;
            loaded.kernels.insert(name.into(), kernel);
        }
        Ok(loaded.kernels[name].clone())
    }
}

impl Backend for Sim {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn memory_budget(&self) -> Result<MemoryBudget> {
        // The buffer, its snapshot, and the checkers' bitmaps. A trace takes another copy.
        let (checks, trace) = (!self.settings.no_checks, self.settings.tracer.is_some());
        Ok(MemoryBudget::Host { cost_per_byte: 2 + u8::from(checks) + u8::from(trace) })
    }

    fn allocate(&self, name: &str, bytes: u64) -> Result<Address> {
        self.simulator.borrow_mut().allocate(name, bytes).map_err(Error::of_simulator)
    }

    fn free(&self, address: Address) {
        self.simulator.borrow_mut().free(address).expect("an address from `allocate`");
    }

    fn write(&self, to: Address, bytes: &[u8]) -> Result<()> {
        self.simulator.borrow_mut().write(to, bytes).map_err(Error::of_simulator)
    }

    fn read(&self, from: Address, bytes: &mut [u8]) -> Result<()> {
        self.simulator.borrow().read(from, bytes).map_err(Error::of_simulator)
    }

    fn fill(&self, to: Address, bytes: u64, value: u8) -> Result<()> {
        self.simulator.borrow_mut().fill(to, &[value], bytes).map_err(Error::of_simulator)
    }

    fn unwritten(&self, from: Address, bytes: u64) -> Option<warplab_sim::NeverWritten> {
        self.simulator.borrow().unwritten(from, bytes)
    }

    fn describe(&self, buffer: Address, shape: Shape) {
        if let Some(tracer) = &self.settings.tracer {
            tracer.describe(buffer, shape);
        }
    }

    fn load(&self, program: &Program) -> Result<ModuleId> {
        let module = self.simulator.borrow_mut().load_parsed(Arc::clone(&program.module));
        let module = module.map_err(Error::of_simulator)?;
        let (name, registers) = (program.name.clone(), program.registers.clone());
        let mut modules = self.modules.borrow_mut();
        modules.push(Loaded { name, module, registers, kernels: HashMap::new() });
        Ok(ModuleId(modules.len() - 1))
    }

    fn set_stack(&self, bytes: u32) -> Result<()> {
        self.simulator.borrow_mut().set_stack(bytes.into());
        Ok(())
    }

    fn needs(&self, module: ModuleId, kernel: &str) -> Result<KernelNeeds> {
        let needs = self.decoded(module, kernel)?.needs();
        let counts = &self.modules.borrow()[module.0].registers;
        let registers = counts.get(kernel).and_then(|by_arch| by_arch.get(&self.info.arch));
        Ok(KernelNeeds { registers: registers.copied(), ..needs })
    }

    fn resident_blocks(&self, kernel: &Entry, threads: u32, shared_bytes: u32) -> Result<u32> {
        let registers = kernel.needs.registers.unwrap_or(ASSUMED_REGISTERS);
        let shared_bytes = shared_bytes.saturating_add(kernel.needs.static_shared);
        Ok(occupancy(self.settings.config.arch, threads, registers, shared_bytes).blocks_per_sm)
    }

    fn launch(&self, request: &Request, watcher: Option<&mut dyn Watcher>) -> Result<Observed> {
        let (entry, launch) = (&request.kernel, request.launch);
        let (kernel, sources) = (&self.decoded(entry.module, &entry.name)?, &entry.sources);
        let mut params = Vec::new();
        for (parameter, arg) in entry.parameters.iter().zip(&request.args) {
            params.resize(parameter.offset as usize, 0);
            params.extend(arg);
        }
        let SimSettings { no_checks, profile, max_steps, on_progress, tracer, .. } = &self.settings;
        let progress =
            |done, blocks| on_progress.iter().for_each(|tell| tell(&entry.name, done, blocks));
        let options = Options {
            checks: !no_checks,
            max_steps: entry.max_steps.or(*max_steps),
            max_work: self.settings.max_work,
            registers: entry.needs.registers,
            cooperative: entry.cooperative,
            progress: Some(&progress),
            watcher: watcher.map(|watcher| watcher as &mut dyn Watcher),
        };
        let simulator = &mut self.simulator.borrow_mut();
        let mut outcome = match tracer {
            None => {
                simulator.launch(kernel, launch, &params, options).map_err(Error::of_simulator)?
            }
            Some(tracer) => {
                let threads = launch.block.count() as u32;
                let blocks_per_sm = self.resident_blocks(entry, threads, launch.shared_bytes)?;
                let traced =
                    TracedLaunch { kernel, launch, params: &params, sources, blocks_per_sm };
                tracer.launch(simulator, traced, options)?
            }
        };
        sources.name_ptx(&mut outcome);
        Ok(Observed {
            checked: !no_checks,
            profiled: *profile,
            sources: Some(Arc::clone(sources)),
            findings: outcome.findings,
            counters: Some(outcome.counters),
            output: outcome.output,
            output_truncated: outcome.output_truncated,
            halted: outcome.halted,
        })
    }

    fn time(&self, _: Work) -> Result<Option<Timing>> {
        Ok(None)
    }
}
