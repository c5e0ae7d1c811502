//! Local memory: each thread's own bytes, in the frames of its open calls.

use super::path::Path;
use super::schedule::Runner;
use super::stack::{first_lane, groups};
use crate::alu::lanes::{Mask, Row, lanes_of};
use crate::code::{Action, MemoryOp};
use crate::memory::address::{self, Area};
use crate::memory::{Region, RegionId, Space};
use crate::observe::StrayKind;
use crate::work;
use warplab_ptx as ptx;

/// An area of one frame.
#[derive(Clone, Copy, PartialEq)]
pub struct LocalArea {
    pub first_row: usize,
    base: u64,
    size: u64,
}

impl LocalArea {
    /// Where the bytes are in the area, if they are all in it.
    pub fn offset(self, address: u64, bytes: u32) -> Option<u32> {
        let offset = u32::try_from(address.wrapping_sub(self.base)).ok()?;
        (u64::from(offset) + u64::from(bytes) <= self.size).then_some(offset)
    }

    pub fn region(self) -> Region {
        let (Self { base, size, .. }, name) = (self, "local memory".into());
        Region { id: RegionId::Frame, space: Space::Local, name, base, size, start: 0 }
    }
}

/// The area that a local address is in or near. One that is near none of the open frames is
/// taken to have run off the running call's locals.
pub fn area(path: &Path, address: u64) -> LocalArea {
    let running = path.calls.len();
    let open = address::area_at(address).filter(|&(depth, _)| depth <= running);
    let (depth, area) = open.unwrap_or((running, Area::Locals));
    let frame = path.calls.get(depth).map_or(path.frame, |call| call.1);
    let (row, size) = match area {
        Area::Params => (frame.layout.first_param_row(), frame.layout.param_bytes),
        Area::Locals => (frame.layout.first_local_row(), frame.layout.local_bytes),
    };
    LocalArea {
        first_row: frame.base + row,
        base: address::of_area(depth, area),
        size: size.into(),
    }
}

impl Runner<'_, '_> {
    pub fn local_area(&self, address: u64) -> LocalArea {
        area(&self.path, address)
    }

    pub fn access_local(&mut self, op: &MemoryOp, lanes: Mask, addresses: &Row) {
        self.block.work += work::PER_LANE * u64::from(lanes.count_ones());
        let (mut strays, mut area) = (0, self.local_area(addresses[first_lane(lanes)]));
        for lane in lanes_of(lanes) {
            if area.offset(addresses[lane], op.width).is_none() {
                area = self.local_area(addresses[lane]);
            }
            match area
                .offset(addresses[lane], op.width)
                .filter(|offset| offset & (op.width - 1) == 0)
            {
                Some(offset) => self.move_local(op, area.first_row, lane, offset),
                None => strays |= 1 << lane,
            }
        }
        if strays != 0 {
            self.stray_local(op, strays, addresses);
        }
    }

    #[inline]
    fn move_local(&mut self, op: &MemoryOp, area: usize, lane: usize, offset: u32) {
        if !self.warp.stack.shadow.is_unused() {
            self.follow_local(op, area, lane, offset);
        }
        let offset_of = |element: usize| offset + element as u32 * op.size;
        match &op.action {
            Action::Load(dst) => {
                for (element, &(reg, extend)) in dst.iter().enumerate() {
                    let value = self.warp.stack.load(area, lane, offset_of(element), op.size);
                    self.register(reg)[lane] = extend.apply(value);
                }
            }
            Action::Store(src) => {
                for (element, &source) in src.iter().enumerate() {
                    let value = self.operand(source)[lane];
                    self.warp.stack.store(area, lane, offset_of(element), op.size, value);
                }
            }
            Action::Atomic(atomic) => {
                let old = self.warp.stack.load(area, lane, offset, op.size);
                let new = self.combine(atomic, ptx::Space::Local, old, lane);
                self.warp.stack.store(area, lane, offset, op.size, new);
                if let Some(dst) = atomic.dst {
                    self.register(dst)[lane] = old;
                }
            }
        }
    }

    #[cold]
    fn stray_local(&mut self, op: &MemoryOp, lanes: Mask, addresses: &Row) {
        let areas = addresses.map(|address| self.local_area(address));
        let fault = |lane: usize| {
            let why = match areas[lane].offset(addresses[lane], op.width) {
                Some(_) => StrayKind::Misaligned,
                None => StrayKind::OutOfBounds,
            };
            (why, areas[lane])
        };
        for ((why, area), lanes) in groups(lanes, fault) {
            self.stray(op, lanes, addresses, why, Ok(&area.region()));
        }
    }
}
