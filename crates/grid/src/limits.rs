//! What a device allows, and whether a launch stays within it.

use crate::registers::{REGISTERS_PER_THREAD, registers_per_warp, warps_held};
use crate::{Axis, Dim3, Extent, Indexing, Launch, LaunchError, Violation, WARP_SIZE};
use serde::Serialize;

/// A device's limits. Shared memory is in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Limits {
    pub threads_per_block: u32,
    pub block: Dim3,
    pub grid: Dim3,
    pub threads_per_sm: u32,
    pub blocks_per_sm: u32,
    pub registers_per_sm: u32,
    pub registers_per_block: u32,
    /// What a block may use without asking for more.
    pub shared_per_block: u32,
    pub shared_per_block_opt_in: u32,
    pub shared_per_sm: u32,
    /// What the driver keeps for itself beside each block's own.
    pub shared_reserved_per_block: u32,
}

/// What a compiled kernel asks of the device, as far as it is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct KernelNeeds {
    /// Per thread.
    pub registers: Option<u32>,
    pub static_shared: u32,
    /// The kernel's launch bound.
    pub max_threads: Option<u32>,
    /// `None` for a kernel that is known to give each element a thread, in blocks of any shape.
    #[serde(skip)]
    pub indexing: Option<Indexing>,
}

impl Limits {
    /// Refuses a launch that the driver would refuse. Shared memory may go up to the opt-in limit:
    /// see [`Self::needs_shared_opt_in`].
    pub fn check(&self, launch: Launch, needs: &KernelNeeds) -> Result<(), LaunchError> {
        self.check_over(launch.block.into(), launch, needs)
    }

    /// The same for a launch that is meant for data of `size`, which the remedy for an empty grid
    /// then covers.
    pub fn check_over(
        &self,
        size: Extent,
        launch: Launch,
        needs: &KernelNeeds,
    ) -> Result<(), LaunchError> {
        let reach = Extent::from_fn(|axis| match launch.threads()[axis] {
            0 => size[axis],
            threads => threads,
        });
        self.violation(launch, needs)
            .map_or(Ok(()), |violation| Err(self.refusal(launch, violation, reach, needs)))
    }

    /// The same for a block whose grid is not chosen yet, so that the remedy names none.
    pub fn check_block(
        &self,
        block: Dim3,
        shared_bytes: u32,
        needs: &KernelNeeds,
    ) -> Result<(), LaunchError> {
        self.check(Launch { grid: Dim3::line(1), block, shared_bytes }, needs)
            .map_err(|error| LaunchError { reach: None, ..error })
    }

    /// The launch that gives each element of `size` a thread, if it is legal. Empty data gets an
    /// empty grid, which must not be launched.
    pub fn covering(
        &self,
        size: Extent,
        block: Dim3,
        shared_bytes: u32,
        needs: &KernelNeeds,
    ) -> Result<Launch, LaunchError> {
        let blocks = Dim3::covering(size, block);
        let launch = Launch { grid: blocks.clamped(self.grid), block, shared_bytes };
        let violation = self
            .violation(Launch { grid: Dim3::line(1), ..launch }, needs)
            .or_else(|| self.oversized_grid(blocks));
        violation.map_or(Ok(launch), |violation| Err(self.refusal(launch, violation, size, needs)))
    }

    /// Whether the kernel must first be given leave to use this much dynamic shared memory.
    pub fn needs_shared_opt_in(&self, launch: Launch, needs: &KernelNeeds) -> bool {
        launch.shared_bytes.saturating_add(needs.static_shared) > self.shared_per_block
    }

    /// The blocks of this launch that an SM holds if registers and shared memory are no limit.
    pub fn most_resident_blocks(&self, launch: Launch) -> u32 {
        (self.threads_per_sm / WARP_SIZE / launch.warps_per_block().max(1)).min(self.blocks_per_sm)
    }

    /// The most threads that a block of this kernel can have.
    pub fn largest_block(&self, needs: &KernelNeeds) -> u32 {
        let by_registers = needs.registers.map(|registers| self.threads_with(registers));
        [by_registers, needs.max_threads]
            .into_iter()
            .flatten()
            .fold(self.threads_per_block, u32::min)
    }

    /// The most threads in a block when each has this many registers. Every architecture accepts
    /// only blocks that would fit a register file in four parts, even one that has two.
    pub(crate) fn threads_with(&self, registers: u32) -> u32 {
        if registers > REGISTERS_PER_THREAD {
            return 0;
        }
        warps_held(self.registers_per_block, 4, registers_per_warp(registers)) * WARP_SIZE
    }

