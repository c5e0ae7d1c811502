//! What an observer is told. Every event is about lanes of one warp.

use super::Site;
use crate::alu::lanes::{Mask, Row};
use crate::memory::{Region, Sharing, Space, Span, Words};

pub use warplab_ptx::{CopyGroup, Order as Ordering, Scope};

/// Who did something, and where in the program.
#[derive(Clone, Copy, Debug)]
pub struct At<'a> {
    /// The warp within its block: lane `l` is thread `warp * 32 + l`, x fastest.
    pub warp: u32,
    /// Never empty.
    pub lanes: Mask,
    pub site: Site,
    /// The calls that led here, outermost first.
    pub callers: &'a [Site],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    Load,
    Store,
    /// `atom` or `red`.
    Atomic,
}

/// Aligned, in-bounds accesses to one region of global, shared or constant memory.
///
/// An instruction whose lanes touch several regions makes one event for each. Local and parameter
/// memory is private or read-only, and is reported only when an access strays.
#[derive(Clone, Copy, Debug)]
pub struct Access<'a> {
    pub at: At<'a>,
    pub kind: AccessKind,
    pub ordering: Ordering,
    pub scope: Scope,
    pub region: &'a Region,
    /// Each lane's address, in the terms of `region.base`.
    pub addresses: &'a Row,
    /// Where in `contents` the lanes' bytes lie.
    pub span: Span,
    /// Bytes per lane, for the whole vector.
    pub width: u32,
    /// The lanes have no gap, and each one's address is `width` past the one before: together they
    /// touch one range. False promises nothing.
    pub consecutive: bool,
    pub sharing: Sharing,
    /// In an instruction's first event for a space, all its lanes that access that space; in its
    /// later events, none. Counters use this to see each request once and whole.
    pub request: Mask,
    /// What a store or an atomic writes: a row for each element of the vector, of which the low
    /// `width / values.len()` bytes count. Empty for a load.
    pub values: &'a [&'a Row],
    /// The lanes that write: none for a load, and not those whose compare-and-swap failed.
    pub writers: Mask,
    /// The memory itself, to be read at [`Self::position`].
    pub contents: &'a Words,
}

impl Access<'_> {
    /// A lane's place in `contents`: in the buffer, or in the block's whole shared memory.
    #[inline]
    pub fn position(&self, lane: usize) -> u64 {
        self.addresses[lane].wrapping_sub(self.region.base).wrapping_add(self.region.start)
    }
}

/// Lanes use a value that is undefined in some of its bits. Sent only while the checks are on.
#[derive(Clone, Copy, Debug)]
pub struct UndefinedUse<'a> {
    pub at: At<'a>,
    pub usage: Usage,
    /// Of the first lane's value. The others arose at the same site.
    pub birth: Birth,
    /// The region that it was read from, if it came from global or shared memory.
    pub region: Option<&'a Region>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Usage {
    /// It decides where lanes go, or whom they wait for.
    Branch,
    Address,
    /// It is stored in global memory.
    Result,
    Atomic,
    Print,
}

/// Where an undefined value arose, in the block that uses it.
#[derive(Clone, Copy, Debug)]
pub struct Birth {
    /// As [`LaunchInfo::user_site`](super::LaunchInfo::user_site) gives it.
    pub site: Site,
    pub thread: u32,
    pub cause: Unset,
}

#[derive(Clone, Copy, Debug)]
pub enum Unset {
    Global(UnsetRead),
    Shared(UnsetRead),
    Local,
    Register,
    /// A shuffle read this lane, which took no part in it.
    Shuffle {
        lane: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct UnsetRead {
    pub kind: AccessKind,
    pub address: u64,
    pub width: u32,
}

/// Accesses that were dropped: a store wrote nothing, and a load gave 0.
#[derive(Clone, Copy, Debug)]
pub struct Stray<'a> {
    pub at: At<'a>,
    pub kind: AccessKind,
    pub why: StrayKind,
    pub space: Space,
    /// The region that the addresses ran off; `None` for null and wild pointers.
    pub region: Option<&'a Region>,
    pub addresses: &'a Row,
    pub width: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StrayKind {
    OutOfBounds,
    /// Not a multiple of the width.
    Misaligned,
    Freed,
    /// A write to constant or parameter memory.
    ReadOnly,
}

/// Lanes reach a block barrier.
#[derive(Clone, Copy, Debug)]
pub struct Arrival<'a> {
    pub at: At<'a>,
    pub id: u32,
    /// The threads expected, if the instruction gives a number; otherwise the whole block.
    pub threads: Option<u32>,
    /// `bar` or `barrier.aligned`, which every thread must reach at the same instruction.
    pub aligned: bool,
    /// False for `bar.arrive`.
    pub waits: bool,
}

/// The lanes `at.lanes` meet at a warp-level instruction, and go on together.
#[derive(Clone, Copy, Debug)]
pub struct WarpSync<'a> {
    pub at: At<'a>,
    /// True for `bar.warp.sync`. Shuffles, votes, matches and reductions order no memory.
    pub orders_memory: bool,
    /// Live lanes that the member mask names, but that wait elsewhere and could never come.
    pub missing: Mask,
    /// Those of `at.lanes` that their own member mask leaves out.
    pub outsiders: Mask,
}

/// Why threads ended abnormally.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trap {
    /// `trap`: what a Rust panic compiles to.
    Instruction,
    /// `trap`, in a kernel that looks for a cooperative launch's barrier when there is none.
    NotCooperative,
    /// `__assertfail`.
    Assert { message: String, file: String, line: u32, function: String },
    /// `free` of something that `malloc` did not return, or that is freed already.
    BadFree { address: u64, twice: bool },
    /// An indirect call to something that is not a function with those parameters.
    BadCall { address: u64 },
    /// An index past the end of a jump table.
    BadJump { index: u32 },
    /// A barrier number above 15, or a thread count that is not a positive multiple of 32.
    BadBarrier { id: u32, threads: Option<u32> },
}

/// What a GPU's `printf` gets wrong in a format that C accepts.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(tag = "why", rename_all = "kebab-case")]
pub enum BadFormat {
    /// Such as `%zu`.
    Conversion {
        text: String,
    },
    TooManyArguments {
        arguments: u64,
    },
}

/// Why a launch ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The limit on steps ran out. `waiting` if the lanes were polling memory that did not change.
    StepLimit { limit: u64, waiting: bool },
    /// The block came back to a state that it had been in, and nothing else can change that.
    Endless { steps: u64, waiting: bool },
    /// Calls nest deeper, or need more memory, than the simulator allows.
    StackOverflow { depth: u32 },
    /// The open calls need at least `bytes` of a GPU's stack, which has `limit`.
    GpuStackOverflow { depth: u32, bytes: u64, limit: u64 },
    /// Every live thread of the block waits at a barrier that cannot complete.
    Deadlock,
}
