//! Holds a launch against the device, and against what the task asks of it.

use super::LaunchSpec;
use super::flaw::{Flaw, LaunchFault as Fault};
use super::gpu::{Gpu, size};
use crate::exercises::case::{Case, MOST_THREADS};
use warplab_grid::{
    Axis, Dim3, KernelNeeds, Launch, Occupancy, Resource, Violation, WARP_SIZE, counted, grouped,
    occupancy,
};

/// One program's launch of one case.
pub struct Choice<'a> {
    spec: &'a LaunchSpec,
    case: &'a Case,
    launch: Launch,
    gpu: Gpu,
    needs: KernelNeeds,
}

impl<'a> Choice<'a> {
    pub fn new(spec: &'a LaunchSpec, case: &'a Case, needs: KernelNeeds) -> Self {
        let gpu = Gpu::of(&case.values).expect("reading a case checks its device");
        let needs = KernelNeeds { registers: Some(gpu.registers), ..needs };
        Self { spec, case, launch: case.launch, gpu, needs }
    }

    /// Why it cannot be run at all.
    pub fn refusal(&self, model: &Self) -> Option<Flaw> {
        match (self.case.is_launched(), model.case.is_launched()) {
            (false, false) => None,
            (false, true) => Some(Fault::Missing.because(
                "`launch` gave `None`, but there is work to do. Only an empty input needs no launch."
                    .into(),
            )),
            (true, false) => Some(self.needless()),
            (true, true) => {
                self.illegal().or_else(|| self.too_large_to_run()).map(|it| self.with_swap(it))
            }
        }
    }

    /// Of a legal launch. Those that can explain a wrong result come first.
    pub fn flaws(&self, model: &Self) -> Vec<Flaw> {
        let flaws = [
            self.too_few_threads(),
            self.partial_warp(),
            self.wrong_block_size(model),
            self.too_little_shared(),
            self.spare_blocks(),
            self.spare_blocks_in_all(),
            self.too_much_shared(),
            self.not_one_wave(),
            self.low_occupancy(model),
        ];
        flaws.into_iter().flatten().map(|it| self.with_swap(it)).collect()
    }

    /// Adds which two things have changed places, if changing them back would cover the sizes exactly.
    fn with_swap(&self, mut flaw: Flaw) -> Flaw {
        let Launch { grid, block, .. } = self.launch;
        let crossed = |it: Dim3| Dim3::new(it.y, it.x, it.z);
        let is_exact = |grid: Dim3, block: Dim3| {
            let is_enough = |(axis, _, size): (Axis, &str, u64)| {
                block[axis] > 0 && size.div_ceil(block[axis].into()) == u64::from(grid[axis])
            };
            self.covered().all(is_enough)
        };
        let is_a_block = |it: Dim3| {
            it.count().is_multiple_of(WARP_SIZE.into())
                && it.count() <= self.gpu.limits.threads_per_block.into()
        };
        flaw.why += match () {
            () if self.spec.covers.is_empty() => "",
            () if is_a_block(grid) && !is_a_block(block) && is_exact(block, grid) => {
                " The grid and the block are swapped: `launch` gives the grid first."
            }
            () if self.spec.covers.len() < 2 || is_exact(grid, block) => "",
            () if is_exact(crossed(grid), block) => " The grid's x and y are swapped.",
            () if is_exact(crossed(grid), crossed(block)) => " The sizes for x and y are swapped.",
            () => "",
        };
        flaw
    }

    fn needless(&self) -> Flaw {
        match self.launch.grid.count() {
            0 => Fault::Illegal.because(
                "The driver refuses a grid of no blocks. With nothing to do, launch nothing: \
                 return `None`."
                    .into(),
            ),
            _ => Fault::Needless.because(
                "There is nothing to do, and a launch still costs microseconds. Return `None`."
                    .into(),
            ),
        }
    }

    fn illegal(&self) -> Option<Flaw> {
        let error = self.gpu.limits.check(self.launch, &self.needs).err()?;
        let cause = match error.violation {
            Violation::Shared { limit, .. } => format!(
                "{} bytes of shared memory are over the limit of {} for a block",
                grouped(self.shared_bytes()),
                grouped(limit)
            ),
            _ => error.cause(),
        };
        Some(Fault::Illegal.because(format!("The driver would refuse this launch: {cause}.")))
    }

