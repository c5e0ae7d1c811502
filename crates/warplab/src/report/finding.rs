//! A finding, as much of it as is promised.

use super::diagnostic::{Colour, diagnostic};
use crate::sources::Sources;
use std::fmt;
use std::sync::Arc;
use warplab_sim::finding::{self, Kind};

/// One fault at one place in the source, shown by the first thread that made it.
///
/// It displays as the command line's diagnostic, without colour. [`Report`](crate::Report) has an
/// example.
#[derive(Clone)]
pub struct Finding {
    found: finding::Finding,
    sources: Option<Arc<Sources>>,
}

/// The kinds of [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// An access outside every buffer, or a write to read-only memory.
    OutOfBounds,
    /// An address that is no multiple of the access's size.
    Misaligned,
    /// A read of memory that nothing has written.
    UninitializedRead,
    /// Two threads touch one place, one of them writes, and nothing orders them.
    DataRace,
    /// Threads that must meet, at a barrier or a warp operation, do not.
    BarrierDivergence,
    /// A panic, a failed assertion, a `trap` or a stack overflow.
    Trap,
    /// The kernel ran past its [step limit](crate::Kernel::with_max_steps).
    StepLimit,
    /// A `printf` for which a GPU prints junk.
    BadFormat,
}

impl Finding {
    pub(super) fn new(found: finding::Finding, sources: Option<Arc<Sources>>) -> Self {
        Self { found, sources }
    }

    /// What went wrong.
    pub fn kind(&self) -> FindingKind {
        match self.found.kind() {
            Kind::OutOfBounds => FindingKind::OutOfBounds,
            Kind::Misaligned => FindingKind::Misaligned,
            Kind::UninitializedRead => FindingKind::UninitializedRead,
            Kind::DataRace => FindingKind::DataRace,
            Kind::BarrierDivergence => FindingKind::BarrierDivergence,
            Kind::Trap => FindingKind::Trap,
            Kind::BadFormat => FindingKind::BadFormat,
            Kind::StepLimit => FindingKind::StepLimit,
        }
    }

    /// False for a warning, such as a race in which every thread writes the same value.
    pub fn is_error(&self) -> bool {
        self.found.is_error()
    }

    /// The source file, as the PTX's line table names it. With no line table, the PTX's own name.
    pub fn file(&self) -> &str {
        &self.found.source.file
    }

    /// The line of that file, counted from 1.
    pub fn line(&self) -> u32 {
        self.found.source.line
    }

    /// The block's x, y and z in the grid.
    pub fn block(&self) -> [u32; 3] {
        self.found.block.into()
    }

    /// The thread's x, y and z in the block.
    pub fn thread(&self) -> [u32; 3] {
        self.found.thread.into()
    }

    /// How often it happened in the launch, counted per thread.
    pub fn count(&self) -> u64 {
        self.found.count
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&diagnostic(&self.found, self.sources.as_deref(), Colour::Off))
    }
}

impl fmt::Debug for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Finding")
            .field("kind", &self.kind())
            .field("message", &self.found.wording().title)
            .field("file", &self.file())
            .field("line", &self.line())
            .finish_non_exhaustive()
    }
}
