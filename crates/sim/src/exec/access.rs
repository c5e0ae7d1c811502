//! Finds the region that each lane of an access points into, and drops the lanes that stray.

use super::schedule::Runner;
use super::stack::{ALL_LANES, each_lane, first_lane, groups, select};
use super::transfer::Part;
use super::{Context, lock};
use crate::alu::lanes::{LANES, Mask, Row};
use crate::code::{Action, MemoryOp, Window};
use crate::memory::{Allocation, Region, RegionId, Space, Words, address};
use crate::observe::{AccessKind, Stray, StrayKind};
use crate::work;
use std::array::from_fn;

/// A region and its bytes, which a freed one lacks.
type Target<'t> = (&'t Region, Option<&'t Words>);

impl Context<'_> {
    /// Calls `visit` with the allocation that a global address is in or near.
    #[inline]
    pub fn with_allocation<T>(
        &self,
        address: u64,
        visit: impl FnOnce(Option<&Allocation>) -> T,
    ) -> T {
        let heap_block;
        visit(match address::owner(address) {
            Some(RegionId::Buffer(index)) => {
                self.buffers.all().get(index as usize).map(|buffer| &**buffer)
            }
            Some(RegionId::Params) => Some(&self.params),
            Some(_) => {
                heap_block = lock(self.heap).near(address).cloned();
                heap_block.as_deref()
            }
            None => None,
        })
    }

    /// The array that a shared address is in or near.
    #[inline]
    pub fn shared_array(&self, address: u64) -> Option<&Region> {
        self.info.shared.get(self.program.shared.map.array(address)?)
    }
}

impl MemoryOp {
    pub fn kind(&self) -> AccessKind {
        match self.action {
            Action::Load(_) => AccessKind::Load,
            Action::Store(_) => AccessKind::Store,
            Action::Atomic(_) => AccessKind::Atomic,
        }
    }
}

/// The window that a generic address is in, and the address at which that window starts.
pub fn window_of(generic: u64) -> (Window, u64) {
    let windows =
        [(Window::Shared, address::SHARED_WINDOW), (Window::Local, address::LOCAL_WINDOW)];
    let found = windows.into_iter().find(|&(_, start)| address::same_slot(generic, start));
    found.unwrap_or((Window::Global, 0))
}

impl Runner<'_, '_> {
    #[inline(never)]
    pub fn access(&mut self, op: &MemoryOp, lanes: Mask) {
        self.block.work += work::WARP_WIDE + u64::from(lanes.count_ones()) / 2;
        let base = self.operand(op.base);
        let addresses: Row = from_fn(|lane| base[lane].wrapping_add(op.offset) & op.address_mask);
        if op.window != Window::Generic {
            return self.access_in(op.window, op, lanes, &addresses);
        }
        let first = addresses[first_lane(lanes)];
        let mut access_through = |(window, start): (Window, u64), lanes| match start {
            0 => self.access_in(window, op, lanes, &addresses),
            _ => self.access_in(
                window,
                op,
                lanes,
                &addresses.map(|generic| generic.wrapping_sub(start)),
            ),
        };
        if address::same_slot(0, any_bits(lanes, |lane| addresses[lane] ^ first)) {
            return access_through(window_of(first), lanes);
        }
        groups(lanes, |lane| window_of(addresses[lane]))
            .for_each(|(window, lanes)| access_through(window, lanes));
    }

    fn access_in(&mut self, window: Window, op: &MemoryOp, lanes: Mask, addresses: &Row) {
        if window == Window::Local {
            return self.access_local(op, lanes, addresses);
        }
        let (cx, shared) = (self.cx, self.shared);
        let mut pending = Pending { op, addresses, lanes, request: lanes };
        while pending.lanes != 0 {
            let first = addresses[first_lane(pending.lanes)];
            if window == Window::Shared {
                let map = cx.program.shared.map;
                let target = cx.shared_array(first).map(|array| (array, Some(shared)));
                let near = |other| map.array(other) == map.array(first);
                self.access_region(&mut pending, Space::Shared, target, &near);
            } else {
                cx.with_allocation(first, |allocation| {
                    let target = allocation.map(|found| (&found.region, found.words.as_ref()));
                    let near = |other| address::same_slot(other, first);
                    self.access_region(&mut pending, Space::Global, target, &near);
                });
            }
        }
    }

    /// Settles the pending lanes that are `near` the target.
    #[inline]
    fn access_region(
        &mut self,
        pending: &mut Pending,
        space: Space,
        target: Option<Target>,
        near: &dyn Fn(u64) -> bool,
    ) {
        let Pending { op, addresses, lanes, .. } = *pending;
        if let Some((region, Some(words))) = target
            && (op.kind() == AccessKind::Load || is_writable(region))
            && let Some(consecutive) = fit(region, op.width.into(), lanes, addresses)
        {
            let request = pending.request;
            self.transfer(op, &Part { region, words, addresses, lanes, consecutive, request });
            pending.lanes = 0;
        } else {
            self.access_lane_by_lane(pending, space, target, near);
        }
    }

