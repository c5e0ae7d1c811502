//! The same launch again, on a simulator of its own: for a debugger, and to give a panic its message.

use super::Args;
use crate::arguments::Arguments;
use crate::device::{DeviceChoice, SimOptions};
use crate::failure::Failure;
use crate::kernels::find;
use crate::options::Global;
use crate::render;
use warplab::Device;
use warplab::internal::{Observed, Program, SimSettings};
use warplab_debug::panics;
use warplab_grid::Arch;
use warplab_sim::finding::Finding;
use warplab_sim::observe::Watcher;

pub struct Rerun<'a> {
    args: &'a Args,
    arguments: &'a Arguments,
    sim: SimOptions,
    arch: Option<Arch>,
}

impl<'a> Rerun<'a> {
    pub fn new(args: &'a Args, arguments: &'a Arguments, global: &Global) -> Self {
        let arch = if let DeviceChoice::Sim(arch) = global.device { arch } else { None };
        Self { args, arguments, sim: global.sim, arch }
    }

    pub fn launch(&self, program: Program, watcher: &mut dyn Watcher) -> Result<Observed, Failure> {
        let settings = SimSettings { on_progress: None, ..self.sim.settings(self.arch, "") };
        let module = Device::open_simulator(settings).load_program(program)?;
        let mut kernel = module.kernel(&self.args.kernel)?;
        self.args.registers.into_iter().for_each(|count| kernel.set_registers(count));
        kernel.set_cooperative(self.args.cooperative);
        let bound = self.arguments.bind(&module, &kernel)?;
        Ok(kernel.call(self.args.launch(), bound.parameters)?.run_watched(watcher)?)
    }

    /// Compiles the `debug_build` if there is none. Should that fail, the findings still stand.
    pub fn explain_panics(&self, findings: &mut [Finding], debug_build: Option<&Program>) {
        if !findings.iter().any(panics::is_silent) {
            return;
        }
        let compile = || Ok(find::debug_build(&self.args.path, &self.args.compile.options())?.0);
        let complain =
            |failure: Failure| render::note(&format!("the panic's message is lost: {failure}"));
        let Ok(program) = debug_build.cloned().map_or_else(compile, Ok).map_err(complain) else {
            return;
        };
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
