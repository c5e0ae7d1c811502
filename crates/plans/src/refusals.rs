//! The sizes and blocks that no built-in kernel takes.

use warplab::{Error, ErrorKind, Module, Result};
use warplab_grid::{Dim3, Extent, KernelNeeds};

pub fn element_count(size: Extent) -> Result<u64> {
    size.count().ok_or_else(|| {
        Error::new(
            ErrorKind::BadInput,
            format!("{size} is more than 2^64 elements. Choose a smaller size"),
        )
    })
}

/// A 2D kernel ignores z, so a deeper block would do each element several times over.
pub fn flat_block(block: Dim3) -> Result<()> {
    if block.z > 1 {
        let flat = Dim3 { z: 1, ..block };
        return Err(illegal(format!(
            "a matrix takes a 2D block, and {block} has a z of {}. Use --block {flat}",
            block.z
        )));
    }
    Ok(())
}

pub fn check_block(kernels: &Module, block: Dim3, needs: KernelNeeds) -> Result<()> {
    let limits = kernels.device().info().limits;
    limits.check_block(block, 0, &needs).map_err(|error| illegal(error.to_string()))
}

pub fn illegal(message: String) -> Error {
    Error::new(ErrorKind::IllegalLaunch, message)
}
