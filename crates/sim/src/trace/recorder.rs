//! The observer that writes a trace.

use super::{Access, Block, Coverage, Event, Step, Trace, Warp, Window};
use crate::alu::lanes::ones;
use crate::alu::lanes::{Mask, Row};
use crate::analysis::Code;
use crate::counters::{banks, sectors};
use crate::exec::lock;
use crate::memory::{Region, Space, Table};
use crate::observe::{self, AccessKind, At, LaunchInfo, Observer, Order, Trap, Watcher};
use std::collections::BTreeSet;
use std::sync::Mutex;
use warplab_grid::Dim3;

/// The steps that all the warps of a window share, and the most that one warp takes of them.
const WINDOW_STEPS: usize = 1 << 15;
const WARP_STEPS: usize = 2048;

pub(super) struct Recorder {
    window: BTreeSet<u64>,
    steps_per_warp: usize,
    /// Only the window runs, so the buffers need not be as large as the kernel was told.
    alone: bool,
    buffers: Vec<Region>,
    run: Option<Run>,
}

struct Run {
    code: Code,
    /// By address.
    coverage: Vec<Coverage>,
    blocks: Mutex<Vec<Block>>,
}

impl Recorder {
    /// With no `buffers`, only the window runs.
    pub fn new(window: &Window, buffers: Option<&Table>) -> Self {
        let all = buffers.iter().flat_map(|buffers| buffers.all());
        let live = all.filter(|buffer| buffer.words.is_some()).map(|buffer| named(&buffer.region));
        let (alone, buffers) = (buffers.is_none(), live.collect());
        let warps = window.blocks.len() * window.launch.warps_per_block() as usize;
        let steps_per_warp = (WINDOW_STEPS / warps.max(1)).min(WARP_STEPS);
        Self { window: window.blocks.clone(), steps_per_warp, alone, buffers, run: None }
    }

    pub fn into_trace(self, params: &[u8]) -> Trace {
        let Some(Run { mut coverage, blocks, .. }) = self.run else { return Trace::default() };
        for buffer in &mut coverage {
            buffer.is_argument = params.as_chunks().0.contains(&buffer.region.base.to_le_bytes());
        }
        coverage.retain(|it| it.is_argument || it.read.any() || it.written.any());
        Trace { blocks: std::mem::take(&mut lock(&blocks)), coverage }
    }
}

impl Watcher for Recorder {
    fn begin(&mut self, info: &LaunchInfo, _: Order) {
        let mut coverage: Vec<_> = self.buffers.iter().cloned().map(Coverage::new).collect();
        coverage.sort_by_key(|buffer| buffer.region.base);
        self.run = Some(Run { code: Code::new(info), coverage, blocks: Mutex::default() });
    }

    fn observer(&self) -> Box<dyn Observer + '_> {
        let run = self.run.as_ref().expect("a launch begins before its blocks run");
        Box::new(Batch { recorder: self, run, blocks: Vec::new(), warps: Vec::new() })
    }
}

struct Batch<'a> {
    recorder: &'a Recorder,
    run: &'a Run,
    blocks: Vec<Block>,
    /// Of the running block. Empty if that is outside the window.
    warps: Vec<WarpState>,
}

#[derive(Clone, Copy, Default)]
struct WarpState {
    phase: u32,
    /// The lanes that ran last.
    lanes: Mask,
}

impl Batch<'_> {
    fn push(&mut self, at: At, is_stray: bool, event: impl FnOnce() -> Event) {
        let Some(&WarpState { phase, .. }) = self.warps.get(at.warp as usize) else { return };
        let Some(block) = self.blocks.last_mut() else { return };
        let warp = &mut block.warps[at.warp as usize];
        if warp.steps.len()
            >= self.recorder.steps_per_warp + usize::from(is_stray) * Warp::LATE_STRAYS
        {
            warp.cut = true;
            return;
        }
        let source = self.run.code.source(self.run.code.user_site(at));
        warp.steps.push(Step { source, lanes: at.lanes, phase, event: event() });
    }
}

impl Observer for Batch<'_> {
    fn block_begin(&mut self, linear: u64, index: Dim3) {
        self.warps.clear();
        if self.recorder.window.contains(&linear) {
            let warps = self.run.code.warps();
            self.warps.resize(warps, WarpState::default());
            self.blocks.push(Block { linear, index, warps: vec![Warp::default(); warps] });
        }
    }

    fn instructions(&mut self, at: At, count: u32) {
        let Some(warp) = self.warps.get_mut(at.warp as usize) else { return };
        if std::mem::replace(&mut warp.lanes, at.lanes) != at.lanes {
            let has_line = |&site: &u32| self.run.code.instruction(site).source.is_some();
            let site = (at.site..at.site + count).find(has_line).unwrap_or(at.site);
            self.push(At { site, ..at }, false, || Event::Run);
        }
    }

    fn branch(&mut self, at: At, divergent: bool) {
        if divergent {
            self.push(at, false, || Event::Split);
        }
    }

    fn access(&mut self, access: &observe::Access) {
        let &observe::Access { at, kind, region, addresses, width, .. } = access;
        let coverage = &self.run.coverage;
        if let Ok(found) = coverage.binary_search_by_key(&region.base, |it| it.region.base) {
            coverage[found].note(access);
        }
        self.push(at, false, || Event::Access(recorded(at, kind, Some(region), addresses, width)));
    }

    fn stray(&mut self, stray: &observe::Stray) {
        let &observe::Stray { at, kind, region, addresses, width, .. } = stray;
        let stray = !self.recorder.alone;
        self.push(at, stray, || {
            Event::Access(Access { stray, ..recorded(at, kind, region, addresses, width) })
        });
    }

    fn barrier_arrive(&mut self, arrival: &observe::Arrival) {
        self.push(arrival.at, false, || Event::Barrier);
    }

    fn barrier_release(&mut self, _: u32, warps: u32) {
        for warp in ones(warps) {
            if let Some(progress) = self.warps.get_mut(warp as usize) {
                progress.phase = progress.phase.saturating_add(1);
            }
        }
    }

    fn trap(&mut self, at: At, _: &Trap) {
        self.push(at, false, || Event::Trap);
    }

    fn finish(self: Box<Self>) {
        lock(&self.run.blocks).extend(self.blocks);
    }
}

fn recorded(
    at: At,
    kind: AccessKind,
    region: Option<&Region>,
    addresses: &Row,
    width: u32,
) -> Access {
    let offset = |address: u64| region.map_or(address as i64, |region| region.offset(address));
    let cost = match region.map(|region| region.space) {
        Some(Space::Shared) => banks::conflicts(addresses, at.lanes, width, kind),
        _ => sectors::touched(addresses, at.lanes, false),
    };
    let offsets = ones(at.lanes).map(|lane| offset(addresses[lane as usize])).collect();
    Access { action: kind.into(), region: region.map(named), width, offsets, cost, stray: false }
}

fn named(region: &Region) -> Region {
    Region { name: warplab_ptx::variable_name(&region.name).into(), ..region.clone() }
}
