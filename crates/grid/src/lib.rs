//! Launch arithmetic with no I/O: shapes, index maps, device limits and occupancy.
#![forbid(unsafe_code)]

mod advice;
mod arch;
mod cards;
mod dim;
mod explanation;
mod indexing;
mod launch_error;
mod limits;
mod mapping;
mod occupancy;
pub mod parse;
mod registers;
mod residency;
pub mod samples;
mod shape;
mod text;

pub use advice::{Alternative, Demand};
pub use arch::{Arch, UnknownArch};
pub use dim::{Axis, Dim3, Extent, Launch, WARP_SIZE};
pub use explanation::{Explanation, GridSlip, Warning, Waves};
pub use indexing::Indexing;
pub use launch_error::{LaunchError, Violation};
pub use limits::{KernelNeeds, Limits};
pub use mapping::{Major, Mapping, MappingError, Placement};
pub use occupancy::{Budget, Occupancy, Resource, occupancy};
pub use registers::{REGISTERS_PER_THREAD, registers_per_warp};
pub use residency::NotResident;
pub use shape::Shape;
pub use text::{counted, grouped, plain};
