//! Device memory that frees itself.

use super::{Address, Device};
use crate::failure::Failure;
use bytemuck::Pod;
use std::rc::Rc;
use warplab_grid::Shape;
use warplab_sim::NeverWritten;

pub struct Buffer {
    device: Rc<dyn Device>,
    address: Address,
    bytes: u64,
}

impl Buffer {
    /// Uninitialised memory. Findings call it by `name`.
    pub fn new(device: &Rc<dyn Device>, name: &str, bytes: u64) -> Result<Self, Failure> {
        Ok(Self { address: device.allocate(name, bytes)?, device: Rc::clone(device), bytes })
    }

    pub fn holding<T: Pod>(
        device: &Rc<dyn Device>,
        name: &str,
        values: &[T],
    ) -> Result<Self, Failure> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let buffer = Self::new(device, name, bytes.len() as u64)?;
        device.write(buffer.address, bytes)?;
        Ok(buffer)
    }

    /// Says how a picture is to draw it.
    pub fn shaped(self, shape: Shape) -> Self {
        if let Some(camera) = self.device.camera() {
            camera.describe(self.address, shape);
        }
        self
    }

    pub fn address(&self) -> Address {
        self.address
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// How many values of type `T` it holds.
    pub fn len<T>(&self) -> u64 {
        self.bytes / size_of::<T>() as u64
    }

    pub fn unwritten(&self) -> Option<NeverWritten> {
        self.device.unwritten(self.address, self.bytes)
    }

    /// Sets every byte.
    pub fn fill(&self, value: u8) -> Result<(), Failure> {
        self.device.fill(self.address, self.bytes, value)
    }

    /// Fills `values` with the elements from index `first` on.
    pub fn read<T: Pod>(&self, first: u64, values: &mut [T]) -> Result<(), Failure> {
        assert!(first + values.len() as u64 <= self.len::<T>(), "read past the end of a buffer");
        self.device
            .read(self.address + first * size_of::<T>() as u64, bytemuck::cast_slice_mut(values))
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.device.free(self.address);
    }
}
