//! Runs a built-in computation. `crates/plans` says how to launch it, and its command's file what the
//! answer is. A [`Job`] does the rest, the same way on any device.

mod input;
mod job;
mod outcome;
pub mod samples;
mod verify;

pub use input::Input;
pub use job::Job;
pub use outcome::{Outcome, Transfer};
pub use verify::{Reference, Verdict};
pub use warplab_plans::{DEFAULT_BLOCK, FLOAT_BYTES, GridRule, Layout, Plan};

use crate::failure::Failure;
use warplab_plans::Computation;

pub trait Workload: Computation {
    /// What the result must be, worked out on the CPU.
    fn reference<'a>(&'a self, plan: &Plan, inputs: &'a [Input]) -> Result<Reference<'a>, Failure>;

    /// Whether the reference calls [`Input::whole`], which takes host memory.
    fn reference_needs_whole_inputs(&self) -> bool {
        false
    }

    /// What makes the built-in data.
    fn sampler(&self) -> samples::Sampler {
        samples::fraction
    }
}
