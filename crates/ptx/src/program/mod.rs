//! The program that the reader produces. Every index in it is in range.

mod alu;
mod asynchronous;
mod flow;
mod instruction;
mod module;
mod operand;
mod reach;
mod signature;
mod stack;
mod target;
mod types;

pub use alu::*;
pub use asynchronous::*;
pub use instruction::*;
pub use module::*;
pub use operand::*;
pub use reach::Reach;
pub use signature::Signature;
pub use stack::StackFrame;
pub use target::*;
pub use types::*;
