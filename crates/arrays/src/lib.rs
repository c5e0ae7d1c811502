//! Users' arrays, in NumPy's `.npy` files and in CSV or text.
#![forbid(unsafe_code)]

mod array;
mod draft;
mod element;
mod error;
mod input;
mod npy;
mod output;
mod store;
#[cfg(test)]
mod tests;
mod text;

pub use array::{Array, Buffer, Order, tuple};
pub use element::ElementType;
pub use error::DataError;
pub use input::{read, read_buffer};
pub use output::{
    check_output, check_writable, is_stream, write, write_buffer, write_new, write_whole,
};

// Elements pass between files, host and GPU as they lie in memory.
const _: () = assert!(cfg!(target_endian = "little"));
