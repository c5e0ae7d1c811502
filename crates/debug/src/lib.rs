//! A debugger for kernels on the simulator.
//!
//! A [`Program`] is PTX in which some instructions ask for a pause. `timeline` numbers the pauses
//! of a launch, and since every run of it is the same, a number names one moment for good. To go
//! back, a `session` runs the launch again as far as an earlier number.
//!
//! Nothing is copied at a stop. The [`Console`], [`dap`] and a [`Script`] are called from inside
//! the pause, and read the interpreter's own state through a `view`.
#![forbid(unsafe_code)]

mod condition;
mod console;
pub mod dap;
mod dwarf;
mod evaluate;
mod expression;
mod filter;
mod flow;
mod lanes;
mod lookout;
pub mod panics;
mod points;
mod program;
mod report;
mod script;
mod session;
mod timeline;
mod types;
mod value;
mod view;

pub use console::{Console, Terminal};
pub use filter::Filter;
pub use points::Points;
pub use program::{Program, SourceFile};
pub use script::{Recorded, Script};
pub use session::{Target, debug};
pub use types::Scalar;

/// A failure is a plain answer to the user, in a sentence.
pub type Answer<T> = Result<T, String>;