    fn too_large_to_run(&self) -> Option<Flaw> {
        let threads = self.launch.total_threads();
        let why = format!(
            "It starts {} threads, far more than there is work for. The course runs at most {}.",
            grouped(threads),
            grouped(MOST_THREADS)
        );
        (self.case.has_kernel_arguments() && threads > MOST_THREADS)
            .then(|| Fault::SpareBlocks.because(why))
    }

    /// Each size that is to be covered, with its axis. Along the others one thread is enough.
    fn covered(&self) -> impl Iterator<Item = (Axis, &str, u64)> {
        let names = Axis::ALL.into_iter().zip(&self.spec.covers);
        names.map(|(axis, name)| (axis, name.as_str(), size(&self.case.values, name)))
    }

    /// " along y", where there is more than one axis to tell apart.
    fn along(&self, axis: Axis) -> String {
        if self.spec.covers.len() > 1 { format!(" along {axis}") } else { String::new() }
    }

    fn too_few_threads(&self) -> Option<Flaw> {
        let threads = self.launch.threads();
        // An axis that is at the device's limit leaves the rest to a loop in the kernel.
        let can_grow = |axis: Axis| self.launch.grid[axis] < self.gpu.limits.grid[axis];
        let (axis, name, size) =
            self.covered().find(|&(axis, _, size)| threads[axis] < size && can_grow(axis))?;
        let (blocks, each) = (self.launch.grid[axis], self.launch.block[axis]);
        Some(Fault::TooFewThreads.because(format!(
            "The launch has {}{}, in {} of {each}. But `{name}` is {}, which needs {}.",
            counted(threads[axis], "thread"),
            self.along(axis),
            counted(blocks, "block"),
            grouped(size),
            counted(size.div_ceil(each.into()), "block"),
        )))
    }

    fn spare_blocks(&self) -> Option<Flaw> {
        let Launch { grid, block, .. } = self.launch;
        let (axis, name, size, enough) = self
            .covered()
            .map(|(axis, name, size)| (axis, name, size, size.div_ceil(block[axis].into())))
            .find(|&(axis, .., enough)| u64::from(grid[axis]) > enough)?;
        Some(Fault::SpareBlocks.because(format!(
            "`{name}` is {}, which needs {} of {}{}. The grid has {}, so {} would find no work.",
            grouped(size),
            counted(enough, "block"),
            block[axis],
            self.along(axis),
            grouped(grid[axis]),
            grouped(u64::from(grid[axis]) - enough),
        )))
    }

    fn spare_blocks_in_all(&self) -> Option<Flaw> {
        let threads = |(name, &each): (&String, &u32)| {
            size(&self.case.values, name).saturating_mul(each.into())
        };
        let needed =
            self.spec.threads_per.as_ref()?.iter().map(threads).fold(0, u64::saturating_add);
        let (blocks, each) = (self.launch.grid.count(), self.launch.block.count());
        let enough = needed.div_ceil(each);
        (blocks > enough).then(|| {
            Fault::SpareBlocks.because(format!(
                "There is work for {}, which needs {} of {each}. The grid has {}.",
                counted(needed, "thread"),
                counted(enough, "block"),
                grouped(blocks),
            ))
        })
    }

    fn partial_warp(&self) -> Option<Flaw> {
        let idle = self.launch.idle_lanes_per_block();
        (self.spec.whole_warps && idle > 0).then(|| {
            Fault::PartialWarp.because(format!(
                "A block of {} leaves {idle} of its last warp's {WARP_SIZE} lanes empty. Give it \
                 a multiple of {WARP_SIZE} threads.",
                counted(self.launch.block.count(), "thread"),
            ))
        })
    }

    fn wrong_block_size(&self, model: &Self) -> Option<Flaw> {
        let (own, wanted) = (self.launch.block.count(), model.launch.block.count());
        (self.spec.exact_block && own != wanted).then(|| {
            let (own, wanted) = (counted(own, "thread"), grouped(wanted));
            Fault::BlockSize.because(format!("A block has {own}, and the task calls for {wanted}."))
        })
    }

