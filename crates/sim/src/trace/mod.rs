//! What a launch did, for pictures: each step of a few blocks, and which bytes any block touched.

mod coverage;
mod launch;
mod recorder;
mod window;

pub use coverage::{Bits, Coverage};
pub use window::Window;

use crate::alu::lanes::Mask;
use crate::finding::{Action, Source};
use crate::memory::Region;
use warplab_grid::Dim3;

#[derive(Debug, Default)]
pub struct Trace {
    /// The blocks of the window that started, in index order.
    pub blocks: Vec<Block>,
    /// The buffers that the kernel was given or touched. Empty if only the window ran.
    pub coverage: Vec<Coverage>,
}

#[derive(Debug)]
pub struct Block {
    pub linear: u64,
    pub index: Dim3,
    pub warps: Vec<Warp>,
}

#[derive(Clone, Debug, Default)]
pub struct Warp {
    pub steps: Vec<Step>,
    /// It went on for more steps than are kept. Only its first stray accesses were kept after that.
    pub cut: bool,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub source: Source,
    pub lanes: Mask,
    /// How many barriers the warp had passed.
    pub phase: u32,
    pub event: Event,
}

#[derive(Clone, Debug)]
pub enum Event {
    /// The lanes run on together, and are not the ones that ran before.
    Run,
    /// The lanes go different ways.
    Split,
    Barrier,
    Trap,
    Access(Access),
}

#[derive(Clone, Debug)]
pub struct Access {
    pub action: Action,
    /// Under the name that findings give it. `None` for null and wild pointers.
    pub region: Option<Region>,
    /// Bytes per lane.
    pub width: u32,
    /// Bytes from the region's start, for each active lane in turn.
    pub offsets: Vec<i64>,
    /// Sectors moved, or in shared memory, bank conflicts.
    pub cost: u64,
    /// It was dropped: out of bounds, misaligned, freed or read-only.
    pub stray: bool,
}

impl Step {
    pub fn access(&self) -> Option<&Access> {
        match &self.event {
            Event::Access(access) => Some(access),
            _ => None,
        }
    }

    /// The active lanes, lowest first.
    pub fn active_lanes(&self) -> impl Iterator<Item = u32> + use<> {
        crate::alu::lanes::ones(self.lanes)
    }
}

impl Warp {
    /// The stray accesses that are kept past the cut.
    const LATE_STRAYS: usize = 4;

    /// Keeps the first `steps` steps.
    pub fn shorten(&mut self, steps: usize) {
        let late = self.steps.split_off(steps.min(self.steps.len()));
        self.cut |= !late.is_empty();
        let strays = late.into_iter().filter(|step| step.access().is_some_and(|it| it.stray));
        self.steps.extend(strays.take(Self::LATE_STRAYS));
    }
}
