//! Users' arrays, in NumPy's `.npy` files and in CSV or text.
#![deny(unsafe_code)]

mod array;
mod draft;
mod element;
mod error;
mod input;
mod npy;
mod output;
mod positioned;
mod reader;
mod store;
#[cfg(test)]
mod tests;
mod text;
mod writer;

pub use array::{Array, Buffer, Order, transposed, tuple};
pub use element::ElementType;
pub use error::DataError;
pub use input::{read, read_buffer};
pub use output::{
    check_output, check_writable, is_stream, write, write_buffer, write_new, write_whole,
};
pub use reader::Reader;
pub use writer::Writer;

// Elements pass between files, host and GPU as they lie in memory.
const _: () = assert!(cfg!(target_endian = "little"));
