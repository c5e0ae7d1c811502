//! Shows a block to its observers at an instruction that asks for a pause.

use super::access::window_of;
use super::path::{Frame, Path, State, Warp};
use super::schedule::Runner;
use super::{Observers, local};
use crate::alu::lanes::LANES;
use crate::code::Window;
use crate::memory::address::{self, Area};
use crate::memory::{Region, Words};
use crate::observe::{Alarm, At, Group, LaunchInfo, Paused, Site, Unreadable, Wait};
use std::sync::atomic::Ordering::Relaxed;
use warplab_ptx::Reg;

struct Still<'s, 'r, 'a> {
    runner: &'s Runner<'r, 'a>,
    site: Site,
    after: bool,
    alarms: Vec<Alarm>,
}

impl Runner<'_, '_> {
    #[cold]
    pub fn pause(&mut self, site: Site, after: bool) {
        let mut observers = Observers(std::mem::take(&mut self.block.observers.0));
        let alarms = observers.0.iter_mut().flat_map(|observer| observer.take_alarms()).collect();
        let still = Still { runner: self, site, after, alarms };
        if observers.0.iter_mut().any(|observer| observer.pause(&still).is_break()) {
            self.cx.halted.store(true, Relaxed);
        }
        self.block.observers = observers;
    }
}

impl<'a> Still<'_, '_, 'a> {
    fn warp(&self, index: u32) -> Option<&Warp<'a>> {
        let [before, after] = self.runner.neighbours;
        before.iter().chain([&*self.runner.warp]).chain(after).nth(index as usize)
    }

    fn paths(&self, warp: u32) -> impl Iterator<Item = &Path> {
        let running = Some(&self.runner.path).filter(|path| path.warp == warp);
        running.into_iter().chain(self.warp(warp).into_iter().flat_map(|warp| &warp.paths))
    }

    /// `None` for a thread that has exited, or whose warp has yet to start.
    fn thread(&self, thread: u32) -> Option<(&Warp<'a>, &Path, usize)> {
        let (index, lane) = (thread / LANES as u32, thread as usize % LANES);
        let warp = self.warp(index).filter(|warp| !warp.stack.rows.is_empty())?;
        Some((warp, self.paths(index).find(|path| path.lanes >> lane & 1 != 0)?, lane))
    }

    fn stored(&self, region: &Region, words: &Words, address: u64) -> Result<u8, Unreadable> {
        if !region.holds(address, 1) {
            return Err(Unreadable::Outside);
        }
        let position = address - region.base + region.start;
        if self.runner.cx.checks && words.written.missing(position, 1) != 0 {
            return Err(Unreadable::Undefined);
        }
        Ok(words.load(position, 1) as u8)
    }
}

impl Paused for Still<'_, '_, '_> {
    fn info(&self) -> &LaunchInfo {
        &self.runner.cx.info
    }

    fn at(&self) -> At<'_> {
        self.runner.path.at(self.site, self.runner.path.lanes)
    }

    fn is_after(&self) -> bool {
        self.after
    }

    fn alarms(&self) -> &[Alarm] {
        &self.alarms
    }

    fn groups(&self, warp: u32) -> Vec<Group> {
        let group = |path: &Path| {
            let segment = &self.runner.cx.program.segments[path.segment as usize];
            let (site, waits) = match path.state {
                _ if std::ptr::eq(path, &self.runner.path) => (self.site, None),
                State::Ready | State::Spinning => (segment.first_site, None),
                State::Meeting => (segment.end_site(), Some(Wait::Warp)),
                State::Barrier { id, .. } => (segment.end_site(), Some(Wait::Barrier(id))),
            };
            Group { lanes: path.lanes, sites: [&path.callers[..], &[site]].concat(), waits }
        };
        self.paths(warp).map(group).collect()
    }

    fn register(&self, thread: u32, depth: usize, register: Reg) -> Option<u64> {
        let (warp, path, lane) = self.thread(thread)?;
        let Frame { base, .. } = path.calls.get(depth).map_or(path.frame, |call| call.1);
        Some(warp.stack.rows.get(base + register.0 as usize)?[lane])
    }

    fn locals(&self, depth: usize) -> u64 {
        address::LOCAL_WINDOW + address::of_area(depth, Area::Locals)
    }

    fn parameters(&self, depth: usize) -> u64 {
        address::LOCAL_WINDOW + address::of_area(depth, Area::Params)
    }

    fn regions(&self) -> Vec<Region> {
        let cx = self.runner.cx;
        let live = cx.buffers.all().iter().filter(|buffer| buffer.words.is_some());
        let shared = cx.info.shared.iter().map(|array| seen_from(address::SHARED_WINDOW, array));
        live.map(|buffer| buffer.region.clone()).chain(shared).collect()
    }

    fn region(&self, thread: u32, generic: u64) -> Option<Region> {
        let (cx, (window, start)) = (self.runner.cx, window_of(generic));
        let address = generic.wrapping_sub(start);
        let region = match window {
            Window::Local => local::area(self.thread(thread)?.1, address).region(),
            Window::Shared => cx.shared_array(address)?.clone(),
            _ => cx.with_allocation(address, |found| Some(found?.region.clone()))?,
        };
        Some(seen_from(start, &region))
    }

    fn byte(&self, thread: u32, generic: u64) -> Result<u8, Unreadable> {
        const OUTSIDE: Unreadable = Unreadable::Outside;
        let (cx, (window, start)) = (self.runner.cx, window_of(generic));
        let address = generic.wrapping_sub(start);
        match window {
            Window::Local => {
                let (Warp { stack, .. }, path, lane) = self.thread(thread).ok_or(OUTSIDE)?;
                let area = local::area(path, address);
                let (row, offset) = (area.first_row, area.offset(address, 1).ok_or(OUTSIDE)?);
                let shadow = &stack.shadow;
                let is_undefined = || {
                    shadow.unwritten(row, lane, offset, 1) != 0
                        || shadow.load(row, lane, offset, 1).is_some()
                };
                if !shadow.is_unused() && is_undefined() {
                    return Err(Unreadable::Undefined);
                }
                Ok(stack.load(row, lane, offset, 1) as u8)
            }
            Window::Shared => {
                self.stored(cx.shared_array(address).ok_or(OUTSIDE)?, self.runner.shared, address)
            }
            _ => cx.with_allocation(address, |found| {
                let found = found.ok_or(OUTSIDE)?;
                self.stored(&found.region, found.words.as_ref().ok_or(OUTSIDE)?, address)
            }),
        }
    }
}

fn seen_from(window: u64, region: &Region) -> Region {
    Region { base: window + region.base, ..region.clone() }
}
