//! The allocations of global memory.

use super::{Region, RegionId, Space, Words, address};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// How many freed regions keep their address, so that a dangling pointer can still be named.
const QUARANTINE: usize = 1 << 16;
/// Buffers use up capacity in multiples of this.
const GRAIN: u64 = 256;

/// An address this close to a placed region is taken to have strayed from it.
const PLACED_REACH: u64 = 32 << 10;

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
    /// The live regions that lie where the host chose, and not in their slots, by address.
    placed: BTreeMap<u64, u32>,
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
        Self {
            slots: Vec::new(),
            freed: VecDeque::new(),
            placed: BTreeMap::new(),
            capacity,
            used: 0,
            charge,
            place,
        }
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

    /// Moves the new allocation at `from` to `base`, where it must overlap no other.
    pub fn place(&mut self, from: u64, base: u64) {
        let index = self.slot(from).expect("an allocation");
        let allocation = Arc::get_mut(&mut self.slots[index as usize]).expect("a new one");
        allocation.region.base = base;
        self.placed.insert(base, index);
    }

    /// The number of the placed region that `address` is in or near.
    #[inline]
    pub fn placed_near(&self, address: u64) -> Option<u32> {
        if self.placed.is_empty() { None } else { self.nearest_placed(address) }
    }

    fn nearest_placed(&self, address: u64) -> Option<u32> {
        let below = self.placed.range(..=address).next_back().map(|(base, &index)| {
            ((address - base + 1).saturating_sub(self.slots[index as usize].region.size), index)
        });
        let above = self.placed.range(address..).next().map(|(base, &i)| (base - address, i));
        let (distance, index) = below.into_iter().chain(above).min()?;
        (distance <= PLACED_REACH).then_some(index)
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
        self.placed.remove(&base);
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
        self.placed_near(address).or_else(|| self.slot(address))
    }

    #[inline]
    fn slot(&self, address: u64) -> Option<u32> {
        let owner = address::owner(address)?;
        let (RegionId::Buffer(index) | RegionId::Heap(index)) = owner else { return None };
        ((self.place)(index).0 == owner).then_some(index)
    }
}
