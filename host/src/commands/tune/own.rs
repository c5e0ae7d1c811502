//! A user's kernel as a subject: each shape must leave the buffers as the first shape did.

use super::trial::Measured;
use super::{Args, Subject};
use crate::arguments::{self, Arguments, compare};
use crate::commands::run::{LateDebugBuild, Rerun};
use crate::failure::Failure;
use crate::kernels::find::{Compiler, NamedKernel};
use crate::options::Global;
use crate::parse;
use warplab::internal::DeviceKind;
use warplab::{Buffer, Kernel};
use warplab_grid::{Dim3, Extent, Launch, grouped};

#[derive(clap::Args)]
#[group(id = "own")]
#[command(next_help_heading = "For your own kernel")]
pub struct Options {
    /// The grid that goes with --block, in place of --size. Other shapes get at least as many threads
    #[arg(long, value_parser = parse::dim3, requires = "block", conflicts_with = "size")]
    grid: Option<Dim3>,
    /// Dynamic shared memory per block
    #[arg(long, value_name = "BYTES", value_parser = parse::bytes)]
    shared: Option<u32>,
    /// More dynamic shared memory, for each thread of the block
    #[arg(long, value_name = "BYTES", value_parser = parse::bytes)]
    shared_per_thread: Option<u32>,
    /// Registers per thread, which PTX does not say and the simulator cannot know
    #[arg(long, value_name = "N", value_parser = parse::count_u32)]
    registers: Option<u32>,
    /// Accept floats within this of the first shape's: relative above 1, absolute below
    #[arg(long, default_value = "0", value_parser = compare::tolerance)]
    tolerance: f64,
    /// Bytes that one launch reads and writes, for the bandwidth [default: each buffer once]
    #[arg(long, value_name = "N", value_parser = parse::count)]
    bytes_moved: Option<u64>,
    #[command(flatten)]
    arguments: arguments::Options,
}

impl Options {
    pub fn is_unused(&self) -> bool {
        let numbers = [self.shared, self.shared_per_thread, self.registers];
        self.grid.is_none()
            && self.bytes_moved.is_none()
            && numbers == [None; 3]
            && self.tolerance == 0.0
            && self.arguments.seed == 0
            && self.arguments.specs.is_empty()
    }
}

pub struct Own<'a> {
    options: &'a Options,
    global: &'a Global,
    named: NamedKernel,
    debug_build: LateDebugBuild<'a>,
    arguments: Arguments,
    threads: Extent,
    first_block: Dim3,
    /// Each buffer after the first shape has run.
    reference: Option<Vec<Vec<u8>>>,
}

impl<'a> Own<'a> {
    pub fn new(args: &'a Args, global: &'a Global) -> Result<Self, Failure> {
        let options = &args.own;
        let (first_block, threads) = match (args.block, options.grid, args.size, &args.variant) {
            (.., Some(_)) => {
                return Err(Failure::Usage(
                    "--variant is for built-in kernels. Leave it out".into(),
                ));
            }
            (Some(block), Some(grid), ..) => (block, Launch::new(grid, block).threads()),
            (Some(block), None, Some(size), _) => (block, size),
            _ => {
                return Err(Failure::Usage(
                    "the other shapes are checked against a launch that you know is right. Give --block, with --grid or --size".into(),
                ));
            }
        };
        let mut named = NamedKernel::from_words(&args.kernel, &args.compile.options(), global)?;
        let is_simulated = named.module.device().info().kind == DeviceKind::Sim;
        if let Some(registers) = options.registers.filter(|_| is_simulated) {
            named.kernel.set_registers(registers);
        }
        if let Some(grid) = options.grid {
            named.kernel.check(Launch::new(grid, first_block))?;
        }
        let arguments = Arguments::read(&options.arguments)?;
        let debug_build = LateDebugBuild::new(args.kernel[0].as_ref(), args.compile.options());
        Ok(Self {
            options,
            global,
            named,
            debug_build,
            arguments,
            threads,
            first_block,
            reference: None,
        })
    }