    fn violation(&self, launch: Launch, needs: &KernelNeeds) -> Option<Violation> {
        self.block_violation(launch.block, needs)
            .or_else(|| self.grid_violation(launch.grid))
            .or_else(|| self.shared_violation(launch.shared_bytes, needs.static_shared))
    }

    fn block_violation(&self, block: Dim3, needs: &KernelNeeds) -> Option<Violation> {
        let passes = |limit: u32| block.count() > limit.into();
        if let Some(axis) = first_axis(|axis| block[axis] == 0) {
            return Some(Violation::EmptyBlock { axis });
        }
        if let Some(axis) = first_axis(|axis| block[axis] > self.block[axis]) {
            return Some(Violation::BlockAxis { axis, limit: self.block[axis] });
        }
        if passes(self.threads_per_block) {
            return Some(Violation::ThreadsPerBlock { limit: self.threads_per_block });
        }
        match needs.registers {
            Some(registers) if registers > REGISTERS_PER_THREAD => {
                Some(Violation::RegistersPerThread { registers })
            }
            Some(registers) if passes(self.threads_with(registers)) => {
                let (limit, most_threads) =
                    (self.registers_per_block, self.threads_with(registers));
                Some(Violation::RegistersPerBlock { registers, limit, most_threads })
            }
            _ => needs
                .max_threads
                .filter(|&n| passes(n))
                .map(|limit| Violation::LaunchBound { limit }),
        }
    }

    fn grid_violation(&self, grid: Dim3) -> Option<Violation> {
        if let Some(axis) = first_axis(|axis| grid[axis] == 0) {
            return Some(Violation::EmptyGrid { axis });
        }
        self.oversized_grid(grid.into())
    }

    fn oversized_grid(&self, grid: Extent) -> Option<Violation> {
        let axis = first_axis(|axis| grid[axis] > self.grid[axis].into())?;
        Some(Violation::GridAxis { axis, blocks: grid[axis], limit: self.grid[axis] })
    }

    fn shared_violation(&self, dynamic: u32, static_bytes: u32) -> Option<Violation> {
        if static_bytes > self.shared_per_block {
            return Some(Violation::StaticShared { static_bytes, limit: self.shared_per_block });
        }
        let limit = self.most_shared();
        (dynamic.saturating_add(static_bytes) > limit)
            .then_some(Violation::Shared { static_bytes, limit })
    }

    /// A device with no opt-in may report that limit as 0.
    fn most_shared(&self) -> u32 {
        self.shared_per_block_opt_in.max(self.shared_per_block)
    }

    fn refusal(
        &self,
        launch: Launch,
        violation: Violation,
        reach: Extent,
        needs: &KernelNeeds,
    ) -> LaunchError {
        let nearest = self.nearest_legal(launch, reach, needs);
        LaunchError {
            launch,
            violation,
            nearest: self.violation(nearest, needs).is_none().then_some(nearest),
            reach: Some(reach),
            indexing: needs.indexing,
        }
    }

    /// A legal launch close to `launch`, with `reach` threads on each axis where that can be.
    fn nearest_legal(&self, launch: Launch, reach: Extent, needs: &KernelNeeds) -> Launch {
        let most_threads = self.largest_block(needs).max(1);
        let mut block = self.shrunk_block(launch.block, most_threads);
        let mut grid = launch.grid;
        for axis in Axis::ALL {
            let threads = reach[axis].max(1);
            let mut wider = block;
            while threads.div_ceil(wider[axis].into()) > self.grid[axis].into() {
                wider[axis] = wider[axis].saturating_mul(2);
                if wider[axis] > self.block[axis] || wider.count() > most_threads.into() {
                    wider = block;
                    break;
                }
            }
            block = wider;
            grid[axis] = threads.div_ceil(block[axis].into()).min(self.grid[axis].into()) as u32;
        }
        let room = self.most_shared().saturating_sub(needs.static_shared);
        Launch { grid, block, shared_bytes: launch.shared_bytes.min(room) }
    }

    /// Cuts the longest axis first, and x last among equals, since x keeps accesses coalesced.
    fn shrunk_block(&self, block: Dim3, most_threads: u32) -> Dim3 {
        let mut block = Dim3::from_fn(|axis| block[axis].min(self.block[axis]).max(1));
        let mut axes = Axis::ALL;
        axes.sort_by_key(|&axis| block[axis]);
        for axis in axes.into_iter().rev() {
            let others = block.count() / u64::from(block[axis]);
            block[axis] = block[axis].min((u64::from(most_threads) / others) as u32).max(1);
        }
        block
    }
}

fn first_axis(fails: impl Fn(Axis) -> bool) -> Option<Axis> {
    Axis::ALL.into_iter().find(|&axis| fails(axis))
}
