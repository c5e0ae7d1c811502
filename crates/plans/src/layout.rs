//! How a grid is laid over the data: its shape, the arithmetic behind it, and who is left idle.

use crate::refusals::{check_block, illegal};
use serde::Serialize;
use warplab::{Kernel, Module, Result};
use warplab_grid::{Axis, Dim3, Extent, KernelNeeds, Launch, grouped};

/// Elements that a thread of a tuned kernel takes at a time.
pub const QUAD: u32 = 4;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Layout {
    pub launch: Launch,
    pub grid_rule: GridRule,
    pub total_threads: u64,
    /// Threads that find no element to read.
    pub idle_threads: u64,
}

/// Where the grid's shape came from.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum GridRule {
    /// Enough blocks for the data, each taking `per_block` elements; the kernel strides over any that
    /// the device's limit cuts off.
    CoversData {
        size: Extent,
        per_block: Dim3,
    },
    /// As many blocks as the device holds at once.
    FillsDevice {
        sms: u32,
        blocks_per_sm: u32,
    },
    Given,
}

/// Lays grids for one kernel and one block shape.
pub struct Planner {
    kernel: Kernel,
    block: Dim3,
    shared_bytes: u32,
}

impl Planner {
    pub fn new(kernels: &Module, kernel: &str, block: Dim3) -> Result<Self> {
        let kernel = kernels.kernel(kernel)?;
        // The built-in kernels take blocks of any shape.
        check_block(kernels, block, KernelNeeds { indexing: None, ..kernel.needs() })?;
        Ok(Self { kernel, block, shared_bytes: 0 })
    }

    pub fn with_shared_bytes(self, shared_bytes: u32) -> Self {
        Self { shared_bytes, ..self }
    }

    /// A thread for each element. The kernel strides over y and z.
    pub fn each_element(&self, size: Extent) -> Result<Layout> {
        self.each_tile(size, self.block)
    }

    /// A block for each tile. The kernel strides over y and z.
    pub fn each_tile(&self, size: Extent, tile: Dim3) -> Result<Layout> {
        let blocks = Dim3::covering(size, tile);
        let grid = blocks.clamped(self.grid_limit());
        // Nothing strides over x.
        if blocks.x > grid.x.into() && size.count() != Some(0) {
            return Err(illegal(format!(
                "grid x is {}, over the limit of {} blocks along x. Choose a {}",
                grouped(blocks.x),
                grouped(grid.x),
                if tile == self.block {
                    "wider --block, or a smaller size"
                } else {
                    "smaller size"
                },
            )));
        }
        let busy = |axis: Axis| {
            let (tile, threads) = (u64::from(tile[axis]), u64::from(self.block[axis]));
            let reached = size[axis].min(u64::from(grid[axis]) * tile);
            reached / tile * threads.min(tile) + threads.min(reached % tile)
        };
        let busy_threads =
            busy(Axis::X).saturating_mul(busy(Axis::Y)).saturating_mul(busy(Axis::Z));
        self.finish(grid, GridRule::CoversData { size, per_block: tile }, busy_threads)
    }

    /// A thread for each element, for a kernel that has no loop and calls `index_1d`.
    pub fn each_index_1d(&self, n: u64, grid: Option<u32>) -> Result<Layout> {
        let blocks = grid.map_or(n.div_ceil(self.block.count()), u64::from);
        let threads = u128::from(blocks) * u128::from(self.block.count());
        if threads > 1 << 32 {
            return Err(illegal(format!(
                "`{}` cannot run {} threads: its index_1d() wraps at 4,294,967,296. Use --variant tuned",
                self.kernel.name(),
                grouped(threads),
            )));
        }
        let Some(grid) = grid else { return self.each_element(Extent::line(n)) };
        if threads < n.into() {
            return Err(illegal(format!(
                "`{}` gives each thread one element, and {grid} x {} = {} threads do not reach all {}. \
                 Use --grid {}, or --variant grid-stride",
                self.kernel.name(),
                self.block,
                grouped(threads),
                grouped(n),
                n.div_ceil(self.block.count()),
            )));
        }
        self.given(n, 1, grid)
    }

    /// A thread for each `per_thread` elements, for a grid-stride kernel.
    pub fn each_group(&self, n: u64, per_thread: u32) -> Result<Layout> {
        let (size, per_block) = (Extent::line(n), Dim3::line(self.block.x * per_thread));
        let grid = Dim3::covering(size, per_block).clamped(self.grid_limit());
        self.finish(grid, GridRule::CoversData { size, per_block }, n.div_ceil(per_thread.into()))
    }

    /// For a grid-stride kernel, one full wave of blocks, or fewer if they cover the data.
    pub fn filling_device(&self, n: u64, per_thread: u32) -> Result<Layout> {
        let blocks_per_sm = self.kernel.resident_blocks(self.block.x, self.shared_bytes)?;
        let sms = self.kernel.device().info().sms;
        let wave = sms.saturating_mul(blocks_per_sm);
        let covering = self.each_group(n, per_thread)?;
        if covering.launch.grid.x <= wave {
            return Ok(covering);
        }
        self.finish(
            Dim3::line(wave),
            GridRule::FillsDevice { sms, blocks_per_sm },
            n.div_ceil(per_thread.into()),
        )
    }

    pub fn given(&self, n: u64, per_thread: u32, grid: u32) -> Result<Layout> {
        self.finish(Dim3::line(grid), GridRule::Given, n.div_ceil(per_thread.into()))
    }

    fn grid_limit(&self) -> Dim3 {
        self.kernel.device().info().limits.grid
    }

    fn finish(&self, grid: Dim3, grid_rule: GridRule, busy_threads: u64) -> Result<Layout> {
        let launch = Launch { grid, block: self.block, shared_bytes: self.shared_bytes };
        // Empty data is never launched, so its empty grid is no fault.
        if busy_threads > 0 {
            self.kernel.check(launch)?;
        }
        let total_threads = u64::try_from(launch.total_threads()).unwrap_or(u64::MAX);
        Ok(Layout {
            launch,
            grid_rule,
            total_threads,
            idle_threads: total_threads.saturating_sub(busy_threads),
        })
    }
}
