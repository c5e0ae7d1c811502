//! Reading a file, in whichever format its contents show.

use crate::array::{self, Array, Buffer, Order, Reordered};
use crate::element::ElementType;
use crate::error::{DataError, Problem};
use crate::store::{Contents, Store};
use crate::{npy, text};
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

/// Reads a file as `f32`, with notices of anything converted or skipped.
/// An array of more than `max_bytes` is refused before it is allocated.
pub fn read(path: &Path, max_bytes: u64) -> Result<(Array, Vec<String>), DataError> {
    let mut values = Vec::new();
    let found = load(path, Some(ElementType::F32), &mut Store::new(&mut values, max_bytes))?;
    Ok((Array { values, shape: found.shape, order: found.order }, found.notices))
}

/// Reads a file as `element`, in C order. With no type given, a `.npy` file keeps its own and text
/// is `f32`. A value that an integer type cannot hold exactly is refused.
pub fn read_buffer(
    path: &Path,
    element: Option<ElementType>,
    max_bytes: u64,
) -> Result<(Buffer, Vec<String>), DataError> {
    let mut bytes = Vec::new();
    let Contents { element, shape, order, mut notices } =
        load(path, element, &mut Store::new(&mut bytes, max_bytes))?;
    if order == Order::Fortran && array::order_matters(&shape) {
        let mut reordered = Vec::new();
        Store::new(&mut reordered, max_bytes - bytes.len() as u64)
            .reserve(bytes.len() as u128)
            .map_err(|problem| problem.at(path))?;
        reordered.resize(bytes.len(), 0);
        Reordered::new(&bytes, element.size(), &shape, order).copy_all(&mut reordered);
        bytes = reordered;
        notices.push(format!("{}: rearranged from Fortran order to C order", path.display()));
    }
    Ok((Buffer { element, bytes, shape }, notices))
}

fn load(
    path: &Path,
    element: Option<ElementType>,
    store: &mut Store,
) -> Result<Contents, DataError> {
    let mut file = File::open(path).map_err(|error| Problem::Io(error).at(path))?;
    let length = file.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
    let named_npy = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"));
    let mut contents =
        decode(&mut file, length, named_npy, element, store).map_err(|problem| problem.at(path))?;
    for notice in &mut contents.notices {
        *notice = format!("{}: {notice}", path.display());
    }
    Ok(contents)
}

/// `length` is unknown for a pipe.
pub(crate) fn decode(
    file: &mut dyn Read,
    length: Option<u64>,
    named_npy: bool,
    element: Option<ElementType>,
    store: &mut Store,
) -> Result<Contents, Problem> {
    let mut start = Vec::new();
    file.take(npy::MAGIC.len() as u64).read_to_end(&mut start)?;
    let mut input = BufReader::with_capacity(1 << 16, start.as_slice().chain(file));

    // The contents decide, not the name, so that a pipe or a renamed file is read too.
    if start == npy::MAGIC {
        npy::read(&mut input, length, element, store)
    } else if start.starts_with(b"PK\x03\x04") {
        Err("it is a zip archive, as .npz and .xlsx files are; save one array as .npy or CSV"
            .into())
    } else if start.starts_with(b"\x1f\x8b") {
        Err("it is compressed with gzip; unpack it first".into())
    } else if named_npy {
        Err("it does not start as a .npy file does; write it with `numpy.save`, or name it .csv if \
             it is text"
            .into())
    } else {
        text::read(&mut input, element.unwrap_or(ElementType::F32), store)
    }
}
