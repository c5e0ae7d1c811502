//! The program's memory that the device can reach: page-locked, registered or managed.
//!
//! A kernel uses a mirror at the same address, which is filled before each launch. Only memory
//! whose address has gone to the device has one, so staging buffers cost nothing.

use super::Session;
use super::client::chunks;
use super::footprint::{Footprint, Reach, Touch};
use super::work::Issued;
use crate::Action;
use crate::protocol::{Answer, Handle, HostKind, Message, Refusal, code};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub struct HostRegion {
    pub bytes: u64,
    pub context: Handle,
    pub kind: HostKind,
    pub flags: u32,
    pub name: Arc<str>,
}

#[derive(Default)]
pub struct HostMemory {
    regions: BTreeMap<u64, HostRegion>,
    /// Those whose address the device has seen.
    reachable: BTreeSet<u64>,
}

impl HostMemory {
    /// The region that holds `address`, with its start.
    pub fn at(&self, address: u64) -> Option<(u64, &HostRegion)> {
        self.overlapping(address, 1)
    }

    pub fn owner(&self, start: u64, kind: HostKind) -> Option<Handle> {
        self.regions.get(&start).filter(|region| region.kind == kind).map(|region| region.context)
    }

    pub fn is_reachable(&self) -> bool {
        !self.reachable.is_empty()
    }

    /// These bytes go to `address` on the device, where a kernel may follow any pointer in them.
    pub fn note_pointers(&mut self, address: u64, bytes: &[u8]) {
        if self.reachable.len() == self.regions.len() {
            return;
        }
        let lowest = self.regions.keys().next().copied().unwrap_or(0);
        let aligned = bytes.get(address.wrapping_neg() as usize % 8..).unwrap_or_default();
        for &word in aligned.as_chunks().0 {
            let pointer = u64::from_le_bytes(word);
            if pointer >= lowest
                && pointer < 1 << 56
                && let Some((start, _)) = self.at(pointer)
            {
                self.reachable.insert(start);
            }
        }
    }

    fn overlapping(&self, address: u64, bytes: u64) -> Option<(u64, &HostRegion)> {
        let (&start, region) = self.regions.range(..address.saturating_add(bytes)).next_back()?;
        (address < start.saturating_add(region.bytes)).then_some((start, region))
    }

    fn writes_to<'a>(&self, footprint: &'a Footprint) -> impl Iterator<Item = &'a Touch> {
        let writes = footprint.touches.iter().filter(|touch| touch.action != Action::Read);
        writes.filter(|touch| self.reachable.contains(&touch.buffer))
    }
}

impl Session {
    pub(super) fn add_host_memory(
        &mut self,
        address: u64,
        bytes: u64,
        kind: HostKind,
        flags: u32,
    ) -> Answer<()> {
        let context = self.working_context()?;
        self.check_outside_capture()?;
        if self.host_memory.overlapping(address, bytes).is_some() {
            let why = "some of it is page-locked already";
            return Err(Refusal::new(code::HOST_MEMORY_ALREADY_REGISTERED, why));
        }
        let name = self.next_allocation_name().into();
        self.host_memory.regions.insert(address, HostRegion { bytes, context, kind, flags, name });
        self.shared.ledger().unreleased.allocations += 1;
        Ok(())
    }

    pub(super) fn remove_host_memory(&mut self, address: u64, kind: HostKind) -> Answer<()> {
        let code = match kind {
            HostKind::Registered {} => code::HOST_MEMORY_NOT_REGISTERED,
            _ => code::INVALID_VALUE,
        };
        let unknown = Refusal::new(code, "no page-locked memory of that kind starts there");
        self.free_in(self.host_memory.owner(address, kind).ok_or(unknown)?, address)
    }

    pub(super) fn check_managed(&self, address: u64, bytes: u64) -> Answer<()> {
        self.working_context()?;
        match self.host_memory.at(address) {
            Some((start, region))
                if region.kind == HostKind::Managed {}
                    && bytes <= start + region.bytes - address =>
            {
                Ok(())
            }
            _ => Err(Refusal::invalid("the range is not within managed memory")),
        }
    }

    pub(super) fn discard_host_memory(&mut self, address: u64) -> Answer<()> {
        match self.forget_host_region(address) {
            None | Some(HostRegion { kind: HostKind::Registered {}, .. }) => Ok(()),
            Some(HostRegion { bytes, .. }) => self.client.tell(&Message::Unmap { address, bytes }),
        }
    }

    /// The memory stays mapped, since wrappers often drop their buffers after their context.
    pub(super) fn discard_host_memory_of(&mut self, context: Handle) {
        let owned = self.host_memory.regions.iter().filter(|entry| entry.1.context == context);
        for address in owned.map(|entry| *entry.0).collect::<Vec<_>>() {
            self.forget_host_region(address);
        }
    }

    /// The bytes as the device sees them.
    pub(super) fn read_host(&mut self, address: u64, count: u64) -> Answer<Vec<u8>> {
        let mut bytes = self.client.load(address, count)?;
        self.kept.overlay(address, &mut bytes);
        Ok(bytes)
    }

    pub(super) fn write_host(
        &mut self,
        address: u64,
        bytes: Vec<u8>,
        issued: &Issued,
    ) -> Answer<()> {
        match issued.is_synchronous {
            true => self.kept.store(address, bytes, &mut self.client),
            false => self.kept.keep(issued.stamp, address, bytes, &mut self.client),
        }
    }

    /// Fills the mirror of all that a kernel with these parameters could reach.
    pub(super) fn mirror_host_memory(&mut self, parameters: &[u8]) -> Answer<()> {
        self.host_memory.note_pointers(0, parameters);
        let mut filled = BTreeSet::new();
        while filled.len() < self.host_memory.reachable.len() {
            for start in &self.host_memory.reachable - &filled {
                let HostRegion { bytes, ref name, .. } = self.host_memory.regions[&start];
                if self.simulator.region(start).is_none() {
                    self.simulator.allocate_at(name, start, bytes)?;
                }
                for (offset, length) in chunks(bytes) {
                    let bytes = self.read_host(start + offset, length)?;
                    self.host_memory.note_pointers(start + offset, &bytes);
                    self.simulator.write(start + offset, &bytes)?;
                }
                filled.insert(start);
            }
        }
        Ok(())
    }

    /// Takes from the mirrors just the bytes that a kernel wrote. The host may be using the rest.
    pub(super) fn collect_host_writes(
        &mut self,
        footprint: &Footprint,
        issued: &Issued,
    ) -> Answer<()> {
        let mut touches: Vec<_> = self.host_memory.writes_to(footprint).collect();
        // A flag must arrive after the data that it announces.
        touches.sort_by_key(|touch| touch.reach);
        for Touch { buffer, ranges, .. } in touches {
            for range in ranges {
                let mut bytes = vec![0; (range.end - range.start) as usize];
                self.simulator.read(buffer + range.start, &mut bytes)?;
                self.write_host(buffer + range.start, bytes, issued)?;
            }
        }
        Ok(())
    }

    /// Whether a kernel wrote host memory in a way that the host may watch for.
    pub(super) fn signals_host(&self, footprint: &Footprint) -> bool {
        self.host_memory.writes_to(footprint).any(|touch| touch.reach == Reach::Host)
    }

    fn forget_host_region(&mut self, start: u64) -> Option<HostRegion> {
        let region = self.host_memory.regions.remove(&start)?;
        if self.host_memory.reachable.remove(&start) {
            // It has no mirror if no launch has followed.
            drop(self.simulator.free(start));
        }
        self.kept.supersede(start..start + region.bytes);
        Some(region)
    }
}