    /// Static and dynamic together.
    fn shared_bytes(&self) -> u64 {
        u64::from(self.launch.shared_bytes) + u64::from(self.needs.static_shared)
    }

    fn needed_shared_bytes(&self) -> Option<u64> {
        let bytes = |(unit, &each): (&String, &u32)| {
            u64::from(each).saturating_mul(match unit.as_str() {
                "thread" => self.launch.block.count(),
                "block" => 1,
                name => size(&self.case.values, name),
            })
        };
        Some(self.spec.shared_bytes_per.as_ref()?.iter().map(bytes).fold(0, u64::saturating_add))
    }

    fn shared_beside(&self, needed: u64) -> String {
        let is_static = match self.needs.static_shared {
            0 => String::new(),
            bytes => format!(" ({} of them in the kernel's own arrays)", grouped(bytes)),
        };
        format!(
            "A block of {} gets {} of shared memory{is_static}, and needs {}.",
            counted(self.launch.block.count(), "thread"),
            counted(self.shared_bytes(), "byte"),
            grouped(needed)
        )
    }

    fn too_little_shared(&self) -> Option<Flaw> {
        let needed = self.needed_shared_bytes().filter(|&needed| self.shared_bytes() < needed)?;
        let slip = match self.shared_bytes() * 4 == needed {
            true => " The launch counts bytes, not elements.",
            false => "",
        };
        Some(Fault::TooLittleShared.because(self.shared_beside(needed) + slip))
    }

    fn too_much_shared(&self) -> Option<Flaw> {
        let needed = self.needed_shared_bytes().filter(|&needed| self.shared_bytes() > needed)?;
        let cost = " What a block holds and does not use can keep other blocks off its SM.";
        Some(Fault::TooMuchShared.because(self.shared_beside(needed) + cost))
    }

    fn occupancy(&self) -> Occupancy {
        let (threads, shared) = (self.launch.block.count() as u32, self.shared_bytes() as u32);
        occupancy(self.gpu.arch, threads, self.gpu.registers, shared)
    }

    fn not_one_wave(&self) -> Option<Flaw> {
        let size = size(&self.case.values, self.spec.one_wave.as_ref()?);
        let (blocks, threads) = (self.launch.grid.count(), self.launch.block.count());
        let per_sm = self.occupancy().blocks_per_sm;
        let wave = u64::from(self.gpu.sms) * u64::from(per_sm);
        let held = format!(
            "The GPU holds {} of {threads} at once, {per_sm} on each of {}. The grid has {}",
            counted(wave, "block"),
            counted(self.gpu.sms, "SM"),
            grouped(blocks),
        );
        if blocks > wave {
            let waiting = grouped(blocks - wave);
            return Some(Fault::SecondWave.because(format!("{held}, so {waiting} must wait.")));
        }
        (blocks < wave.min(size.div_ceil(threads))).then(|| {
            Fault::IdleSms.because(format!("{held}, so places stay empty while work is left."))
        })
    }

    fn low_occupancy(&self, model: &Self) -> Option<Flaw> {
        let (own, best) = (self.occupancy(), model.occupancy());
        if !self.spec.best_occupancy || own.warps_per_sm >= best.warps_per_sm {
            return None;
        }
        let scarce = own.limited_by.iter().map(|resource| match resource {
            Resource::Threads => "threads",
            Resource::Blocks => "block slots",
            Resource::Registers => "registers",
            Resource::Shared => "shared memory",
        });
        Some(Fault::LowOccupancy.because(format!(
            "An SM holds {} of {}, and lacks the {} for another. That is {} of its {} threads; \
             another block size gives {}.",
            counted(own.blocks_per_sm, "block"),
            counted(self.launch.block.count(), "thread"),
            scarce.collect::<Vec<_>>().join(" and the "),
            grouped(own.warps_per_sm * WARP_SIZE),
            grouped(own.max_warps_per_sm * WARP_SIZE),
            grouped(best.warps_per_sm * WARP_SIZE),
        )))
    }
}
