//! Where kernels come from: those that the binary carries, and those that a command line names.

pub mod compile;
pub mod embedded;
pub mod find;
pub mod record;

pub use embedded::built_in;
