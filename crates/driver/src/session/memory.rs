//! Allocations on the device.

use super::Session;
use super::order::Clock;
use super::table::new_handle;
use super::work::{Site, Work};
use crate::protocol::{Address, Answer, Handle, HostKind, ON_DEVICE, ON_HOST, Refusal, code};
use std::sync::Arc;

pub struct Allocation {
    context: Handle,
    bytes: u64,
    /// 0 if it came from none.
    pool: Handle,
    /// A graph allocates it anew at each launch, so it stays while any graph does so.
    is_captured: bool,
    /// The program has freed it, though that work may still be held up.
    is_released: bool,
}

impl Session {
    pub(super) fn allocate(&mut self, bytes: u64) -> Answer<Address> {
        let context = self.working_context()?;
        self.check_outside_capture()?;
        self.add_allocation(context, bytes)
    }

    pub(super) fn allocate_in_order(
        &mut self,
        bytes: u64,
        pool: Handle,
        stream: Handle,
    ) -> Answer<Address> {
        let stream = self.stream(stream)?;
        if bytes == 0 {
            return Ok(0);
        }
        let (pool, is_captured) = (self.pools.with_room(pool, bytes)?, self.is_capturing(stream)?);
        let address = self.add_allocation(self.streams.owner(stream)?, bytes)?;
        self.pools.take(pool, bytes);
        self.allocations
            .entry(address)
            .and_modify(|new| (new.pool, new.is_captured) = (pool, is_captured));
        self.enqueue(stream, Work::Allocate(address)).and(Ok(address))
    }

    /// Like every release, it goes ahead in a context that has faulted, and still reports the fault.
    pub(super) fn free(&mut self, address: Address) -> Answer<()> {
        let is_pooled = self.allocations.get(&address).is_some_and(|own| own.pool != 0);
        match self.owner_to_free(address)? {
            Some(context) if is_pooled && self.check_context(context).is_ok() => {
                self.free_unordered(context, address)
            }
            Some(context) => self.free_in(context, address),
            None => Ok(()),
        }
    }

    /// CUDA waits for nothing before it frees memory from a pool.
    fn free_unordered(&mut self, context: Handle, address: Address) -> Answer<()> {
        self.check_outside_capture()?;
        self.drain(context)?;
        let stream = self.default_stream(context, None);
        let site = Site { lane: new_handle(), ..self.site(stream)? };
        self.release(address);
        let end = self.issue(site, Clock::default(), Work::Free(address));
        self.wait_for(&end)
    }

    /// The call is taken to wait as the default stream does. CUDA promises no more than that.
    pub(super) fn free_in(&mut self, context: Handle, address: Address) -> Answer<()> {
        self.check_outside_capture()?;
        self.drain(context)?;
        let stream = self.default_stream(context, None);
        self.release(address);
        self.issue_and_wait(stream, Work::Free(address)).and(self.check_context(context))
    }

    pub(super) fn free_in_order(&mut self, address: Address, stream: Handle) -> Answer<()> {
        let Some(context) = self.owner_to_free(address)? else { return Ok(()) };
        if self.check_context(context).is_err() {
            return self.free_in(context, address);
        }
        let stream = self.stream(stream)?;
        let is_captured = self.allocations.get(&address).is_some_and(|own| own.is_captured);
        if self.is_capturing(stream)? && !is_captured {
            return Err(Refusal::invalid("a graph can free only what a graph allocated"));
        }
        self.release(address);
        self.enqueue(stream, Work::Free(address))
    }

    /// Gives memory back, when its turn has come.
    pub(super) fn discard(&mut self, address: Address) -> Answer<()> {
        match self.allocations.get(&address) {
            Some(Allocation { is_captured: true, .. }) => Ok(()),
            Some(&Allocation { pool, bytes, .. }) => {
                self.allocations.remove(&address);
                self.pools.give_back(pool, bytes);
                Ok(self.simulator.free(address)?)
            }
            None => self.discard_host_memory(address),
        }
    }

