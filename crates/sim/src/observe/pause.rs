//! What a debugger sees while the interpreter stands still.

use super::{At, LaunchInfo, Site};
use crate::alu::lanes::Mask;
use crate::memory::Region;
use warplab_grid::Dim3;
use warplab_ptx::Reg;

/// A block, at an instruction that asks for a pause. All addresses here are generic ones, and a
/// `depth` counts calls from the kernel's own frame.
pub trait Paused {
    fn info(&self) -> &LaunchInfo;
    /// The lanes that run.
    fn at(&self) -> At<'_>;
    /// Whether they have done their instruction.
    fn is_after(&self) -> bool;
    /// What the checks have found since the last pause.
    fn alarms(&self) -> &[Alarm];
    /// Where the lanes of a warp stand. Those that have exited are in no group.
    fn groups(&self, warp: u32) -> Vec<Group>;
    fn register(&self, thread: u32, depth: usize, register: Reg) -> Option<u64>;
    fn locals(&self, depth: usize) -> u64;
    fn parameters(&self, depth: usize) -> u64;
    /// The live buffers, the module's variables and the block's shared arrays.
    fn regions(&self) -> Vec<Region>;
    /// The region that an address is in or near.
    fn region(&self, thread: u32, address: u64) -> Option<Region>;
    /// Reads as a thread of the block would, unobserved.
    fn byte(&self, thread: u32, address: u64) -> Result<u8, Unreadable>;
}

/// Lanes of one warp that are at one place, by way of the same calls.
#[derive(Clone, Debug)]
pub struct Group {
    pub lanes: Mask,
    /// Each open call and then the lanes' own instruction, so indexed by depth.
    pub sites: Vec<Site>,
    pub waits: Option<Wait>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    Barrier(u32),
    /// For other lanes, at a shuffle, a vote or the like.
    Warp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Outside,
    /// Nothing has given it a value. Only the checks can tell.
    Undefined,
}

/// An error that a check has just found for the first time in its batch of blocks.
#[derive(Clone, Debug)]
pub struct Alarm {
    pub kind: &'static str,
    pub site: Site,
    pub block: Dim3,
    pub thread: Dim3,
    pub title: String,
    /// What this thread did.
    pub label: String,
}
