//! `warplab tune`: one kernel at many block shapes.

mod built_in;
mod own;
mod text;
mod trial;

pub use trial::{Standing, Trial};

use crate::failure::Failure;
use crate::kernels;
use crate::kernels::compile::CompileArgs;
use crate::options::Global;
use crate::parse;
use serde::Serialize;
use std::collections::HashSet;
use trial::Measured;
use warplab::Kernel;
use warplab::internal::DeviceInfo;
use warplab_grid::{Dim3, Extent};

#[derive(clap::Args)]
pub struct Args {
    /// A command such as scale, a built-in kernel such as scale_simple, or a .ptx file, .rs file or crate and then its kernel
    #[arg(value_name = "KERNEL", num_args = 1..=2, required = true)]
    kernel: Vec<String>,
    /// Elements of built-in data, or the threads that your kernel needs: N, WxH or WxHxD
    #[arg(long, visible_alias = "n", value_parser = parse::extent)]
    size: Option<Extent>,
    /// The shape to try first. Your kernel's other shapes must give the same result as this one
    #[arg(long, value_parser = parse::dim3)]
    block: Option<Dim3>,
    /// Try these shapes instead of the usual ones
    #[arg(long = "try", value_name = "BLOCK", num_args = 1.., value_parser = parse::dim3)]
    shapes: Vec<Dim3>,
    /// Which of a built-in command's kernels
    #[arg(long)]
    variant: Option<String>,
    #[command(flatten)]
    compile: CompileArgs,
    #[command(flatten)]
    own: own::Options,
}

#[derive(Serialize)]
pub struct TuneReport {
    pub kernel: String,
    pub device: DeviceInfo,
    pub size: Extent,
    pub verified: bool,
    pub trials: Vec<Trial>,
    pub skipped: Vec<Skipped>,
    pub notices: Vec<String>,
}

/// A shape that this kernel cannot be launched with.
#[derive(Serialize)]
pub struct Skipped {
    pub block: Dim3,
    pub reason: String,
}

/// A kernel with its data, which can be run at any block shape.
trait Subject {
    fn kernel(&self) -> &Kernel;
    fn size(&self) -> Extent;
    fn usual_blocks(&self) -> Vec<Dim3>;
    /// A [refusal](Failure::is_refusal) means that the shape does not suit the kernel.
    fn attempt(&mut self, block: Dim3) -> Result<Measured, Failure>;

    fn notices(&self) -> Vec<String> {
        Vec::new()
    }
}

pub fn run(args: &Args, global: &Global) -> Result<TuneReport, Failure> {
    match &args.kernel[..] {
        [path] if kernels::find::is_path(path) => Err(kernels::find::name_is_missing()),
        [name] if args.own.is_unused() && args.compile.options().is_default() => {
            let kernels = kernels::built_in(global)?;
            sweep(&mut built_in::BuiltIn::new(kernels, name, args.variant.as_deref(), args.size)?, args)
        }
        [_] => Err(Failure::Usage(
            "a built-in kernel brings its own PTX, arguments, grid and tolerance. For your own, give the file and then the kernel's name".into(),
        )),
        _ => sweep(&mut own::Own::new(args, global)?, args),
    }
}

fn sweep(subject: &mut dyn Subject, args: &Args) -> Result<TuneReport, Failure> {
    let others = if args.shapes.is_empty() { subject.usual_blocks() } else { args.shapes.clone() };
    // A shape that ran twice would tie with itself.
    let mut seen = HashSet::new();
    let (mut trials, mut skipped) = (Vec::<Trial>::new(), Vec::new());
    let mut first_refusal = None;
    for block in args.block.into_iter().chain(others).filter(|&block| seen.insert(block)) {
        match subject.attempt(block) {
            Ok(measured) => trials.push(Trial::new(subject.kernel(), measured)?),
            Err(refusal) if refusal.is_refusal() && Some(block) != args.block => {
                skipped.push(Skipped { block, reason: refusal.to_string() });
                first_refusal.get_or_insert(refusal);
            }
            Err(Failure::Fault(fault)) => {
                return Err(Failure::Fault(format!("with block {block}: {fault}")));
            }
            Err(failure) => return Err(failure),
        }
        // A kernel that had to be stopped would only have to be stopped again.
        if trials.last().is_some_and(|trial| trial.observed.halted) {
            break;
        }
    }
    if let Some(refusal) = first_refusal.filter(|_| trials.is_empty()) {
        return Err(refusal);
    }
    let standings = trial::standings(&trials.iter().map(|trial| trial.time).collect::<Vec<_>>());
    trials.iter_mut().zip(standings).for_each(|(trial, standing)| trial.standing = standing);

    let kernel = subject.kernel();
    Ok(TuneReport {
        kernel: kernel.name().into(),
        device: kernel.device().info().clone(),
        size: subject.size(),
        verified: trials.iter().all(|trial| trial.verified),
        trials,
        skipped,
        notices: subject.notices(),
    })
}

/// Good shapes, and a few poor ones that show why the good ones are good.
fn usual_blocks(rank: usize) -> Vec<Dim3> {
    let blocks = match rank {
        1 => "32 64 96 128 192 256 384 512 768 1024",
        2 => "4x32 8x8 8x32 16x8 16x16 32x4 32x8 32x16 32x32 64x4 128x2 256x1",
        _ => "4x4x4 8x8x4 8x8x8 16x4x4 32x4x1 32x4x2 32x4x4 64x2x2 128x2x1",
    };
    blocks.split(' ').filter_map(|block| parse::dim3(block).ok()).collect()
}
