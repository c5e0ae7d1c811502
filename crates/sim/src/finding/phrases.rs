//! How threads, accesses and buffers are named in a sentence.

use super::{Action, Buffer, Finding, Target, Touch};
use crate::memory::Space;
use std::fmt;
use warplab_grid::{Axis, Dim3, counted};

/// `thread (3, 1) of block (0, 0)`, with as many axes as either needs.
pub fn who(thread: Dim3, block: Dim3) -> String {
    let uses = |axis| thread[axis] > 0 || block[axis] > 0;
    named(thread, block, rank(uses))
}

fn rank(uses: impl Fn(Axis) -> bool) -> usize {
    Axis::ALL.into_iter().rposition(uses).map_or(1, |last| last + 1)
}

fn named(thread: Dim3, block: Dim3, rank: usize) -> String {
    let position = |Dim3 { x, y, z }| match rank {
        1 => x.to_string(),
        2 => format!("({x}, {y})"),
        _ => format!("({x}, {y}, {z})"),
    };
    format!("thread {} of block {}", position(thread), position(block))
}

impl Finding {
    /// A thread of this launch, with every axis that the launch has.
    pub fn who(&self, thread: Dim3, block: Dim3) -> String {
        named(thread, block, self.rank())
    }

    /// `x = 3, y = 10`: where the thread is in the whole grid, if that has several axes.
    pub(super) fn place_in_grid(&self) -> Option<String> {
        let index = |&axis: &Axis| {
            let start = u64::from(self.block[axis]) * u64::from(self.launch.block[axis]);
            format!("{axis} = {}", start + u64::from(self.thread[axis]))
        };
        let indices: Vec<String> = Axis::ALL[..self.rank()].iter().map(index).collect();
        (indices.len() > 1).then(|| indices.join(", "))
    }

    fn rank(&self) -> usize {
        rank(|axis| self.launch.threads()[axis] > 1)
    }
}

/// `x and y`
pub(super) fn listed(axes: &[Axis]) -> String {
    axes.iter().map(Axis::to_string).collect::<Vec<_>>().join(" and ")
}

impl Action {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Atomic => "atomic update",
        }
    }

    pub(super) fn verb(self) -> &'static str {
        match self {
            Self::Read => "reads",
            Self::Write => "writes",
            Self::Atomic => "atomically updates",
        }
    }
}

impl Touch {
    pub(super) fn space(&self) -> Option<Space> {
        match &self.target {
            Target::Buffer { buffer, .. } => Some(buffer.space),
            _ => None,
        }
    }

    pub(super) fn place(&self) -> String {
        match &self.target {
            Target::Buffer { buffer, .. } => buffer.to_string(),
            _ => "memory".into(),
        }
    }

    /// PTX has no element types, so an element is taken to be what the instruction calls one.
    pub(super) fn describe(&self) -> String {
        let (verb, size) = (self.action.verb(), i64::from(self.element_bytes));
        let bytes = counted(self.bytes, "byte");
        match self.target {
            Target::Buffer { offset, .. } if offset % size == 0 && size > 1 => {
                match (offset / size, i64::from(self.bytes) / size) {
                    (only, 1) => format!("{verb} element {only}"),
                    (first, count) => format!("{verb} elements {first} to {}", first + count - 1),
                }
            }
            Target::Buffer { offset, .. } => format!("{verb} {bytes} at byte {offset}"),
            Target::Null { offset: address } | Target::Wild { address } => {
                format!("{verb} {bytes} at address {address:#x}")
            }
        }
    }
}

impl fmt::Display for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.space, self.name.as_str()) {
            (Space::Global, "") => f.write_str("a global buffer"),
            (Space::Shared, "") => f.write_str("a shared array"),
            (Space::Global, "malloc") => f.write_str("a block from `malloc`"),
            (Space::Local, _) => f.write_str("a local array"),
            (Space::Const, "") => f.write_str("a constant"),
            (Space::Param, _) => f.write_str("the parameters"),
            (Space::Global, name) => write!(f, "`{name}`"),
            (Space::Shared, name) => write!(f, "shared `{name}`"),
            (Space::Const, name) => write!(f, "constant `{name}`"),
        }
    }
}
