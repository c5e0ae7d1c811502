//! How each built-in kernel is launched: its grid, its buffers and its arguments. The command line
//! and the playground both follow these plans.
#![forbid(unsafe_code)]

pub mod add;
mod layout;
pub mod matrix_add;
mod plan;
pub mod reduce;
mod refusals;
pub mod scale;
pub mod transpose;
pub mod volume;

pub use layout::{GridRule, Layout};
pub use plan::{Computation, DEFAULT_BLOCK, FLOAT_BYTES, Plan};
