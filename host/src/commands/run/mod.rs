//! `warplab run`: any kernel, on either device.

mod rerun;
mod results;
mod text;

pub use rerun::{LateDebugBuild, Rerun};
pub use results::{BufferReport, Comparison};

use crate::arguments::{self, Arguments};
use crate::failure::Failure;
use crate::kernels::compile::CompileArgs;
use crate::kernels::find::{Compiler, NamedKernel};
use crate::options::Global;
use crate::parse;
use crate::render::ci;
use results::Results;
use serde::Serialize;
use std::path::PathBuf;
use warplab::Kernel;
use warplab::internal::{DeviceInfo, DeviceKind, Observed};
use warplab_grid::{Dim3, Launch};
use warplab_sim::ASSUMED_REGISTERS;
use warplab_sim::observe::Watcher;

#[derive(clap::Args)]
pub struct Args {
    /// PTX from any compiler, a Rust file of kernels, or a kernel crate's folder
    #[arg(value_name = "FILE.ptx|FILE.rs|CRATE_DIR")]
    pub path: PathBuf,
    /// The kernel's name in the PTX
    pub kernel: String,
    /// Blocks in the grid: 4, 8x8 or 4x4x2
    #[arg(long, value_parser = parse::dim3)]
    grid: Dim3,
    /// Threads in a block: 256, 16x16 or 8x8x4
    #[arg(long, value_parser = parse::dim3)]
    block: Dim3,
    /// Dynamic shared memory per block. Past 48KiB, the opt-in is set
    #[arg(long, value_name = "BYTES", default_value = "0", value_parser = parse::bytes)]
    shared: u32,
    /// Registers per thread, which PTX does not say and the simulator cannot know
    #[arg(long, value_name = "N", value_parser = parse::count_u32)]
    registers: Option<u32>,
    /// Keep all blocks resident at once, as `grid.sync()` needs. A larger grid is refused
    #[arg(long)]
    cooperative: bool,
    #[command(flatten)]
    pub compile: CompileArgs,
    #[command(flatten)]
    pub arguments: arguments::Options,
    #[command(flatten)]
    results: results::Options,
    #[command(flatten)]
    pub ci: ci::Options,
}

impl Args {
    pub fn launch(&self) -> Launch {
        Launch { grid: self.grid, block: self.block, shared_bytes: self.shared }
    }

    pub fn rerun<'a>(&'a self, arguments: &'a Arguments, global: &Global) -> Rerun<'a> {
        let mut rerun = Rerun::new(&self.kernel, self.launch(), arguments, global);
        (rerun.registers, rerun.cooperative) = (self.registers, self.cooperative);
        rerun
    }

    /// Whether a file is to be written or compared once the launch has ended.
    pub fn has_results(&self) -> bool {
        self.results.names_files() || self.ci.names_a_file()
    }
}

#[derive(Serialize)]
pub struct RunReport {
    pub kernel: String,
    pub program: String,
    /// `None` for a PTX file.
    pub compiler: Option<Compiler>,
    pub device: DeviceInfo,
    pub launch: Launch,
    pub total_threads: u128,
    pub static_shared_bytes: u32,
    pub shared_opt_in: bool,
    pub registers: Registers,
    pub blocks_per_sm: u32,
    pub buffers: Vec<BufferReport>,
    #[serde(skip)]
    pub argument_names: Vec<String>,
    pub notices: Vec<String>,
    #[serde(flatten)]
    pub observed: Observed,
}

/// Per thread.
#[derive(Clone, Copy, Serialize)]
pub struct Registers {
    pub count: u32,
    pub from: RegistersFrom,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RegistersFrom {
    Driver,
    Flag,
    Build,
    Assumed,
}

impl RunReport {
    pub fn is_clean(&self) -> bool {
        !self.observed.has_errors() && self.buffers.iter().all(BufferReport::is_as_expected)
    }
}

pub fn run(args: &Args, global: &Global) -> Result<RunReport, Failure> {
    args.ci.around("run", || execute(args, global))
}

fn execute(args: &Args, global: &Global) -> Result<RunReport, Failure> {
    let named = NamedKernel::open(&args.path, &args.kernel, &args.compile.options(), global)?;
    launch(args, global, named, || Arguments::read(&args.arguments), None)
}

/// With a `debugger`, the kernel is a debug build already.
pub fn launch(
    args: &Args,
    global: &Global,
    named: NamedKernel,
    read_arguments: impl FnOnce() -> Result<Arguments, Failure>,
    debugger: Option<&mut dyn Watcher>,
) -> Result<RunReport, Failure> {
    let NamedKernel { module, mut kernel, compiler } = named;
    let device = module.device();
    let registers = settle_registers(&mut kernel, args.registers, device.info().kind);
    let launch = args.launch();
    kernel.set_cooperative(args.cooperative);
    kernel.check(launch)?;

    let mut arguments = read_arguments()?;
    let results = Results::prepare(&args.results, &mut arguments)?;
    let bound = arguments.bind(&module, &kernel)?;
    let blocks_per_sm = kernel.resident_blocks(args.block.count() as u32, args.shared)?;
    let call = kernel.call(launch, bound.parameters)?;
    let debug_build = debugger.is_some().then(|| module.program());
    let mut observed = debugger.map_or_else(|| call.run(), |watcher| call.run_watched(watcher))?;
    if compiler == Some(Compiler::Light) {
        let late = LateDebugBuild::new(&args.path, args.compile.options());
        args.rerun(&arguments, global)
            .explain_panics(&mut observed.findings, || debug_build.or_else(|| late.get()));
    }

    let inputs: Vec<_> = args.arguments.specs.iter().filter_map(|spec| spec.path()).collect();
    let buffers = results.collect(&arguments, &bound.buffers, !observed.has_errors(), &inputs)?;
    let argument_names = arguments.names(&module, &kernel);
    let mut notices = arguments.notices;
    if let (RegistersFrom::Driver, Some(_)) = (registers.from, args.registers) {
        notices.push("--registers is for the simulator; a GPU's driver chooses its own".into());
    }
    Ok(RunReport {
        program: module.program().name.clone(),
        compiler,
        device: device.info().clone(),
        launch,
        total_threads: launch.total_threads(),
        static_shared_bytes: kernel.needs().static_shared,
        shared_opt_in: device.info().limits.needs_shared_opt_in(launch, &kernel.needs()),
        kernel: kernel.name().into(),
        registers,
        blocks_per_sm,
        buffers,
        argument_names,
        notices,
        observed,
    })
}

fn settle_registers(kernel: &mut Kernel, flag: Option<u32>, device: DeviceKind) -> Registers {
    let (count, from) = match (device, flag, kernel.needs().registers) {
        (DeviceKind::Gpu, _, Some(count)) => (count, RegistersFrom::Driver),
        (_, Some(count), _) => (count, RegistersFrom::Flag),
        (_, None, Some(count)) => (count, RegistersFrom::Build),
        (_, None, None) => (ASSUMED_REGISTERS, RegistersFrom::Assumed),
    };
    kernel.set_registers(count);
    Registers { count, from }
}
