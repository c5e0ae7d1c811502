//! The same launch again, on a simulator of its own: for a debugger, and to give a panic its message.

use crate::arguments::Arguments;
use crate::device::{DeviceChoice, SimOptions};
use crate::failure::Failure;
use crate::kernels::find;
use crate::options::Global;
use crate::render;
use std::path::Path;
use std::sync::OnceLock;
use warplab::Device;
use warplab::internal::{Observed, Program, SimSettings};
use warplab_debug::panics;
use warplab_grid::{Arch, Launch};
use warplab_sim::finding::Finding;
use warplab_sim::observe::Watcher;
use warplab_toolchain::Options;

#[derive(Clone, Copy)]
pub struct Rerun<'a> {
    kernel: &'a str,
    launch: Launch,
    arguments: &'a Arguments,
    pub registers: Option<u32>,
    pub cooperative: bool,
    sim: SimOptions,
    arch: Option<Arch>,
}

impl<'a> Rerun<'a> {
    pub fn new(kernel: &'a str, launch: Launch, arguments: &'a Arguments, global: &Global) -> Self {
        let arch = if let DeviceChoice::Sim(arch) = global.device { arch } else { None };
        let (registers, cooperative) = (None, false);
        Self { kernel, launch, arguments, registers, cooperative, sim: global.sim, arch }
    }

    pub fn launch(&self, program: Program, watcher: &mut dyn Watcher) -> Result<Observed, Failure> {
        let settings = SimSettings { on_progress: None, ..self.sim.settings(self.arch, "") };
        let module = Device::open_simulator(settings).load_program(program)?;
        let mut kernel = module.kernel(self.kernel)?;
        self.registers.into_iter().for_each(|count| kernel.set_registers(count));
        kernel.set_cooperative(self.cooperative);
        let bound = self.arguments.bind(&module, &kernel)?;
        Ok(kernel.call(self.launch, bound.parameters)?.run_watched(watcher)?)
    }

    /// `debug_build` is asked for only after a panic. If it has none, the findings still stand.
    pub fn explain_panics<'p>(
        &self,
        findings: &mut [Finding],
        debug_build: impl FnOnce() -> Option<&'p Program>,
    ) {
        if !findings.iter().any(panics::is_silent) {
            return;
        }
        let Some(program) = debug_build() else { return };
        // What the launch does wrong is known already.
        let max_steps =
            self.sim.max_steps.map(|steps| steps.saturating_mul(panics::STEPS_PER_STEP));
        let unchecked =
            Self { sim: SimOptions { no_checks: true, max_steps, ..self.sim }, ..*self };
        panics::explain(findings, &program.module, |module, watcher| {
            let _ =
                unchecked.launch(Program { module, ..program.clone() }, watcher).map_err(complain);
        });
    }
}

/// A debug build that is compiled when a panic first needs it, however many launches panic.
pub struct LateDebugBuild<'a> {
    path: &'a Path,
    options: Options,
    program: OnceLock<Option<Program>>,
}

impl<'a> LateDebugBuild<'a> {
    pub fn new(path: &'a Path, options: Options) -> Self {
        Self { path, options, program: OnceLock::new() }
    }

    pub fn get(&self) -> Option<&Program> {
        let compile =
            || Some(find::debug_build(self.path, &self.options).map_err(complain).ok()?.0);
        self.program.get_or_init(compile).as_ref()
    }
}

fn complain(failure: Failure) {
    render::note(&format!("the panic's message is lost: {failure}"));
}
