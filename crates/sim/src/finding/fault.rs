//! The particulars of each kind of finding.

use super::{Party, Source};
use crate::memory::Space;
use crate::observe::{BadFormat, Usage};
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Fault {
    OutOfBounds {
        #[serde(flatten)]
        touch: Touch,
        /// Other stray accesses that the same threads make on the same line.
        also: Vec<Touch>,
    },
    /// A write to constant or parameter memory.
    ReadOnly(Touch),
    Misaligned(Touch),
    /// Global or shared bytes that nothing wrote are read, and then used.
    UninitializedRead {
        #[serde(flatten)]
        touch: Touch,
        used: Use,
    },
    /// An undefined value from anywhere else is used.
    UndefinedValue {
        #[serde(flatten)]
        undefined: Undefined,
        used: Use,
    },
    DataRace(Race),
    /// An access to shared memory that `other` fills with `cp.async`, before the wait for that.
    CopyInFlight {
        #[serde(flatten)]
        touch: Touch,
        other: Party,
        /// The copy is in no group, and no barrier tracks it.
        uncommitted: bool,
    },
    /// The finding's thread waits at one `bar.sync`, and `other` at another.
    SplitBarrier {
        other: Party,
    },
    /// The finding's thread ended while others waited at the finding's barrier.
    MissedBarrier {
        /// Where it touched memory in code that the barrier leads to.
        then_accessed: Option<Source>,
    },
    /// A barrier waits for more threads than the block's warps hold.
    BarrierCount {
        threads: u32,
    },
    /// `other` is at the same barrier with another count, or only one of the two reduces.
    BarrierMismatch {
        other: Party,
        /// The finding's own count and the other's, unless they agree.
        #[serde(skip)]
        counts: Option<[u32; 2]>,
        /// The finding's own thread reduces.
        #[serde(skip)]
        reduces: bool,
    },
    /// Every thread that is left waits, and nothing can release it.
    Deadlock,
    /// The mask of a warp sync, shuffle or vote names these lanes, which wait elsewhere.
    WarpMask {
        missing: u32,
    },
    /// The thread takes part in one of those, but its own mask leaves it out.
    OutsideMask,
    BadFormat(BadFormat),
    Trap(Stop),
    StepLimit {
        steps: u64,
        /// The warp was polling memory that no longer changed.
        waiting: bool,
        /// It was seen to repeat itself. Otherwise it may only be long.
        endless: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "from", rename_all = "kebab-case")]
pub enum Undefined {
    Register,
    Local,
    /// A shuffle read this lane, which took no part in it.
    Shuffle {
        lane: u32,
    },
}

/// The first use of an undefined value.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Use {
    #[serde(rename = "as")]
    pub usage: Usage,
    #[serde(flatten)]
    pub by: Party,
}

/// Why a thread stopped.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "why", rename_all = "kebab-case")]
pub enum Stop {
    /// A `trap` instruction, which is what a Rust panic compiles to.
    Panic,
    /// A panic whose message is known.
    #[serde(rename = "panic")]
    Panicked {
        message: String,
        /// The user's functions that were running, innermost first.
        calls: Vec<Call>,
    },
    /// The same in a kernel with `grid.sync()`, whose launch is not cooperative.
    NotCooperative,
    Assertion {
        condition: String,
    },
    DoubleFree,
    BadFree {
        address: u64,
    },
    BadCall {
        address: u64,
    },
    BadJump {
        index: u32,
    },
    BadBarrier {
        id: u32,
        threads: Option<u32>,
    },
    /// The simulator's own limits.
    StackOverflow {
        depth: u32,
    },
    /// The open calls need at least `bytes` of a GPU's stack, which has `limit`.
    #[serde(rename = "stack-overflow")]
    GpuStackOverflow {
        depth: u32,
        bytes: u64,
        limit: u64,
    },
}

/// A function, and where in it a thread was.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Call {
    pub function: String,
    pub source: Source,
}

/// One thread's access to memory.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Touch {
    pub action: Action,
    pub bytes: u32,
    /// Less than `bytes` for a vector.
    #[serde(skip)]
    pub element_bytes: u32,
    pub target: Target,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Read,
    Write,
    Atomic,
}

/// What an address points at.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "at", rename_all = "kebab-case")]
pub enum Target {
    /// `offset` bytes from the start of `buffer`, which may lie before it or past its end.
    Buffer { buffer: Buffer, offset: i64 },
    /// A small offset from a null pointer.
    Null { offset: u64 },
    /// Near nothing that was ever allocated.
    Wild { address: u64 },
}

/// A buffer, a variable or an array.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Buffer {
    /// What the user calls it; empty if it has no name.
    pub name: String,
    pub space: Space,
    pub bytes: u64,
    pub freed: bool,
}

/// Two accesses to the same bytes that nothing orders. The finding's own came second.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Race {
    #[serde(flatten)]
    pub touch: Touch,
    pub other: Party,
    pub other_action: Action,
    /// Both write, and the same value.
    pub same_value: bool,
    pub same_warp: bool,
    #[serde(skip)]
    pub hazard: Hazard,
    /// The kernel has atomic or volatile accesses, perhaps meant to order the two.
    #[serde(skip)]
    pub has_flags: bool,
    /// The kernel uses `grid.sync()`.
    #[serde(skip)]
    pub syncs_grid: bool,
}

/// What is wrong with two accesses that meet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Hazard {
    Unordered,
    /// Both are atomic, but the scope of one leaves the other's block out.
    BlockScope,
    /// Both are atomic or volatile, and they overlap in part.
    MixedWidths,
    SameValue,
    /// A flag orders them, but the reader did not acquire it.
    NoAcquire,
    /// Both write back, with `volatile`, what they computed from a read of the place.
    VolatileUpdate,
}

impl Hazard {
    pub fn is_error(self) -> bool {
        matches!(self, Self::Unordered | Self::BlockScope | Self::MixedWidths)
    }
}
