//! Device memory that frees itself.

use crate::backend::Address;
use crate::device::Device;
use crate::error::{Error, Result};
use bytemuck::Pod;
use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;

/// An array in a device's global memory, aligned to 256 bytes. Dropping it frees the memory.
///
/// Its elements are numbers, arrays of them, or `#[repr(C)]` structs that derive
/// [`bytemuck::Pod`]. [`Device::upload`] and [`Device::uninitialized`] make one.
pub struct Buffer<T> {
    pub(crate) allocation: Rc<Allocation>,
    len: usize,
    element: PhantomData<T>,
}

/// A buffer's memory, which a prepared call keeps alive too.
pub(crate) struct Allocation {
    pub device: Device,
    pub name: String,
    pub address: Address,
    pub bytes: u64,
}

impl Device {
    /// A buffer with a copy of `values`. Findings call it by `name`.
    ///
    /// ```
    /// # let device = warplab::Device::simulator();
    /// let weights = device.upload("weights", &[0.25f32, 0.75])?;
    /// assert_eq!(weights.to_vec()?, [0.25, 0.75]);
    /// # Ok::<(), warplab::Error>(())
    /// ```
    pub fn upload<T: Pod>(&self, name: &str, values: &[T]) -> Result<Buffer<T>> {
        let buffer = self.uninitialized(name, values.len())?;
        self.backend.write(buffer.allocation.address, bytemuck::cast_slice(values))?;
        Ok(buffer)
    }

    /// A buffer of `len` elements for a kernel to write. Findings call it by `name`.
    ///
    /// The simulator reports a kernel that reads an element before it is written.
    ///
    /// ```
    /// # let device = warplab::Device::simulator();
    /// let sums = device.uninitialized::<f32>("sums", 1000)?;
    /// assert_eq!(sums.len(), 1000);
    /// # Ok::<(), warplab::Error>(())
    /// ```
    pub fn uninitialized<T: Pod>(&self, name: &str, len: usize) -> Result<Buffer<T>> {
        let bytes = (len as u64).saturating_mul(size_of::<T>() as u64);
        let address = self.backend.allocate(name, bytes)?;
        let allocation = Allocation { device: self.clone(), name: name.into(), address, bytes };
        Ok(Buffer { allocation: Rc::new(allocation), len, element: PhantomData })
    }
}

impl<T: Pod> Buffer<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Copies the elements to the host. One that nothing has written has an arbitrary value.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let Allocation { device, name, address, bytes } = &*self.allocation;
        let mut values =
            bytemuck::try_zeroed_vec(self.len).map_err(|()| Error::host_refused(name, *bytes))?;
        device.backend.read(*address, bytemuck::cast_slice_mut(&mut values))?;
        Ok(values)
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Buffer")
            .field("name", &self.allocation.name)
            .field("len", &self.len)
            .finish()
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.device.backend.free(self.address);
    }
}
