//! Decoded instructions. Every operand is a row: of the frame, or of the launch's constants.

use crate::alu::lanes::LaneFn;
use crate::memory::address::Area;
use crate::observe::{Ordering, Scope, Site};
use warplab_ptx as ptx;

/// A row of the running call's frame.
pub type Reg = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Reg(Reg),
    Constant(u32),
}

/// The sources of an instruction, placed in relation to its destination. A warp can then borrow the
/// destination and find each source without a branch.
pub struct Inputs {
    pub sources: [Source; 4],
    pub rows: [(Side, u32); 4],
    pub include_destination: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Below,
    Destination,
    Above,
    Constants,
}

impl Inputs {
    pub fn new(dst: Reg, sources: [Source; 4]) -> Self {
        let rows = sources.map(|source| match source {
            Source::Reg(reg) if reg < dst => (Side::Below, reg),
            Source::Reg(reg) if reg > dst => (Side::Above, reg - dst - 1),
            Source::Reg(_) => (Side::Destination, 0),
            Source::Constant(index) => (Side::Constants, index),
        });
        Self { sources, rows, include_destination: sources.contains(&Source::Reg(dst)) }
    }
}

/// A value that is the same for every thread of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Bits(u64),
    /// What `ld.param` reads from the kernel's parameters.
    Param {
        offset: u32,
        size: u32,
        extend: Extend,
    },
    BlockDim(u8),
    GridDim(u8),
    Sms,
    WarpsPerSm,
    LaunchNumber,
    GridWorkspace {
        upper: bool,
    },
    DynamicShared,
    TotalShared,
}

/// A special register that differs between the threads of a launch.
#[derive(Clone, Copy, Debug)]
pub enum Varying {
    ThreadIdx(u8),
    BlockIdx(u8),
    OfLane(fn(u64) -> u64),
    Warp,
    Sm,
    /// The warp's count of steps, cut by this mask: the simulator has no clock.
    Steps(u64),
    ActiveMask,
    /// The local address of a byte of the running call's frame.
    Address(Area, i64),
}

/// How a loaded value fills a register that is wider than its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Extend {
    sign: u64,
    register: u64,
}

impl Extend {
    pub const NONE: Self = Self { sign: 0, register: u64::MAX };

    pub fn new(loaded: ptx::Type, register: ptx::Type) -> Self {
        let widens = loaded.is_signed() && register.bits() > loaded.bits();
        Self { sign: u64::from(widens) << (loaded.bits() - 1), register: register.mask() }
    }

    pub fn is_signed(self) -> bool {
        self.sign != 0
    }

    pub fn apply(self, value: u64) -> u64 {
        (value ^ self.sign).wrapping_sub(self.sign) & self.register
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Guard {
    pub predicate: Source,
    pub negated: bool,
}

pub struct Step {
    pub site: Site,
    pub guard: Option<Guard>,
    pub op: Op,
}

/// An instruction after which every lane goes on to the next.
pub enum Op {
    Lanes {
        run: LaneFn,
        dst: Reg,
        inputs: Inputs,
    },
    /// An ALU instruction with no warp-wide form, run lane by lane.
    Scalar(Box<Scalar>),
    Read {
        dst: Reg,
        value: Varying,
    },
    Memory(Box<MemoryOp>),
    LoadParam {
        dst: Reg,
        offset: u32,
        size: u32,
        extend: Extend,
    },
    StoreParam {
        src: Source,
        offset: u32,
        size: u32,
    },
    IsSpace {
        dst: Reg,
        src: Source,
        space: ptx::Space,
    },
    Pause {
        after: bool,
    },
    Fence {
        site: Site,
        scope: Scope,
    },
    CopyGroup {
        site: Site,
        step: ptx::CopyGroup,
    },
}

pub struct Scalar {
    pub op: ptx::AluOp,
    pub dst: Vec<Reg>,
    pub src: [Source; 4],
}

/// The address spaces as the engine tells them apart: constant memory lies among the global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    Generic,
    Global,
    Shared,
    Local,
}

pub struct MemoryOp {
    pub site: Site,
    pub window: Window,
    pub base: Source,
    pub offset: u64,
    /// An address in a 32-bit register wraps at 32 bits.
    pub address_mask: u64,
    /// Bytes in one element.
    pub size: u32,
    /// Bytes in the whole vector.
    pub width: u32,
    pub ordering: Ordering,
    pub scope: Scope,
    pub action: Action,
    /// An atomic whose result nothing reads, or a store of one value to one place in every thread.
    pub deferrable: bool,
}

pub enum Action {
    Load(Vec<(Reg, Extend)>),
    Store(Vec<Source>),
    Atomic(Atomic),
}

pub struct Atomic {
    pub op: ptx::AtomicOp,
    pub ty: ptx::Type,
    pub dst: Option<Reg>,
    pub value: Source,
    pub compare: Source,
}

/// How a segment ends. Targets are segments.
pub enum End {
    /// The next instruction is the target of a branch.
    Fall,
    /// The one way back to the top of a loop. It comes after the loop's whole body, so that lanes
    /// finish an iteration together, and it is where a spinning lane gives way.
    Latch,
    Branch(u32),
    Table {
        index: Source,
        targets: Vec<u32>,
    },
    Call(Call),
    Return,
    Exit,
    Trap,
    Barrier(Barrier),
    Collective(Collective),
}

pub struct Call {
    /// The callee's address.
    pub target: Source,
    pub args: Vec<ptx::Slot>,
    pub returns: Vec<ptx::Slot>,
}

pub struct Barrier {
    pub id: Source,
    pub threads: Option<Source>,
    pub aligned: bool,
    pub waits: bool,
    pub reduce: Option<(ptx::BarrierReduction, Reg, Guard)>,
}

/// An instruction at which the lanes of a member mask meet.
pub struct Collective {
    pub kind: CollectiveKind,
    pub members: Source,
    /// The value, then a shuffle's lane and clamp.
    pub src: [Source; 3],
    /// The value is a predicate, to be inverted.
    pub negated: bool,
    /// The result, then its predicate.
    pub dst: [Option<Reg>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CollectiveKind {
    Sync,
    Shuffle(ptx::ShuffleMode),
    Vote(ptx::VoteMode),
    Match { all: bool, ty: ptx::Type },
    Reduce(ptx::AtomicOp, ptx::Type),
}