    #[cold]
    fn access_lane_by_lane(
        &mut self,
        pending: &mut Pending,
        space: Space,
        target: Option<Target>,
        near: &dyn Fn(u64) -> bool,
    ) {
        let Pending { op, addresses, lanes, .. } = *pending;
        let lanes = select(lanes, |lane| near(addresses[lane]));
        pending.lanes &= !lanes;
        self.block.work += work::PER_LANE * u64::from((lanes | pending.lanes).count_ones());
        let region = target.map(|target| target.0);
        for (fault, lanes) in groups(lanes, |lane| fault(op, target, addresses[lane])) {
            if let Some(why) = fault {
                self.stray(op, lanes, addresses, why, region.ok_or(space));
            } else if let Some((region, Some(words))) = target {
                let request = std::mem::take(&mut pending.request);
                self.transfer(
                    op,
                    &Part { region, words, addresses, lanes, consecutive: false, request },
                );
            }
        }
    }

    /// Reports the lanes, and gives them zeros. `place` is their region, or failing that their space.
    pub fn stray(
        &mut self,
        op: &MemoryOp,
        lanes: Mask,
        addresses: &Row,
        why: StrayKind,
        place: Result<&Region, Space>,
    ) {
        let (region, space) = (place.ok(), place.map_or_else(|space| space, |region| region.space));
        let at = self.path.at(op.site, lanes);
        let stray = Stray { at, kind: op.kind(), why, space, region, addresses, width: op.width };
        self.block.observers.tell(|observer| observer.stray(&stray));
        let mut clear = |reg| self.set(reg, lanes, &[0; _]);
        match &op.action {
            Action::Load(dst) => dst.iter().for_each(|&(reg, _)| clear(reg)),
            Action::Atomic(atomic) => atomic.dst.into_iter().for_each(clear),
            Action::Store(_) => {}
        }
    }
}

/// The lanes of an access that are not settled yet.
#[derive(Clone, Copy)]
struct Pending<'p> {
    op: &'p MemoryOp,
    addresses: &'p Row,
    lanes: Mask,
    /// All the lanes, until an event has carried them.
    request: Mask,
}

fn is_writable(region: &Region) -> bool {
    !matches!(region.space, Space::Const | Space::Param)
}

fn fault(op: &MemoryOp, target: Option<Target>, address: u64) -> Option<StrayKind> {
    match target {
        None => Some(StrayKind::OutOfBounds),
        Some((_, None)) => Some(StrayKind::Freed),
        Some((region, _)) if !region.holds(address, op.width.into()) => {
            Some(StrayKind::OutOfBounds)
        }
        _ if !address.is_multiple_of(op.width.into()) => Some(StrayKind::Misaligned),
        Some((region, _)) if op.kind() != AccessKind::Load && !is_writable(region) => {
            Some(StrayKind::ReadOnly)
        }
        _ => None,
    }
}

/// For each width from 1 to 32 bytes, how far each lane of a consecutive access is from lane 0.
static RAMPS: [Row; 6] = {
    let (mut ramps, mut at) = ([[0; LANES]; 6], 0);
    while at < ramps.len() * LANES {
        ramps[at / LANES][at % LANES] = (at as u64 % LANES as u64) << (at / LANES);
        at += 1;
    }
    ramps
};

/// If every lane is aligned and inside the region: whether together they touch one range.
#[inline]
fn fit(region: &Region, width: u64, lanes: Mask, addresses: &Row) -> Option<bool> {
    let (first, last) = (first_lane(lanes), lanes.ilog2() as usize);
    let (start, ramp) = (addresses[first], &RAMPS[width.trailing_zeros() as usize]);
    let origin = start.wrapping_sub(ramp[first]);
    let deviation = |lane: usize| addresses[lane].wrapping_sub(ramp[lane]) ^ origin;
    let gapless = lanes >> first == ALL_LANES >> (LANES - 1 - last + first);
    if gapless && deviation(last) == 0 && any_bits(lanes, deviation) == 0 {
        let bytes = ramp[last] - ramp[first] + width;
        return (start & (width - 1) == 0 && region.holds(start, bytes)).then_some(true);
    }
    // An address outside the region makes one of its two distances negative. The first also has the
    // address's alignment, if the region is aligned itself.
    let (lowest, highest) = (region.base, region.base + region.size.checked_sub(width)?);
    let (mut above, mut below) = (lowest, 0);
    each_lane(lanes, |lane| {
        above |= addresses[lane].wrapping_sub(lowest);
        below |= highest.wrapping_sub(addresses[lane]);
    });
    ((above | below) >> 63 == 0 && above & (width - 1) == 0).then_some(false)
}

#[inline(always)]
fn any_bits(lanes: Mask, bits: impl Fn(usize) -> u64) -> u64 {
    let mut any = 0;
    each_lane(lanes, |lane| any |= bits(lane));
    any
}
