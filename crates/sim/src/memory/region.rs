//! What an address belongs to.

use std::ops::Range;
use std::sync::Arc;

/// Where memory lives. A generic address is resolved to one of these before anyone sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Space {
    Global,
    Shared,
    Local,
    Const,
    Param,
}

/// Identifies a region. Each kind is numbered densely from 0, and a number may be used again long
/// after its region was freed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RegionId {
    /// Allocated by the host, or a module's `.global` or `.const` variable.
    Buffer(u32),
    /// Allocated by a kernel's `malloc`.
    Heap(u32),
    /// An index into [`LaunchInfo::shared`](crate::observe::LaunchInfo::shared).
    Shared(u32),
    /// A thread's local memory, in one call.
    Frame,
    /// The kernel's parameters.
    Params,
}

/// One buffer, variable or shared array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub id: RegionId,
    pub space: Space,
    /// As the host named it, or as the PTX spells it.
    pub name: Arc<str>,
    /// The address of its first byte. The low bits give the real alignment, sector and bank.
    pub base: u64,
    pub size: u64,
    /// Where it starts in its [`Words`](super::Words): a shared array's place in the block's
    /// shared memory, and 0 for any other region.
    pub start: u64,
}

impl Region {
    /// The name of the buffer in which a cooperative launch counts the blocks at `grid.sync()`.
    pub const GRID_BARRIER: &str = "the grid's barrier";

    /// How far `address` is from the first byte; negative before it.
    pub fn offset(&self, address: u64) -> i64 {
        address.wrapping_sub(self.base) as i64
    }

    /// Whether all `bytes` from `address` are inside.
    pub fn holds(&self, address: u64, bytes: u64) -> bool {
        bytes <= self.size && address.wrapping_sub(self.base) <= self.size - bytes
    }
}

/// The positions from the lowest byte that an access touches to just past its highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: u64,
    pub end: u64,
}

impl Span {
    pub(crate) const EMPTY: Self = Self { start: u64::MAX, end: 0 };

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    pub(crate) fn joined(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

impl From<Span> for Range<u64> {
    fn from(span: Span) -> Self {
        span.start..span.end
    }
}
