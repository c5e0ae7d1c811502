//! Where things lie in the address space.
//!
//! The 64 bits are cut into slots of 1 TiB that hold one allocation each, so an index that wraps in
//! `u32`, times any element size up to 128 bytes, still lands in its own buffer's slot. Shared and
//! local addresses fit 32 bits, as compilers assume, and have a window among the generic ones.

use super::RegionId;

const SLOT_BITS: u32 = 40;
/// The gap before an allocation's first byte, which keeps a negative index in its slot.
const LEAD: u64 = 1 << 38;
/// The largest allocation.
pub const MOST_BYTES: u64 = 1 << 38;
/// How many buffers, or heap blocks, have a slot.
pub const MOST_REGIONS: usize = 1 << 21;

const FIRST_BUFFER: u64 = 16;
const FIRST_HEAP: u64 = FIRST_BUFFER + MOST_REGIONS as u64;
const END: u64 = FIRST_HEAP + MOST_REGIONS as u64;

pub const SHARED_WINDOW: u64 = slot_base(2);
pub const LOCAL_WINDOW: u64 = slot_base(4);
pub const PARAMS: u64 = slot_base(6);
const FUNCTIONS: u64 = slot_base(8);
const FUNCTION_BYTES: u64 = 16;

const fn slot_base(slot: u64) -> u64 {
    (slot << SLOT_BITS) + LEAD
}

pub const fn same_slot(a: u64, b: u64) -> bool {
    (a ^ b) >> SLOT_BITS == 0
}

pub const fn of_buffer(index: u32) -> u64 {
    slot_base(FIRST_BUFFER + index as u64)
}

pub const fn of_heap_block(index: u32) -> u64 {
    slot_base(FIRST_HEAP + index as u64)
}

/// Whose slot a global address is in, whether or not that region exists.
pub fn owner(address: u64) -> Option<RegionId> {
    match address >> SLOT_BITS {
        slot @ FIRST_BUFFER..FIRST_HEAP => Some(RegionId::Buffer((slot - FIRST_BUFFER) as u32)),
        slot @ FIRST_HEAP..END => Some(RegionId::Heap((slot - FIRST_HEAP) as u32)),
        _ => same_slot(address, PARAMS).then_some(RegionId::Params),
    }
}

pub fn of_function(index: u32) -> u64 {
    FUNCTIONS + u64::from(index) * FUNCTION_BYTES
}

pub fn function_at(address: u64) -> Option<usize> {
    let offset = address.checked_sub(FUNCTIONS).filter(|at| at % FUNCTION_BYTES == 0)?;
    usize::try_from(offset / FUNCTION_BYTES).ok()
}

/// Shares the 32 bits of shared addresses evenly among a kernel's arrays, leaving out null.
#[derive(Clone, Copy, Debug)]
pub struct SharedMap {
    slot_bits: u32,
}

impl SharedMap {
    /// With more, a slot would be smaller than a block's shared memory.
    pub const MOST_ARRAYS: usize = 4000;

    pub fn new(arrays: usize) -> Self {
        Self { slot_bits: 32 - (arrays + 2).next_power_of_two().ilog2() }
    }

    /// The address of the array that starts `start` bytes into the block's shared memory.
    pub fn base(self, array: usize, start: u64) -> u64 {
        ((array as u64 + 1) << self.slot_bits) + (1 << (self.slot_bits - 1)) + start
    }

    /// Only the low 32 bits decide, so a 64-bit offset that wrapped in `u32` keeps its array.
    pub fn array(self, address: u64) -> Option<usize> {
        ((address as u32 >> self.slot_bits) as usize).checked_sub(1)
    }
}

/// The two parts of a call's frame that have local addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    Params,
    Locals,
}

const AREA_BITS: u32 = 20;
/// The most bytes in an area, which is also a GPU's limit on local memory per thread.
pub const MOST_AREA_BYTES: u64 = 512 << 10;
/// The deepest nesting of calls whose frames have addresses.
pub const MOST_DEPTH: usize = 2000;

/// The local address of an area, in the frame `depth` calls below the kernel.
pub fn of_area(depth: usize, area: Area) -> u64 {
    ((2 * depth as u64 + area as u64 + 1) << AREA_BITS) + (1 << (AREA_BITS - 2))
}

/// The inverse of [`of_area`], from the low 32 bits.
pub fn area_at(address: u64) -> Option<(usize, Area)> {
    let slot = ((address as u32 >> AREA_BITS) as usize).checked_sub(1)?;
    Some((slot / 2, if slot % 2 == 0 { Area::Params } else { Area::Locals }))
}
