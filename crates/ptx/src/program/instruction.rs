//! Instructions. Those that only compute are all [`Op::Alu`].

use super::{Address, AluOp, Async, Condition, Operand, Reg, SourceLine, Space, Type};

/// One instruction and where it came from.
#[derive(Debug, Clone, PartialEq)]
pub struct Instruction {
    pub op: Op,
    pub guard: Option<Guard>,
    /// The line in the PTX text.
    pub line: u32,
    /// `None` if the function has no line of the user's in the line table.
    pub source: Option<SourceLine>,
    /// The line table places it inside a shuffle, reduction or scan of NVIDIA's cooperative groups.
    pub in_group_collective: bool,
    pub pause: Pause,
}

/// Whether a simulator shows its state to a debugger there. Only a debugger sets it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Pause {
    pub before: bool,
    /// Not for an instruction that can branch or wait.
    pub after: bool,
}

/// `@p` or `@!p`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Guard {
    pub reg: Reg,
    pub negated: bool,
}

/// What an instruction does. A destination written `_` is a scratch register.
#[derive(Debug, Clone, PartialEq)]
pub enum Op {
    /// At most four of each. All sources are read before any destination is written.
    Alu {
        op: AluOp,
        dst: Vec<Reg>,
        src: Vec<Operand>,
    },
    /// One destination per vector element. A signed type is sign-extended to the register's width.
    Load {
        access: Access,
        dst: Vec<Reg>,
    },
    Store {
        access: Access,
        src: Vec<Operand>,
    },
    /// `atom`, or `red` if there is no destination. `compare` is present for [`AtomicOp::Cas`].
    Atomic {
        op: AtomicOp,
        access: Access,
        dst: Option<Reg>,
        value: Operand,
        compare: Option<Operand>,
    },
    Async(Async),
    /// `membar` and `fence`.
    Fence {
        scope: Scope,
        /// `Acquire`, `Release` or, for all others, `AcqRel`.
        order: Order,
    },
    /// `cvta`: an address in `space` becomes a generic one, or the reverse.
    ConvertAddress {
        space: Space,
        to_generic: bool,
        dst: Reg,
        src: Operand,
    },
    /// `isspacep`
    IsSpace {
        space: Space,
        dst: Reg,
        src: Operand,
    },
    /// `target` is an index into the function's instructions.
    Branch {
        target: u32,
    },
    /// `brx.idx`
    BranchTable {
        index: Operand,
        targets: Vec<u32>,
    },
    /// Copies `args` to the callee's parameters, and afterwards its return values to `returns`.
    /// The counts and sizes of a direct call match the callee's.
    Call {
        callee: Callee,
        args: Vec<Slot>,
        returns: Vec<Slot>,
    },
    /// Ends the thread, if in a kernel.
    Return,
    Exit,
    Trap,
    /// `bar` and `barrier`. With no `threads`, the whole block takes part.
    Barrier {
        kind: BarrierKind,
        aligned: bool,
        id: Operand,
        threads: Option<Operand>,
    },
    /// `bar.warp.sync`
    WarpSync {
        mask: Operand,
    },
    /// `shfl.sync`: `lane` and `clamp` are the manual's `b` and `c`.
    Shuffle {
        mode: ShuffleMode,
        dst: Reg,
        in_range: Option<Reg>,
        value: Operand,
        lane: Operand,
        clamp: Operand,
        mask: Operand,
    },
    /// `vote.sync`
    Vote {
        mode: VoteMode,
        dst: Reg,
        condition: Condition,
        mask: Operand,
    },
    /// `match.any.sync`, or `match.all.sync` with its optional predicate.
    Match {
        all: bool,
        ty: Type,
        dst: Reg,
        all_equal: Option<Reg>,
        value: Operand,
        mask: Operand,
    },
    /// `redux.sync`: `op` is `Add`, `Min`, `Max`, `And`, `Or` or `Xor`, on a 32-bit integer type.
    WarpReduce {
        op: AtomicOp,
        ty: Type,
        dst: Reg,
        value: Operand,
        mask: Operand,
    },
    ActiveMask {
        dst: Reg,
    },
    /// A hint that changes no result: `nanosleep`, `prefetch`.
    Nop,
}

/// The memory side of a load, store or atomic.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Access {
    pub space: Space,
    /// The type of one element.
    pub ty: Type,
    pub address: Address,
    pub order: Order,
    pub scope: Scope,
}

/// The memory ordering. An atomic that names none is `Relaxed`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Order {
    Weak,
    Volatile,
    Relaxed,
    Acquire,
    Release,
    AcqRel,
}

/// The threads for which an ordering holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scope {
    Block,
    Gpu,
    System,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Add,
    Min,
    Max,
    Inc,
    Dec,
    And,
    Or,
    Xor,
    Exch,
    Cas,
    /// What [`Async::Arrive`] does to its barrier. No `atom` spells it.
    Arrive {
        drop: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Callee {
    /// An index into the module's functions.
    Direct(u32),
    /// A register that holds a function's address.
    Indirect(Reg),
}

/// Bytes of the caller's parameter area.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot {
    pub offset: u32,
    pub size: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BarrierKind {
    Sync,
    /// Counts as arrived, and does not wait.
    Arrive,
    Reduce {
        op: BarrierReduction,
        dst: Reg,
        condition: Condition,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BarrierReduction {
    Count,
    And,
    Or,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShuffleMode {
    Up,
    Down,
    Butterfly,
    Index,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VoteMode {
    All,
    Any,
    Uniform,
    Ballot,
}
