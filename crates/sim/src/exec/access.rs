//! Finds the region that each lane of an access points into, and drops the lanes that stray.

use super::schedule::Runner;
use super::stack::{ALL_LANES, each_lane, first_lane, groups, select};
use super::transfer::Part;
use super::{Context, lock};
use crate::alu::lanes::{LANES, Mask, Row, lanes_of};
use crate::code::{Action, MemoryOp, Window};
use crate::memory::{Allocation, Region, RegionId, Space, Span, Words, address};
use crate::observe::{AccessKind, Stray, StrayKind};
use crate::work;
use multiversion::multiversion;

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
        visit(
            match self
                .buffers
                .placed_near(address)
                .map(RegionId::Buffer)
                .or(address::owner(address))
            {
                Some(RegionId::Buffer(_)) => self.buffers.near(address).map(|buffer| &**buffer),
                Some(RegionId::Params) => Some(&self.params),
                Some(_) => {
                    heap_block = lock(self.heap).near(address).cloned();
                    heap_block.as_deref()
                }
                None => None,
            },
        )
    }

    #[inline]
    fn buffer_near(&self, address: u64) -> Option<&Allocation> {
        let RegionId::Buffer(index) = address::owner(address)? else { return None };
        self.buffers.all().get(index as usize).map(|buffer| &**buffer)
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

#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+lzcnt+popcnt"))]
pub fn access(runner: &mut Runner<'_, '_>, op: &MemoryOp, lanes: Mask) {
    runner.block.work += work::WARP_WIDE + u64::from(lanes.count_ones()) / 2;
    let mut addresses = *runner.operand(op.base);
    for address in &mut addresses {
        *address = address.wrapping_add(op.offset) & op.address_mask;
    }
    match op.window {
        Window::Generic => runner.access_generic(op, lanes, &addresses),
        window => access_in(runner, window, op, lanes, &addresses),
    }
}

#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+lzcnt+popcnt"))]
fn access_in(
    runner: &mut Runner<'_, '_>,
    window: Window,
    op: &MemoryOp,
    lanes: Mask,
    addresses: &Row,
) {
    // Nearly always, all the lanes are sound and in one array or buffer.
    let (cx, first) = (runner.cx, addresses[first_lane(lanes)]);
    let target = match window {
        Window::Local => return runner.access_local(op, lanes, addresses),
        Window::Shared => cx.shared_array(first).map(|array| (array, Some(runner.shared))),
        _ => cx.buffer_near(first).map(|buffer| (&buffer.region, buffer.words.as_ref())),
    };
    match sound_part(op, target, lanes, addresses) {
        Some(part) => runner.transfer(op, &part),
        None => runner.access_by_region(window, op, lanes, addresses),
    }
}

impl Runner<'_, '_> {
    #[inline(always)]
    fn access_generic(&mut self, op: &MemoryOp, lanes: Mask, addresses: &Row) {
        let first = addresses[first_lane(lanes)];
        let mut access_through = |(window, start): (Window, u64), lanes| match start {
            0 => access_in(self, window, op, lanes, addresses),
            _ => access_in(
                self,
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

    #[inline(never)]
    fn access_by_region(&mut self, window: Window, op: &MemoryOp, lanes: Mask, addresses: &Row) {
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
                    let placed = |address| cx.buffers.placed_near(address);
                    let near =
                        |other| address::same_slot(other, first) && placed(other) == placed(first);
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
        if let Some(part) = sound_part(op, target, lanes, addresses) {
            self.transfer_rare(op, &Part { request: pending.request, ..part });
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
                let span = span_in(region, op, Extremes::of(lanes, addresses));
                let part =
                    Part { region, words, addresses, span, lanes, consecutive: false, request };
                self.transfer_rare(op, &part);
            }
        }
    }

    /// Keeps [`Self::transfer`] from being inlined more than once.
    #[inline(never)]
    fn transfer_rare(&mut self, op: &MemoryOp, part: &Part) {
        self.transfer(op, part);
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

/// The lowest and highest of some addresses, and the bits that any of them has.
struct Extremes {
    lowest: u64,
    highest: u64,
    bits: u64,
}

impl Extremes {
    #[inline(always)]
    fn of(lanes: Mask, addresses: &Row) -> Self {
        let bits = any_bits(lanes, |lane| addresses[lane]);
        // Lanes are nearly always within 2 GiB of each other, and 32 bits compare in vectors.
        let origin = addresses[first_lane(lanes)].wrapping_sub(1 << 31);
        if lanes == ALL_LANES
            && any_bits(lanes, |lane| addresses[lane].wrapping_sub(origin)) >> 32 == 0
        {
            let (mut low, mut high) = (u32::MAX, 0);
            for address in addresses {
                let distance = (*address as u32).wrapping_sub(origin as u32);
                (low, high) = (low.min(distance), high.max(distance));
            }
            let address = |distance: u32| origin.wrapping_add(distance.into());
            return Self { lowest: address(low), highest: address(high), bits };
        }
        let (mut lowest, mut highest) = (u64::MAX, 0);
        for lane in lanes_of(lanes) {
            (lowest, highest) = (lowest.min(addresses[lane]), highest.max(addresses[lane]));
        }
        Self { lowest, highest, bits }
    }
}

#[inline(always)]
fn span_in(region: &Region, op: &MemoryOp, Extremes { lowest, highest, .. }: Extremes) -> Span {
    let position = |address: u64| address - region.base + region.start;
    Span { start: position(lowest), end: position(highest) + u64::from(op.width) }
}

/// All the lanes as one part, if each is aligned and inside the target, and may do what it does.
#[inline(always)]
fn sound_part<'p>(
    op: &MemoryOp,
    target: Option<Target<'p>>,
    lanes: Mask,
    addresses: &'p Row,
) -> Option<Part<'p>> {
    let (region, words, width) = (target?.0, target?.1?, u64::from(op.width));
    let (first, last) = (first_lane(lanes), lanes.ilog2() as usize);
    let (start, ramp) = (addresses[first], &RAMPS[width.trailing_zeros() as usize]);
    let origin = start.wrapping_sub(ramp[first]);
    let deviation = |lane: usize| addresses[lane].wrapping_sub(ramp[lane]) ^ origin;
    let gapless = lanes >> first == ALL_LANES >> (LANES - 1 - last + first);
    let consecutive = gapless && deviation(last) == 0 && any_bits(lanes, deviation) == 0;
    let extremes = match consecutive {
        true => Extremes { lowest: start, highest: addresses[last], bits: start },
        false => Extremes::of(lanes, addresses),
    };
    let sound = extremes.bits & (width - 1) == 0
        && region.holds(extremes.lowest, width)
        && region.holds(extremes.highest, width)
        && (op.kind() == AccessKind::Load || is_writable(region));
    let span = sound.then(|| span_in(region, op, extremes))?;
    Some(Part { region, words, addresses, span, lanes, consecutive, request: lanes })
}

#[inline(always)]
fn any_bits(lanes: Mask, bits: impl Fn(usize) -> u64) -> u64 {
    let mut any = 0;
    each_lane(lanes, |lane| any |= bits(lane));
    any
}
