//! What the code around a fault shows, so that the advice fits the kernel.

use bitflags::bitflags;
use warplab_grid::{Axis, Dim3};

bitflags! {
    /// What a value is computed from, beside constants and the kernel's arguments.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Inputs: u16 {
        /// A bit for each axis.
        const THREAD = 0b111;
        const BLOCK = 0b111 << 3;
        const MEMORY = 1 << 6;
        /// A division, a remainder or the like, which gives many threads one value on purpose.
        const FOLDED = 1 << 7;
        /// A call or a local variable, which are not followed.
        const UNKNOWN = 1 << 8;
    }
}

impl Inputs {
    pub const POSITION: Self = Self::THREAD.union(Self::BLOCK);

    /// The thread's and the block's index along `axis`.
    pub fn along(axis: Axis) -> Self {
        Self::from_bits_retain(0b1001 << axis as u8)
    }

    /// The coordinates in which two threads differ, each given as its thread and its block.
    pub fn between(a: [Dim3; 2], b: [Dim3; 2]) -> Self {
        let parts = [Self::THREAD, Self::BLOCK];
        let differences = (0..2).flat_map(|part| {
            let axes = Axis::ALL.into_iter().filter(move |&axis| a[part][axis] != b[part][axis]);
            axes.map(move |axis| Self::along(axis) & parts[part])
        });
        differences.collect()
    }

    pub fn axes(self) -> Vec<Axis> {
        Axis::ALL.into_iter().filter(|&axis| self.intersects(Self::along(axis))).collect()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Clues {
    /// What the address comes from, less the coordinates that are 0 throughout the launch.
    pub index: Inputs,
    /// What the conditions that lead to the access come from.
    pub guards: Inputs,
    /// A write to an address that the thread has read, as in `+=`.
    pub updates: bool,
    /// Of a race: a flag is read and tested before this side, and one is raised after the other.
    pub hands_over: bool,
}
