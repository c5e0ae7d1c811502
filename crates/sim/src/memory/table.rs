//! The allocations of global memory.

use super::{Region, RegionId, Space, Words, address};
use std::collections::VecDeque;
use std::sync::Arc;

/// How many freed regions keep their address, so that a dangling pointer can still be named.
const QUARANTINE: usize = 1 << 16;
/// Buffers use up capacity in multiples of this.
const GRAIN: u64 = 256;

#[derive(Debug)]
pub struct Allocation {
    pub region: Region,
    /// `None` once freed.
    pub words: Option<Words>,
}

/// The host's buffers, or the blocks of the device heap.
#[derive(Debug)]
pub struct Table {
    slots: Vec<Arc<Allocation>>,
    freed: VecDeque<u32>,
    capacity: u64,
    used: u64,
    /// The capacity that an allocation of a size takes.
    charge: fn(u64) -> u64,
    place: fn(u32) -> (RegionId, u64),
}

impl Table {
    pub fn for_buffers(capacity: u64) -> Self {
        let charge = |size: u64| size.max(1).next_multiple_of(GRAIN);
        Self::new(capacity, charge, |index| (RegionId::Buffer(index), address::of_buffer(index)))
    }

    pub fn for_heap(capacity: u64) -> Self {
        Self::new(capacity, super::heap::charge, |index| {
            (RegionId::Heap(index), address::of_heap_block(index))
        })
    }

    fn new(capacity: u64, charge: fn(u64) -> u64, place: fn(u32) -> (RegionId, u64)) -> Self {
        Self { slots: Vec::new(), freed: VecDeque::new(), capacity, used: 0, charge, place }
    }

    pub fn available(&self) -> u64 {
        self.capacity.saturating_sub(self.used)
    }

    pub fn set_capacity(&mut self, capacity: u64) {
        self.capacity = capacity;
    }

    pub fn in_use(&self) -> u64 {
        self.used
    }

    /// `None` if there is no room.
    pub fn allocate(&mut self, name: Arc<str>, space: Space, size: u64) -> Option<Region> {
        if size > address::MOST_BYTES || (self.charge)(size) > self.available() {
            return None;
        }
        let words = Some(Words::zeroed(size)?);
        let full = self.slots.len() == address::MOST_REGIONS;
        let index = match full || self.freed.len() > QUARANTINE {
            true => self.freed.pop_front()?,
            false => self.slots.len() as u32,
        };
        let (id, base) = (self.place)(index);
        let region = Region { id, space, name, base, size, start: 0 };
        let allocation = Arc::new(Allocation { region: region.clone(), words });
        match self.slots.get_mut(index as usize) {
            Some(slot) => *slot = allocation,
            None => self.slots.push(allocation),
        }
        self.used += (self.charge)(size);
        Some(region)
    }

    /// Frees the live allocation that starts at `base`, if there is one.
    pub fn free(&mut self, base: u64) -> Option<Region> {
        let index = self.index(base)?;
        let slot = self.slots.get_mut(index as usize)?;
        if slot.region.base != base || slot.words.is_none() {
            return None;
        }
        let region = slot.region.clone();
        *slot = Arc::new(Allocation { region: region.clone(), words: None });
        self.freed.push_back(index);
        self.used -= (self.charge)(region.size);
        Some(region)
    }

    /// The allocation, live or freed, that `address` is in or near.
    #[inline]
    pub fn near(&self, address: u64) -> Option<&Arc<Allocation>> {
        self.slots.get(self.index(address)? as usize)
    }

    /// Every allocation by its number, live or freed.
    pub fn all(&self) -> &[Arc<Allocation>] {
        &self.slots
    }

    #[inline]
    fn index(&self, address: u64) -> Option<u32> {
        let owner = address::owner(address)?;
        let (RegionId::Buffer(index) | RegionId::Heap(index)) = owner else { return None };
        ((self.place)(index).0 == owner).then_some(index)
    }
}
