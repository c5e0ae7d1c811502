//! A warp's steps, with each lane's element and pass.

use crate::landing::{Landing, Pattern};
use crate::listing::Listing;
use crate::scene::Scene;
use serde::Serialize;
use std::collections::HashMap;
use warplab_sim::counters::sectors::SECTOR_BYTES;
use warplab_sim::finding::Action;
use warplab_sim::memory::Space;
use warplab_sim::trace::{Access, Event, Step, Warp};

#[derive(Serialize)]
pub struct StepData {
    kind: &'static str,
    site: Site,
    lanes: u32,
    phase: u32,
    interest: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    access: Option<AccessData>,
}

/// File, line and column.
type Site = (usize, u32, u32);

#[derive(Serialize)]
struct AccessData {
    array: Option<usize>,
    width: u32,
    cost: u64,
    landing: usize,
    span: u64,
    offsets: Vec<i64>,
    elements: Vec<i64>,
    passes: Vec<i64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    stray: bool,
}

pub struct Steps<'a> {
    scene: &'a Scene<'a>,
    listing: &'a Listing<'a>,
    patterns: HashMap<Pattern, usize>,
    pub landings: Vec<Landing>,
    /// The most that any thread makes, in each phase.
    pub passes: Vec<u32>,
}

impl<'a> Steps<'a> {
    pub fn new(scene: &'a Scene<'a>, listing: &'a Listing<'a>) -> Self {
        Self { scene, listing, patterns: HashMap::new(), landings: Vec::new(), passes: Vec::new() }
    }

    /// A thread's pass is how often it has made the same access, from the same place in the source,
    /// since the last barrier. Going by the source sees through a loop that the compiler unrolled.
    pub fn of(&mut self, warp: &Warp) -> Vec<StepData> {
        let mut counts: HashMap<_, [u32; 32]> = HashMap::new();
        let each = |step: &Step| {
            let (source, kind) = (&step.source, kind(step));
            let site = (self.listing.file_number(&source.file), source.line, source.column);
            let access = step.access().map(|access| {
                let array = access.region.as_ref().and_then(|it| self.scene.array_of(it));
                let count = counts.entry((site, kind, step.phase, array)).or_default();
                step.active_lanes().for_each(|lane| count[lane as usize] += 1);
                self.access(step, access, array, count)
            });
            let (lanes, phase, interest) = (step.lanes, step.phase, self.interest(step));
            StepData { kind, site, lanes, phase, interest, access }
        };
        warp.steps.iter().map(each).collect()
    }

    fn access(
        &mut self,
        step: &Step,
        access: &Access,
        array: Option<usize>,
        passes: &[u32; 32],
    ) -> AccessData {
        let &Access { width, cost, stray, ref offsets, .. } = access;
        let phase = step.phase as usize;
        self.passes.resize(self.passes.len().max(phase + 1), 0);
        self.passes[phase] = passes.iter().copied().fold(self.passes[phase], u32::max);
        let pattern = self.patterns.entry(Pattern::of(step.lanes, access));
        let landing = *pattern.or_insert_with_key(|pattern| {
            self.landings.push(pattern.landing());
            self.landings.len() - 1
        });
        let drawn = array.map(|array| &self.scene.arrays[array]);
        AccessData {
            array,
            width,
            cost,
            landing,
            span: drawn.map_or(1, |it| u64::from(width).div_ceil(it.shape.element_bytes)),
            offsets: packed(offsets.iter().copied()),
            elements: packed(offsets.iter().map(|&at| drawn.map_or(0, |it| it.index(at)))),
            passes: packed(step.active_lanes().map(|lane| passes[lane as usize].into())),
            stray,
        }
    }

    /// Faults come first, then what a finding names, then what wastes most, then a split.
    fn interest(&self, step: &Step) -> u64 {
        const FAULT: u64 = 100_000;
        const NAMED: u64 = 1000;
        match &step.event {
            Event::Run => 0,
            Event::Trap | Event::Access(Access { stray: true, .. }) => FAULT,
            _ if self.listing.is_faulty(&step.source.file, step.source.line) => NAMED,
            Event::Barrier => 1,
            Event::Split => 3,
            Event::Access(Access { region, cost, width, offsets, .. }) => {
                let is_banked = region.as_ref().is_some_and(|it| it.space == Space::Shared);
                let fewest = (offsets.len() as u64 * u64::from(*width)).div_ceil(SECTOR_BYTES);
                2 + 2 * cost.saturating_sub(if is_banked { 0 } else { fewest })
            }
        }
    }
}

fn kind(step: &Step) -> &'static str {
    match &step.event {
        Event::Run => "run",
        Event::Split => "split",
        Event::Barrier => "barrier",
        Event::Trap => "trap",
        Event::Access(Access { action: Action::Read, .. }) => "read",
        Event::Access(Access { action: Action::Write, .. }) => "write",
        Event::Access(Access { action: Action::Atomic, .. }) => "atomic",
    }
}

/// The first value, then the gap to each next one. The last gap stands for all that equal it.
fn packed(values: impl Iterator<Item = i64>) -> Vec<i64> {
    let gap = |last: &mut i64, value: i64| Some(value.wrapping_sub(std::mem::replace(last, value)));
    let mut packed: Vec<_> = values.scan(0, gap).collect();
    while matches!(packed[..], [_, .., a, b] if a == b) {
        packed.pop();
    }
    packed
}
