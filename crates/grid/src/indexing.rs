//! What a kernel makes its index of, which decides whether another launch shape suits it.

use crate::Axis;

/// Which parts of `block_idx * block_dim + thread_idx` a kernel reads, along each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Indexing {
    pub block_idx: [bool; 3],
    pub block_dim: [bool; 3],
    pub thread_idx: [bool; 3],
}

impl Indexing {
    /// A part that it never reads. Other blocks along `axis` would then cover other elements.
    pub(crate) fn ignored(self, axis: Axis) -> Option<&'static str> {
        let parts = [
            (self.thread_idx, "the thread's index"),
            (self.block_idx, "the block's index"),
            (self.block_dim, "the block's size"),
        ];
        parts.into_iter().find(|(read, _)| !read[axis as usize]).map(|(_, part)| part)
    }
}
