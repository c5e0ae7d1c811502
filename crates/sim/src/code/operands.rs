//! The rows that each decoded instruction reads and writes.
//!
//! The dataflow analyses and the tracking of undefined values know an instruction by these alone,
//! unless they have a finer rule for it.

use super::{Action, End, Op, Reg, Source};

impl Op {
    pub fn sources(&self, mut visit: impl FnMut(Source)) {
        match self {
            Self::Lanes { inputs, .. } => inputs.sources.into_iter().for_each(visit),
            Self::Scalar(scalar) => scalar.src.into_iter().for_each(visit),
            Self::Memory(op) => {
                visit(op.base);
                match &op.action {
                    Action::Load(_) => {}
                    Action::Store(src) => src.iter().copied().for_each(visit),
                    Action::Atomic(atomic) => {
                        [atomic.value, atomic.compare].into_iter().for_each(visit);
                    }
                }
            }
            Self::StoreParam { src, .. } | Self::IsSpace { src, .. } => visit(*src),
            Self::Read { .. }
            | Self::LoadParam { .. }
            | Self::Fence { .. }
            | Self::Pause { .. }
            | Self::CopyGroup { .. } => {}
        }
    }

    pub fn destinations(&self, mut visit: impl FnMut(Reg)) {
        match self {
            Self::Lanes { dst, .. }
            | Self::Read { dst, .. }
            | Self::LoadParam { dst, .. }
            | Self::IsSpace { dst, .. } => visit(*dst),
            Self::Scalar(scalar) => scalar.dst.iter().copied().for_each(visit),
            Self::Memory(op) => match &op.action {
                Action::Load(dst) => dst.iter().for_each(|&(reg, _)| visit(reg)),
                Action::Store(_) => {}
                Action::Atomic(atomic) => atomic.dst.into_iter().for_each(visit),
            },
            Self::StoreParam { .. }
            | Self::Pause { .. }
            | Self::Fence { .. }
            | Self::CopyGroup { .. } => {}
        }
    }
}

impl End {
    /// The sources that decide where lanes go, and whom they wait for.
    pub fn deciders(&self, mut visit: impl FnMut(Source)) {
        match self {
            Self::Table { index, .. } => visit(*index),
            Self::Call(call) => visit(call.target),
            Self::Barrier(barrier) => {
                let condition = barrier.reduce.map(|(_, _, condition)| condition.predicate);
                [Some(barrier.id), barrier.threads, condition]
                    .into_iter()
                    .flatten()
                    .for_each(visit);
            }
            Self::Collective(collective) => visit(collective.members),
            Self::Fall | Self::Latch | Self::Branch(_) | Self::Return | Self::Exit | Self::Trap => {
            }
        }
    }

    pub fn sources(&self, mut visit: impl FnMut(Source)) {
        self.deciders(&mut visit);
        if let Self::Collective(collective) = self {
            collective.src.into_iter().for_each(visit);
        }
    }

    pub fn destinations(&self, visit: impl FnMut(Reg)) {
        match self {
            Self::Barrier(barrier) => barrier.reduce.iter().map(|reduce| reduce.1).for_each(visit),
            Self::Collective(collective) => collective.dst.into_iter().flatten().for_each(visit),
            _ => {}
        }
    }
}
