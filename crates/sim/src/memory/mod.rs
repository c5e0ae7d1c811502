//! The simulated address space.
//!
//! On a GPU buffers lie side by side, so an overrun lands in a neighbour and looks like any other
//! access. Here `address` puts each allocation in a slot of its own, far larger than it. The high
//! bits of a pointer then say which [`Region`] it was derived from, however far it has strayed: a
//! finding can say "past the end of `output`", though pointers carry no tag and are plain integers
//! to the kernel. The low bits are aligned as a GPU's are, so sectors and banks count the same.
//!
//! Only the addresses are far apart. A region's bytes are a [`Words`] of its own size, found by
//! indexing a `Table` with the slot's number. A freed region keeps its slot for a long while, so
//! that a dangling pointer is named too, and a `Snapshot` lets a parallel launch be undone.
//! Beside its bytes a region keeps which of them are `Written`.

pub(crate) mod address;
mod claims;
mod heap;
mod never_written;
mod per_buffer;
mod region;
mod snapshot;
mod table;
mod words;
mod written;

pub use claims::Sharing;
pub(crate) use claims::{Claim, Claims, Upset};
pub use never_written::{GapPattern, NeverWritten};
pub(crate) use per_buffer::PerBuffer;
pub use region::{Region, RegionId, Space, Span};
pub(crate) use snapshot::Snapshot;
pub(crate) use table::{Allocation, Table};
pub use words::Words;
