//! A kernel and the functions that it reaches, decoded once into the form that the warps run.

mod dataflow;
mod indexing;
mod layout;
mod link;
mod loops;
mod lower;
mod op;
mod operands;
mod order;

pub use dataflow::{Effects, Registers};
pub use indexing::indexing;
pub use layout::SharedLayout;
pub use link::link;
pub use op::*;

use crate::observe::{Origin, Site};
use std::sync::Arc;
use warplab_ptx as ptx;

pub struct Decoded {
    pub module: Arc<ptx::Module>,
    /// The kernel's index among the module's functions.
    pub kernel: usize,
    /// In the order in which diverged lanes take turns; the kernel starts at the first.
    pub segments: Vec<Segment>,
    /// By index in the module. `None` for a function that the kernel cannot reach.
    pub callees: Vec<Option<Callee>>,
    /// By index in the module, too.
    pub registers: Vec<Registers>,
    /// The kernel's own frame.
    pub frame: FrameLayout,
    /// By index in the module, what a call takes of a GPU's stack. `None` if that cannot run out.
    pub gpu_frames: Option<Vec<ptx::StackFrame>>,
    pub constants: Vec<Constant>,
    pub sites: Arc<[Origin]>,
    pub shared: SharedLayout,
    pub indexing: warplab_grid::Indexing,
    /// Blocks can signal each other, or their effects have an order that shows.
    pub needs_serial: bool,
    /// Has an atomic, volatile or ordered access that may be of global memory.
    pub may_need_order: bool,
    /// Has a loop or a call, and so might never end.
    pub may_not_end: bool,
    /// Looks for the workspace of a cooperative launch, as `grid.sync()` does.
    pub syncs_grid: bool,
}

/// Instructions that lanes run through together: only the last can branch or wait.
pub struct Segment {
    pub ops: Vec<Step>,
    pub first_site: Site,
    /// The PTX instructions that it stands for, the last one included.
    pub instructions: u32,
    /// What it costs whichever lanes run it: see [`crate::work`].
    pub work: u64,
    pub effects: Effects,
    /// Lanes that fail the guard skip `end` and go to `next`.
    pub guard: Option<Guard>,
    pub end: End,
    pub next: u32,
}

impl Segment {
    /// The instruction that `end` stands for. A latch has none, and gives its loop's first.
    pub fn end_site(&self) -> Site {
        self.first_site + self.instructions.saturating_sub(1)
    }
}

#[derive(Clone, Copy)]
pub enum Callee {
    Function { entry: u32, frame: FrameLayout },
    System(SystemCall),
}

/// The functions that the driver supplies.
#[derive(Clone, Copy)]
pub enum SystemCall {
    Printf,
    Malloc,
    Free,
    AssertFail,
}

/// A call's rows in its warp's stack: the registers, then the parameter area, then the locals.
///
/// An area keeps 8 bytes of each lane in a row, so lanes in different functions never collide.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrameLayout {
    /// Its function's index in the module.
    pub function: u32,
    pub registers: u32,
    pub param_bytes: u32,
    pub local_bytes: u32,
}

impl FrameLayout {
    pub fn first_param_row(self) -> usize {
        self.registers as usize
    }

    pub fn first_local_row(self) -> usize {
        self.first_param_row() + self.param_bytes.div_ceil(8) as usize
    }

    pub fn rows(self) -> usize {
        self.first_local_row() + self.local_bytes.div_ceil(8) as usize
    }
}
