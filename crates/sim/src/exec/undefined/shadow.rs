//! Which bits of a warp's rows are undefined.

use crate::alu::lanes::{LANES, Mask, lanes_of};
use crate::code::Source;
use crate::observe::{Birth, Site, Unset};
use std::ops::Range;

/// The birth of an unwritten register is the first instruction that reads it.
const NOT_READ_YET: Birth = Birth { site: Site::MAX, thread: 0, cause: Unset::Register };

/// The undefined bits of one value.
#[derive(Clone, Copy)]
pub struct Taint {
    /// Never 0.
    pub bits: u64,
    pub birth: Birth,
    /// The bits lay where a struct's padding could, and have only been moved since.
    pub may_be_padding: bool,
}

impl Taint {
    pub fn of_unset_register(bits: u64) -> Self {
        Self { bits, birth: NOT_READ_YET, may_be_padding: true }
    }

    pub fn read_by(self, birth: impl FnOnce() -> Birth) -> Self {
        if self.birth.site == NOT_READ_YET.site { Self { birth: birth(), ..self } } else { self }
    }

    pub fn with_bits(self, bits: u64) -> Option<Self> {
        (bits != 0).then_some(Self { bits, ..self })
    }

    /// The taint of `size` bytes of the value, from its byte `offset`.
    pub fn part(self, offset: u32, size: u32) -> Option<Self> {
        self.with_bits(self.bits >> (8 * offset) & ones(size))
    }

    /// A value has one birth: that of bits which are no padding, if it has such.
    pub fn join(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        let Some((a, b)) = first.zip(second) else { return first.or(second) };
        (if a.may_be_padding { b } else { a }).with_bits(a.bits | b.bits)
    }
}

/// Ones in each byte whose bit is set in `bytes`.
pub fn bits_of_bytes(bytes: u8) -> u64 {
    lanes_of(bytes.into()).fold(0, |bits, byte| bits | 0xff << (8 * byte))
}

fn ones(bytes: u32) -> u64 {
    u64::MAX >> (64 - 8 * bytes)
}

#[derive(Default)]
struct Slot {
    /// The lanes whose entry in `taints` holds.
    lanes: Mask,
    taints: Option<Box<[Taint; LANES]>>,
    /// In a row of local memory, each lane's bytes that it has not written.
    unwritten: [u8; LANES],
}

#[derive(Default)]
pub struct Shadow {
    /// Rows past the end are defined.
    slots: Vec<Slot>,
    /// Some register has had a taint since the warp started.
    pub in_registers: bool,
}

impl Shadow {
    #[inline]
    pub fn is_unused(&self) -> bool {
        self.slots.is_empty()
    }

    /// A new warp starts.
    pub fn reset(&mut self) {
        self.forget(0..self.slots.len(), Mask::MAX);
        self.in_registers = false;
    }

    pub fn forget(&mut self, rows: Range<usize>, lanes: Mask) {
        for slot in self.slots.iter_mut().take(rows.end).skip(rows.start) {
            slot.lanes &= !lanes;
            slot.set_unwritten(lanes, 0);
        }
    }

    pub fn unwrite(&mut self, rows: Range<usize>, lanes: Mask) {
        rows.rev().for_each(|row| self.slot(row).set_unwritten(lanes, u8::MAX));
    }

    #[inline]
    pub fn lanes_of_source(&self, base: usize, source: Source) -> Mask {
        let Source::Reg(reg) = source else { return 0 };
        self.slots.get(base + reg as usize).map_or(0, |slot| slot.lanes)
    }

    #[inline]
    pub fn of_source(&self, base: usize, source: Source, lane: usize) -> Option<Taint> {
        let Source::Reg(reg) = source else { return None };
        self.slots.get(base + reg as usize)?.get(lane)
    }

    #[inline]
    pub fn clear(&mut self, row: usize, lanes: Mask) {
        if let Some(slot) = self.slots.get_mut(row) {
            slot.lanes &= !lanes;
        }
    }

    /// Sets a register's taint.
    #[inline]
    pub fn set(&mut self, row: usize, lane: usize, taint: Option<Taint>) {
        if taint.is_none() {
            return self.clear(row, 1 << lane);
        }
        self.in_registers = true;
        self.slot(row).set(lane, taint);
    }

    /// Whether a lane's aligned bytes, in the area that starts at `first_row`, are surely defined.
    #[inline]
    pub fn is_defined(&self, first_row: usize, lane: usize, offset: u32, size: u32) -> bool {
        self.slots.get(first_row + offset as usize / 8).is_none_or(|slot| {
            slot.lanes >> lane & 1 == 0 && slot.unwritten[lane] & byte_mask(offset, size) == 0
        })
    }

    /// The taint that was stored in those bytes.
    pub fn load(&self, first_row: usize, lane: usize, offset: u32, size: u32) -> Option<Taint> {
        self.slots.get(first_row + offset as usize / 8)?.get(lane)?.part(offset % 8, size)
    }

    /// A bit for each of those bytes in which nothing was stored.
    pub fn unwritten(&self, first_row: usize, lane: usize, offset: u32, size: u32) -> u8 {
        let slot = self.slots.get(first_row + offset as usize / 8);
        slot.map_or(0, |slot| (slot.unwritten[lane] & byte_mask(offset, size)) >> (offset % 8))
    }

    #[inline]
    pub fn store(
        &mut self,
        area: usize,
        lane: usize,
        offset: u32,
        size: u32,
        taint: Option<Taint>,
    ) {
        let (row, shift) = (area + offset as usize / 8, offset % 8 * 8);
        if taint.is_none() && row >= self.slots.len() {
            return;
        }
        let slot = self.slot(row);
        slot.unwritten[lane] &= !byte_mask(offset, size);
        if taint.is_some() || slot.lanes >> lane & 1 == 1 {
            let kept =
                slot.get(lane).and_then(|old| old.with_bits(old.bits & !(ones(size) << shift)));
            let new = taint.and_then(|new| new.with_bits((new.bits & ones(size)) << shift));
            slot.set(lane, Taint::join(new, kept));
        }
    }

    #[inline]
    fn slot(&mut self, row: usize) -> &mut Slot {
        if row >= self.slots.len() {
            self.slots.resize_with(row + 1, Slot::default);
        }
        &mut self.slots[row]
    }
}

impl Slot {
    #[inline]
    fn get(&self, lane: usize) -> Option<Taint> {
        self.taints.as_ref().filter(|_| self.lanes >> lane & 1 == 1).map(|taints| taints[lane])
    }

    fn set(&mut self, lane: usize, taint: Option<Taint>) {
        self.lanes &= !(1 << lane);
        if let Some(taint) = taint {
            self.lanes |= 1 << lane;
            self.taints.get_or_insert_with(|| Box::new([taint; LANES]))[lane] = taint;
        }
    }

    fn set_unwritten(&mut self, lanes: Mask, bytes: u8) {
        match lanes {
            Mask::MAX => self.unwritten = [bytes; LANES],
            _ => lanes_of(lanes).for_each(|lane| self.unwritten[lane] = bytes),
        }
    }
}

#[inline]
fn byte_mask(offset: u32, size: u32) -> u8 {
    (((1u32 << size) - 1) << (offset % 8)) as u8
}
