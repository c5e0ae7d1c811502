//! Reads PTX text into a typed, validated program that knows its source lines.

#![forbid(unsafe_code)]

mod error;
pub mod limits;
mod program;
mod read;
mod symbol;

pub use error::{ParseError, Unsupported};
pub use program::*;
pub use read::{instruction_names, parse};
pub use symbol::{demangled, source_name, variable_name};
