//! Where a reader puts its elements, within a memory budget.

use super::error::Problem;
use super::{ElementType, Order};

/// What a reader learnt about the elements that it stored.
pub(super) struct Contents {
    pub element: ElementType,
    pub shape: Vec<u64>,
    pub order: Order,
    pub notices: Vec<String>,
}

/// A vector that grows by raw elements.
pub(super) trait Elements {
    fn try_reserve_bytes(&mut self, bytes: usize) -> bool;
    fn extend_from_bytes(&mut self, bytes: &[u8]);
}

impl<T: bytemuck::Pod> Elements for Vec<T> {
    fn try_reserve_bytes(&mut self, bytes: usize) -> bool {
        self.try_reserve(bytes / size_of::<T>()).is_ok()
    }

    fn extend_from_bytes(&mut self, bytes: &[u8]) {
        match bytemuck::try_cast_slice(bytes) {
            Ok(aligned) => self.extend_from_slice(aligned),
            Err(_) => {
                self.extend(
                    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned::<T>),
                );
            }
        }
    }
}

pub(super) struct Store<'a> {
    elements: &'a mut dyn Elements,
    used: u64,
    max_bytes: u64,
}

impl<'a> Store<'a> {
    pub fn new(elements: &'a mut dyn Elements, max_bytes: u64) -> Self {
        Self { elements, used: 0, max_bytes }
    }

    pub fn max_bytes(&self) -> u64 {
        self.max_bytes
    }

    /// Makes room for `bytes` more, or says why there is none.
    pub fn reserve(&mut self, bytes: u128) -> Result<(), Problem> {
        let needed = bytes.saturating_add(self.used.into());
        if needed > self.max_bytes.into() {
            return Err(Problem::TooLarge { needed, available: self.max_bytes });
        }
        if !usize::try_from(bytes).is_ok_and(|bytes| self.elements.try_reserve_bytes(bytes)) {
            return Err(Problem::Refused { needed });
        }
        Ok(())
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        self.reserve(bytes.len() as u128)?;
        self.elements.extend_from_bytes(bytes);
        self.used += bytes.len() as u64;
        Ok(())
    }
}
