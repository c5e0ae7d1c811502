//! The launch that is debugged: compiled once, and run as often as the user goes back.

use super::Args;
use crate::arguments::Arguments;
use crate::commands::run::{self, Rerun};
use crate::device::DeviceChoice;
use crate::failure::Failure;
use crate::kernels::find::{self, Compiler, NamedKernel};
use crate::options::Global;
use crate::render::text::{Page, plain};
use crate::render::{self, findings};
use clap::{ArgMatches, Command, FromArgMatches};
use std::sync::{Mutex, MutexGuard, PoisonError};
use warplab::Device;
use warplab::internal::{Observed, Program};
use warplab_debug::{Filter, Points, Scalar, SourceFile, Target};
use warplab_sim::observe::Watcher;

/// The options of `run`, which an editor may send later instead.
pub struct MaybeLaunch(pub Option<run::Args>);

impl clap::Args for MaybeLaunch {
    fn augment_args(command: Command) -> Command {
        run::Args::augment_args(command).mut_args(|arg| match arg.is_required_set() {
            true => arg.required(false).required_unless_present("dap"),
            false => arg,
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for MaybeLaunch {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        matches
            .contains_id("path")
            .then(|| run::Args::from_arg_matches(matches))
            .transpose()
            .map(Self)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

pub struct Debuggee<'a> {
    pub program: warplab_debug::Program,
    pub points: Points,
    pub arguments: Arguments,
    /// With the pauses that `program` asks for.
    ptx: Program,
    compiler: Option<Compiler>,
    launch: &'a run::Args,
    global: &'a Global,
}

impl<'a> Debuggee<'a> {
    pub fn open(args: &Args, launch: &'a run::Args, global: &'a Global) -> Result<Self, Failure> {
        let (ptx, compiler) = find::for_debugging(&launch.path, &launch.compile.options())?;
        let module = global.open_device()?.load_program(ptx.clone())?;
        let kernel = module.kernel(&launch.kernel)?;
        kernel.check(launch.launch())?;
        let index = ptx.module.kernel(kernel.name()).expect("it has been loaded");
        let own = SourceFile { path: ptx.name.clone(), text: ptx.text.clone() };
        let open = |name: &str| {
            ptx.sources
                .open(name)
                .map(|file| SourceFile { path: file.path, text: file.text.into() })
        };
        let mut program =
            warplab_debug::Program::new(&ptx.module, index, own, compiler.is_some(), &open)
                .map_err(Failure::Input)?;

        let arguments = Arguments::read(&launch.arguments)?;
        let names = arguments.names(&module, &kernel);
        for (arg, array) in arguments.arrays() {
            if let Some(element) = Scalar::named(&array.element.to_string()) {
                program.add_buffer(&names[arg], element);
            }
        }
        let filter = Filter { block: args.block_idx, warp: args.warp, lane: args.lane };
        let points = (filter.within(launch.launch()))
            .and_then(|filter| {
                Points::new(&program, launch.launch(), filter, &args.breaks, &args.watch)
            })
            .map_err(Failure::Input)?;
        let ptx = Program { module: program.module.clone(), ..ptx };
        Ok(Self { program, points, arguments, ptx, compiler, launch, global })
    }

    pub fn load(&self) -> Result<NamedKernel, Failure> {
        let arch = if let DeviceChoice::Sim(arch) = self.global.device { arch } else { None };
        let settings = self.global.sim.settings(arch, "only the simulator can stop a kernel");
        let module = Device::open_simulator(settings).load_program(self.ptx.clone())?;
        Ok(NamedKernel {
            kernel: module.kernel(&self.launch.kernel)?,
            module,
            compiler: self.compiler,
        })
    }

    /// Holds a session, and says whether its last run was free of errors as far as it got.
    pub fn interact(
        &self,
        session: impl FnOnce(&warplab_debug::Program, &dyn Target, Points),
    ) -> Result<bool, Failure> {
        if self.launch.has_results() {
            return Err(Failure::Usage(
                "a session may run the launch many times or in part, so --save, --expect and --junit need --print or --json".into(),
            ));
        }
        self.arguments.notices.iter().for_each(|notice| render::note(notice));
        let rerun = self.launch.rerun(&self.arguments, self.global);
        let runs = Runs { rerun, ptx: &self.ptx, latest: Mutex::new(Ok(Observed::default())) };
        session(&self.program, &runs, self.points.clone());
        runs.latest().as_ref().map(|observed| !observed.has_errors()).map_err(Failure::clone)
    }
}

struct Runs<'a> {
    rerun: Rerun<'a>,
    ptx: &'a Program,
    latest: Mutex<Result<Observed, Failure>>,
}

impl Runs<'_> {
    fn latest(&self) -> MutexGuard<'_, Result<Observed, Failure>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Target for Runs<'_> {
    fn launch(&self, watcher: &mut dyn Watcher) {
        let observed = self.rerun.launch(self.ptx.clone(), watcher);
        *self.latest() = observed;
    }

    fn summary(&self) -> String {
        let mut page = Page::default();
        if let Ok(observed) = &mut *self.latest() {
            self.rerun.explain_panics(&mut observed.findings, || Some(self.ptx));
            let tally = if observed.checked {
                findings::tally(&observed.findings)
            } else {
                "no checks".into()
            };
            page.line(format_args!("The launch has ended, with {tally}"));
            page.field("printed", plain(&observed.output));
            findings::findings(&mut page, &observed.findings, observed.sources.as_deref());
        }
        anstream::adapter::strip_str(&page.into_text()).to_string()
    }
}