    fn launch(&self, block: Dim3) -> Result<Launch, Failure> {
        let per_thread =
            u64::from(self.options.shared_per_thread.unwrap_or(0)).saturating_mul(block.count());
        let shared = u32::try_from(per_thread)
            .unwrap_or(u32::MAX)
            .saturating_add(self.options.shared.unwrap_or(0));
        Ok(self.named.module.device().info().limits.covering(
            self.threads,
            block,
            shared,
            &self.named.kernel.needs(),
        )?)
    }

    /// The first shape's buffers become the reference.
    fn difference(&mut self, buffers: &[&Buffer<u8>]) -> Result<Option<String>, Failure> {
        let Some(reference) = &self.reference else {
            self.reference = Some(
                buffers.iter().map(|buffer| compare::download(buffer, u64::MAX)).collect::<Result<
                    _,
                    Failure,
                >>(
                )?,
            );
            return Ok(None);
        };
        for (((arg, array), buffer), expected) in
            self.arguments.arrays().zip(buffers).zip(reference)
        {
            let actual = compare::download(buffer, u64::MAX)?;
            if let (wrong, Some(first)) =
                compare::differences(array.element, expected, &actual, self.options.tolerance)
            {
                return Ok(Some(format!(
                    "arg {arg} differs in {} of {}; element {} is {}, and block {} gave {}",
                    grouped(wrong),
                    grouped(array.len()),
                    grouped(first.index as u64),
                    first.actual,
                    self.first_block,
                    first.expected
                )));
            }
        }
        Ok(None)
    }
}

impl Subject for Own<'_> {
    fn kernel(&self) -> &Kernel {
        &self.named.kernel
    }

    fn size(&self) -> Extent {
        self.threads
    }

    fn usual_blocks(&self) -> Vec<Dim3> {
        super::usual_blocks(self.threads.rank().max(Extent::from(self.first_block).rank()))
    }

    fn attempt(&mut self, block: Dim3) -> Result<Measured, Failure> {
        let launch = self.launch(block)?;
        let device = self.named.module.device().clone();
        let bound = self.arguments.bind(&self.named.module, &self.named.kernel)?;
        let buffers: Vec<_> = bound.buffers.iter().flatten().collect();
        // What a GPU leaves in unwritten memory differs from run to run, and must not count as a result.
        for ((arg, _), buffer) in self.arguments.arrays().zip(&buffers) {
            if self.arguments.is_uninitialized(arg) && device.info().kind == DeviceKind::Gpu {
                buffer.fill_bytes(0xff)?;
            }
        }
        let call = self.named.kernel.call(launch, bound.parameters)?;
        let mut observed = call.run()?;
        if self.named.compiler == Some(Compiler::Light) {
            Rerun::new(self.named.kernel.name(), launch, &self.arguments, self.global)
                .explain_panics(&mut observed.findings, || self.debug_build.get());
        }
        let difference = self.difference(&buffers)?;
        let time = if difference.is_none() && observed.output.is_empty() {
            device.time(&[call])?
        } else {
            None
        };
        let bytes_moved =
            self.options.bytes_moved.unwrap_or(buffers.iter().map(|buffer| buffer.bytes()).sum());
        Ok(Measured { launch, difference, time, bytes_moved, observed })
    }

    fn notices(&self) -> Vec<String> {
        let on_gpu = self.named.module.device().info().kind == DeviceKind::Gpu;
        let assumptions = [
            (on_gpu && self.options.bytes_moved.is_none()).then(|| {
                "bandwidth counts each buffer once; give the true traffic with --bytes-moved".into()
            }),
            self.named.kernel.needs().registers.is_none().then(|| {
                format!(
                    "occupancy assumes {} registers; give yours with --registers",
                    warplab_sim::ASSUMED_REGISTERS
                )
            }),
        ];
        self.arguments.notices.iter().cloned().chain(assumptions.into_iter().flatten()).collect()
    }
}