    /// No graph will allocate it again.
    pub(super) fn discard_captured(&mut self, address: Address) -> Answer<()> {
        let Some(allocation) = self.allocations.get_mut(&address) else { return Ok(()) };
        allocation.is_captured = false;
        self.discard(address)
    }

    pub(super) fn discard_allocations_of(&mut self, context: Handle) {
        for (address, allocation) in self.allocations.extract_if(|_, own| own.context == context) {
            self.pools.give_back(allocation.pool, allocation.bytes);
            self.simulator.free(address).expect("a live allocation");
        }
    }

    /// The start and the size of what holds `address`, on the device or within its reach.
    pub(super) fn buffer_at(&self, address: u64) -> Option<(Address, u64)> {
        let on_host = self.host_memory.at(address).map(|(start, region)| (start, region.bytes));
        on_host.or_else(|| self.simulator.region(address).map(|region| (region.base, region.size)))
    }

    pub(super) fn buffer_name(&self, address: u64) -> Arc<str> {
        let on_host = self.host_memory.at(address).map(|(_, region)| &region.name);
        let name = on_host.or_else(|| self.simulator.region(address).map(|region| &region.name));
        name.map_or_else(|| "freed memory".into(), Arc::clone)
    }

    /// A module's variable is a buffer, but no allocation.
    pub(super) fn is_allocation(&self, start: Address) -> bool {
        self.allocations.contains_key(&start) || self.host_memory.at(start).is_some()
    }

    pub(super) fn address_range(&self, address: Address) -> Answer<[u64; 2]> {
        self.working_context()?;
        self.buffer_at(address).map(Into::into).ok_or_else(|| nowhere(code::NOT_FOUND))
    }

    pub(super) fn pointer(&self, address: u64) -> [u64; 7] {
        if let Some((start, region)) = self.host_memory.at(address) {
            let is_managed = region.kind == HostKind::Managed {};
            let kind = if is_managed { ON_DEVICE } else { ON_HOST };
            return [
                kind,
                region.context,
                start,
                region.bytes,
                is_managed.into(),
                region.flags.into(),
                0,
            ];
        }
        self.simulator.region(address).map_or([0; 7], |region| {
            let allocation = self.allocations.get(&region.base);
            let context = allocation.map(|own| own.context).or(self.top_context()).unwrap_or(0);
            [
                ON_DEVICE,
                context,
                region.base,
                region.size,
                0,
                0,
                allocation.map_or(0, |own| own.pool),
            ]
        })
    }

    pub(super) fn next_allocation_name(&mut self) -> String {
        self.allocations_made += 1;
        format!("allocation {}", self.allocations_made)
    }

    fn add_allocation(&mut self, context: Handle, bytes: u64) -> Answer<Address> {
        if bytes == 0 {
            return Err(Refusal::invalid("an allocation needs at least 1 byte"));
        }
        let name = self.next_allocation_name();
        let address = self.simulator.allocate(&name, bytes)?;
        let allocation =
            Allocation { context, bytes, pool: 0, is_captured: false, is_released: false };
        self.allocations.insert(address, allocation);
        self.shared.ledger().unreleased.allocations += 1;
        Ok(address)
    }

    /// `None` for null, which anyone may free.
    fn owner_to_free(&self, address: Address) -> Answer<Option<Handle>> {
        let live = self.allocations.get(&address).filter(|own| own.is_captured || !own.is_released);
        let managed = || self.host_memory.owner(address, HostKind::Managed {});
        match live.map(|own| own.context).or_else(managed) {
            None if address != 0 => {
                self.working_context()?;
                Err(Refusal::invalid("no allocation starts there: was it freed already?"))
            }
            owner => Ok(owner),
        }
    }

    fn release(&mut self, address: Address) {
        let allocation = self.allocations.get_mut(&address);
        if !allocation.is_some_and(|own| std::mem::replace(&mut own.is_released, true)) {
            self.released(|objects| &mut objects.allocations);
        }
    }
}

pub fn nowhere(code: u32) -> Refusal {
    Refusal::new(code, "the device address is in no live allocation")
}
