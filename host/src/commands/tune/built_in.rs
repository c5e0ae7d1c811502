//! A built-in kernel as a subject: each shape is verified against the CPU.

use super::Subject;
use super::trial::Measured;
use crate::commands::variants::Family;
use crate::failure::Failure;
use crate::options::name_of;
use crate::workload::{Job, Workload};
use clap::ValueEnum;
use warplab::internal::DeviceKind;
use warplab::{Kernel, Module};
use warplab_grid::{Dim3, Extent, grouped};
use warplab_plans::transpose;

pub struct BuiltIn {
    kernels: Module,
    kernel: Kernel,
    family: Family,
    variant: String,
    size: Extent,
}

impl BuiltIn {
    /// `name` is a command, such as `scale`, or one of its kernels, such as `scale_simple`.
    pub fn new(
        kernels: Module,
        name: &str,
        variant: Option<&str>,
        size: Option<Extent>,
    ) -> Result<Self, Failure> {
        let (family, variant) = match (find(&kernels, name)?, variant) {
            ((family, Some(own)), Some(variant)) if own != variant => {
                return Err(Failure::Usage(format!(
                    "{name} is the `{own}` variant. For another, give `{} --variant {variant}`",
                    name_of(family)
                )));
            }
            ((family, Some(own)), _) => (family, own),
            ((family, None), variant) => (family, variant.unwrap_or(usual_variant(family)).into()),
        };
        let size = size.unwrap_or(usual_size(family, kernels.device().info().kind));
        if size.count() == Some(0) {
            return Err(Failure::Usage("no elements need no launch. Give a larger --size".into()));
        }
        if size.rank() > rank(family) {
            let form = ["N", "WxH"][rank(family) - 1];
            return Err(Failure::Usage(format!(
                "{name} cannot take a size of {size}. Give --size {form}"
            )));
        }
        let kernel = kernels
            .kernel(workload(family, &variant, Extent::line(1), None)?.plan(&kernels)?.kernel)?;
        Ok(Self { kernels, kernel, family, variant, size })
    }

    /// The tuned matrix sum runs as a vector sum.
    fn block_rank(&self) -> usize {
        match (self.family, self.variant.as_str()) {
            (Family::MatrixAdd, "tuned") => 1,
            _ => rank(self.family),
        }
    }
}

impl Subject for BuiltIn {
    fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    fn size(&self) -> Extent {
        self.size
    }

    fn usual_blocks(&self) -> Vec<Dim3> {
        match (self.family, self.variant.as_str()) {
            (Family::Transpose, "tuned") => vec![transpose::TUNED_BLOCK],
            _ => super::usual_blocks(self.block_rank()),
        }
    }

    fn attempt(&mut self, block: Dim3) -> Result<Measured, Failure> {
        if self.block_rank() == 1 && block != Dim3::line(block.x) {
            return Err(Failure::IllegalLaunch(format!(
                "`{}` takes a block with one axis",
                self.kernel.name()
            )));
        }
        let workload = workload(self.family, &self.variant, self.size, Some(block))?;
        let outcome = Job::new(&self.kernels, workload.as_ref())?.run_built_in()?;
        let difference = outcome.verdict.first_wrong.map(|wrong| {
            format!(
                "element {} is {:?}, and the CPU has {:?}",
                grouped(wrong.index),
                wrong.actual,
                wrong.expected as f32
            )
        });
        Ok(Measured {
            launch: outcome.layout.launch,
            difference,
            time: outcome.time,
            bytes_moved: outcome.bytes_moved,
            observed: outcome.observed,
        })
    }
}

/// With the variant, if `name` is one kernel.
fn find(kernels: &Module, name: &str) -> Result<(Family, Option<String>), Failure> {
    if let Ok(family) = Family::from_str(&name.replace('_', "-"), true) {
        return Ok((family, None));
    }
    for &family in Family::value_variants() {
        for variant in family.variants(Extent::line(1), None) {
            if variant.workload.plan(kernels)?.kernel == name {
                return Ok((family, Some(variant.name)));
            }
        }
    }
    let commands: Vec<_> = Family::value_variants().iter().map(|&family| name_of(family)).collect();
    Err(Failure::NoSuchKernel(format!(
        "`{name}` is not a built-in kernel to tune. Give one of {}, or a .ptx file or crate and then its kernel",
        commands.join(", ")
    )))
}

fn workload(
    family: Family,
    variant: &str,
    size: Extent,
    block: Option<Dim3>,
) -> Result<Box<dyn Workload>, Failure> {
    let variants = family.variants(size, block);
    let names: Vec<_> = variants.iter().map(|variant| variant.name.as_str()).collect();
    let unknown = Failure::Usage(format!(
        "{} has no variant `{variant}`. Give one of {}",
        name_of(family),
        names.join(", ")
    ));
    variants
        .into_iter()
        .find(|known| known.name == variant)
        .map(|known| known.workload)
        .ok_or(unknown)
}

/// The best variant that takes a block of the family's own shape. The tuned transpose has only one.
fn usual_variant(family: Family) -> &'static str {
    match family {
        Family::Scale | Family::Add => "tuned",
        Family::MatrixAdd | Family::Volume => "simple",
        Family::Reduce => "shuffle",
        Family::Transpose => "padded",
    }
}

fn rank(family: Family) -> usize {
    match family {
        Family::Scale | Family::Add | Family::Reduce => 1,
        Family::MatrixAdd | Family::Transpose => 2,
        Family::Volume => 3,
    }
}

/// On a GPU, several times its cache. On the simulator, small and a multiple of no block.
fn usual_size(family: Family, device: DeviceKind) -> Extent {
    let sizes = match device {
        DeviceKind::Gpu => [[1 << 26, 1, 1], [8192, 8192, 1], [512, 512, 256]],
        DeviceKind::Sim => [[100_003, 1, 1], [392, 250, 1], [72, 45, 30]],
    };
    sizes[rank(family) - 1].into()
}
