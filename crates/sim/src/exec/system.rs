//! The functions that the driver supplies: `vprintf`, `malloc`, `free` and `__assertfail`.

use super::access::window_of;
use super::schedule::Runner;
use super::stack::first_lane;
use super::undefined::Taint;
use super::{lock, printf};
use crate::alu::lanes::{Mask, lanes_of};
use crate::code::{Call, SystemCall, Window};
use crate::memory::{Region, Space, Words};
use crate::observe::{AccessKind, Site, Stray, StrayKind, Trap, Usage};
use crate::work;
use std::cell::Cell;

/// The most that a launch prints. A GPU keeps 1 MiB unless asked for more.
const MOST_OUTPUT_BYTES: usize = 16 << 20;

/// What a launch has printed.
#[derive(Default)]
pub struct Output {
    pub bytes: Vec<u8>,
    pub truncated: bool,
}

impl Runner<'_, '_> {
    pub fn system_call(&mut self, site: Site, function: SystemCall, call: &Call, lanes: Mask) {
        self.block.work += work::PER_LANE_SYSTEM_CALL * u64::from(lanes.count_ones());
        for lane in lanes_of(lanes) {
            let [a, b] = [0, 1].map(|index| self.argument(call, index, lane));
            let usage =
                if matches!(function, SystemCall::Printf) { Usage::Print } else { Usage::Address };
            self.report_taint(site, lane, usage, self.taint_of_arguments(call, lane));
            self.block.watchdog.since.global_changed |= usage != Usage::Print;
            let result = match function {
                SystemCall::Printf => self.print(site, lane, a, b),
                SystemCall::Malloc => self.malloc(a),
                SystemCall::Free => self.free(site, lane, a),
                SystemCall::AssertFail => return self.fail_assert(site, call, lanes),
            };
            let Some(slot) = call.returns.first() else { continue };
            for (offset, byte) in (slot.offset..slot.offset + slot.size).zip(result.to_le_bytes()) {
                self.warp.stack.store(self.path.frame.params(), lane, offset, 1, byte.into());
                self.warp.stack.shadow.store(self.path.frame.params(), lane, offset, 1, None);
            }
        }
    }

    fn argument(&self, call: &Call, index: usize, lane: usize) -> u64 {
        let Some(slot) = call.args.get(index) else { return 0 };
        let byte = |at| self.warp.stack.load(self.path.frame.params(), lane, slot.offset + at, 1);
        (0..slot.size.min(8)).fold(0, |value, at| value | byte(at) << (8 * at))
    }

    fn taint_of_arguments(&self, call: &Call, lane: usize) -> Option<Taint> {
        let mut bytes = call.args.iter().flat_map(|slot| slot.offset..slot.offset + slot.size);
        bytes.find_map(|at| self.warp.stack.shadow.load(self.path.frame.params(), lane, at, 1))
    }

    fn report_taint(&mut self, site: Site, lane: usize, usage: Usage, taint: Option<Taint>) {
        if taint.is_some() {
            self.report_use(site, usage, &std::array::from_fn(|at| taint.filter(|_| at == lane)));
        }
    }

    fn print(&mut self, site: Site, lane: usize, format: u64, arguments: u64) -> u64 {
        if format == 0 {
            return u64::MAX;
        }
        let (missed, taint) = (Cell::new(None), Cell::new(None));
        let peek = |address| {
            taint.set(taint.get().or_else(|| self.taint_of_byte(site, lane, address)));
            self.peek(lane, address).or_else(|| {
                missed.set(missed.get().or(Some(address)));
                None
            })
        };
        let printf::Printed { text, used, fault } = printf::format(&peek, format, arguments);
        if let Some(fault) = fault {
            let at = self.path.at(site, 1 << lane);
            self.block.observers.tell(|observer| observer.bad_format(at, &fault));
        }
        if let Some(address) = missed.get() {
            self.report_missed(site, lane, address);
            // A GPU faults on arguments that are null, before it prints anything.
            if arguments == 0 && used > 0 {
                return used;
            }
        } else {
            self.report_taint(site, lane, Usage::Print, taint.get());
        }
        self.block.work += work::PER_PRINTED_BYTE * text.len() as u64;
        let mut output = lock(&self.cx.output);
        output.truncated |= output.bytes.len() + text.len() > MOST_OUTPUT_BYTES;
        if !output.truncated {
            output.bytes.extend(text);
        }
        used
    }

    /// A bad `%s`, a string with no end, or too few arguments.
    fn report_missed(&mut self, site: Site, lane: usize, generic: u64) {
        let (window, start) = window_of(generic);
        let address = generic.wrapping_sub(start);
        let (space, region, freed) = match window {
            Window::Local => (Space::Local, Some(self.local_area(address).region()), false),
            Window::Shared => (Space::Shared, self.cx.shared_array(address).cloned(), false),
            _ => self.cx.with_allocation(address, |found| {
                let freed = found.is_some_and(|found| found.words.is_none());
                (Space::Global, found.map(|found| found.region.clone()), freed)
            }),
        };
        let stray = Stray {
            at: self.path.at(site, 1 << lane),
            kind: AccessKind::Load,
            why: if freed { StrayKind::Freed } else { StrayKind::OutOfBounds },
            space,
            region: region.as_ref(),
            addresses: &[address; _],
            width: 1,
        };
        self.block.observers.tell(|observer| observer.stray(&stray));
    }

    /// Gives null when the heap is full, as a GPU does.
    fn malloc(&mut self, size: u64) -> u64 {
        let Some(region) = lock(self.cx.heap).allocate("malloc".into(), Space::Global, size) else {
            return 0;
        };
        self.block.work += size / 64;
        self.block.observers.tell(|observer| observer.heap_allocated(&region));
        region.base
    }

    fn free(&mut self, site: Site, lane: usize, address: u64) -> u64 {
        let mut heap = lock(self.cx.heap);
        if let Some(region) = heap.free(address) {
            self.block.observers.tell(|observer| observer.heap_freed(&region));
        } else if address != 0 {
            let twice = heap.near(address).is_some_and(|block| block.region.base == address);
            self.trap(site, 1 << lane, &Trap::BadFree { address, twice });
        }
        0
    }

    fn fail_assert(&mut self, site: Site, call: &Call, lanes: Mask) {
        let lane = first_lane(lanes);
        let text = |index| {
            let bytes =
                printf::string(&|at| self.peek(lane, at), self.argument(call, index, lane), None);
            String::from_utf8_lossy(&bytes).into_owned()
        };
        let line = self.argument(call, 2, lane) as u32;
        self.trap(
            site,
            lanes,
            &Trap::Assert { message: text(0), file: text(1), line, function: text(3) },
        );
    }

    /// The byte that a lane sees at a generic address, unobserved.
    fn peek(&self, lane: usize, generic: u64) -> Option<u8> {
        let (window, start) = window_of(generic);
        let address = generic.wrapping_sub(start);
        let read = |region: &Region, words: &Words| {
            region.holds(address, 1).then(|| words.load(address - region.base + region.start, 1))
        };
        let byte = match window {
            Window::Local => {
                let area = self.local_area(address);
                self.warp.stack.load(area.first_row, lane, area.offset(address, 1)?, 1)
            }
            Window::Shared => read(self.cx.shared_array(address)?, self.shared)?,
            _ => self
                .cx
                .with_allocation(address, |found| read(&found?.region, found?.words.as_ref()?))?,
        };
        Some(byte as u8)
    }
}
