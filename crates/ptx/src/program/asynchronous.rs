//! `cp.async` and `mbarrier`.

use super::{Access, Condition, Operand, Reg};

/// A copy that runs beside its thread, or a step of a barrier that lives in shared memory.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Async {
    /// Writes `bytes` of shared memory: `length` of them from global memory, and then zeros.
    Copy {
        to: Access,
        from: Access,
        bytes: u32,
        length: CopyLength,
    },
    Group(CopyGroup),
    /// `cp.async.mbarrier.arrive`: the barrier's phase lasts until the thread's copies so far are
    /// done. If it `arrives`, that counts as one of the expected arrivals.
    Track {
        barrier: Access,
        arrives: bool,
    },
    /// Each phase of the barrier ends after `count` arrivals.
    Init {
        barrier: Access,
        count: Operand,
    },
    /// `dst` gets the barrier's state before it. With `drop`, later phases expect `count` fewer.
    Arrive {
        barrier: Access,
        dst: Reg,
        count: Operand,
        drop: bool,
    },
    /// `test_wait` and `try_wait`: whether a phase is over. `phase` is a state, or else a parity.
    Test {
        barrier: Access,
        dst: Reg,
        phase: Operand,
        by_parity: bool,
    },
    /// The arrivals that a state still waited for.
    PendingCount {
        dst: Reg,
        state: Operand,
    },
}

/// How much of its source a copy reads.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CopyLength {
    Bytes(Operand),
    /// All, or nothing if the condition holds.
    NoneIf(Condition),
}

/// What a thread does with the groups of its copies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CopyGroup {
    /// The copies that are in no group yet become one, even if there are none.
    Commit,
    /// Waits for all groups but so many of the newest.
    Wait { newest_left: u32 },
    /// Waits for every copy, in a group or not.
    WaitAll,
}

impl Async {
    pub fn destination(&self) -> Option<Reg> {
        match *self {
            Self::Arrive { dst, .. } | Self::Test { dst, .. } | Self::PendingCount { dst, .. } => {
                Some(dst)
            }
            Self::Copy { .. } | Self::Group(_) | Self::Track { .. } | Self::Init { .. } => None,
        }
    }

    /// The values that it reads, addresses included.
    pub fn operands(&self) -> Vec<Operand> {
        match *self {
            Self::Copy { to, from, length, .. } => {
                let (CopyLength::Bytes(value) | CopyLength::NoneIf(Condition { value, .. })) =
                    length;
                vec![to.address.base, from.address.base, value]
            }
            Self::Group(_) => Vec::new(),
            Self::Track { barrier, .. } => vec![barrier.address.base],
            Self::Init { barrier, count: value }
            | Self::Arrive { barrier, count: value, .. }
            | Self::Test { barrier, phase: value, .. } => vec![barrier.address.base, value],
            Self::PendingCount { state, .. } => vec![state],
        }
    }
}
