//! The formula box: Rust's expressions over `u32` and `bool`, and nothing else of Rust.
//!
//! [`parse`] reads one formula. A [`Kernel`] is a set of them, and is written out twice from one
//! list of statements: as cuda_std source to read and copy, and as PTX to run. It also shows
//! its working for any one thread.

mod expr;
mod kernel;
mod names;
mod parser;
mod ptx;
mod rust;
mod slips;
#[cfg(test)]
mod tests;
mod tokens;
mod working;

pub use expr::{Expr, Size, Type};
pub use kernel::Kernel;
pub use parser::parse;
pub use ptx::Effect;
pub(crate) use tokens::is_blank;
pub use working::Thread;

use std::ops::Range;

/// What is wrong with a formula, and the bytes of it to mark.
#[derive(Debug, PartialEq)]
pub struct Mistake {
    pub span: Range<usize>,
    pub message: String,
}

fn mistake<T>(span: Range<usize>, message: impl Into<String>) -> Result<T, Mistake> {
    Err(Mistake { span, message: message.into() })
}
