//! Counts events per instruction, and sums them per source line.

use super::banks::{BANK_BYTES, BANKS};
use super::{Counters, LineCounters, Profile, banks, sectors};
use crate::analysis::Code;
use crate::memory::{Space, Span};
use crate::observe::{Access, AccessKind, At, Site};
use std::collections::BTreeMap;
use warplab_ptx::Op;

pub(crate) struct SiteCounters {
    /// Everything but the instruction counts. Few sites have any, and every open batch holds a copy.
    events: Vec<Option<Box<Counters>>>,
    /// How many more warps and threads ran each site than the one before it. A stretch of
    /// instructions then costs two updates, however long it is.
    steps: Vec<[i64; 2]>,
}

impl SiteCounters {
    pub fn new(code: &Code) -> Self {
        let sites = code.sites();
        Self { events: vec![None; sites], steps: vec![[0; 2]; sites + 1] }
    }

    pub fn merge(&mut self, other: &Self) {
        for (sum, more) in self.events.iter_mut().zip(&other.events) {
            more.iter().for_each(|more| **sum.get_or_insert_default() += more);
        }
        let more_steps = other.steps.as_flattened();
        self.steps
            .as_flattened_mut()
            .iter_mut()
            .zip(more_steps)
            .for_each(|(sum, more)| *sum += more);
    }

    pub fn by_line(&self, code: &Code) -> Profile {
        let (mut total, mut lines) = (Counters::default(), BTreeMap::<_, Counters>::new());
        let (mut warps, mut threads) = (0, 0);
        for (site, (events, step)) in self.events.iter().zip(&self.steps).enumerate() {
            (warps, threads) = (warps + step[0], threads + step[1]);
            let counters = Counters {
                warp_instructions: warps as u64,
                thread_instructions: threads as u64,
                ..events.as_deref().copied().unwrap_or_default()
            };
            if counters != Counters::default() {
                let source = code.source(site as Site);
                *lines.entry((source.file, source.line)).or_default() += &counters;
                total += &counters;
            }
        }
        let line = |((file, line), counters)| LineCounters { file, line, counters };
        Profile { total, lines: lines.into_iter().map(line).collect() }
    }
}

/// Counts for one batch of blocks.
pub(crate) struct Counter<'a> {
    code: &'a Code,
    pub sites: SiteCounters,
}

impl<'a> Counter<'a> {
    pub fn new(code: &'a Code) -> Self {
        Self { code, sites: SiteCounters::new(code) }
    }

    #[inline(always)]
    pub fn instructions(&mut self, at: At, count: u32) {
        let site = self.code.user_site(at);
        // A library function's instructions all fall on the user's call.
        let (length, times) = if site == at.site { (count, 1) } else { (1, i64::from(count)) };
        for (site, warps) in [(site, times), (site + length, -times)] {
            let step = &mut self.sites.steps[site as usize];
            step[0] += warps;
            step[1] += warps * i64::from(at.lanes.count_ones());
        }
    }

    #[inline(always)]
    pub fn branch(&mut self, at: At, divergent: bool) {
        let instruction = self.code.instruction(at.site);
        if instruction.guard.is_some() || matches!(instruction.op, Op::BranchTable { .. }) {
            let counters = self.at(at);
            counters.branches += 1;
            counters.divergent_branches += u64::from(divergent);
        }
    }

    #[inline(always)]
    pub fn access(&mut self, access: &Access) {
        let &Access { at, request, width, addresses, .. } = access;
        if request == 0 {
            return;
        }
        let (whole, Span { start, end }) = (request == at.lanes, access.span);
        let one_range = whole && (access.consecutive || end - start == width.into());
        let sectors = || sectors::touched(addresses, request, one_range);
        let within_banks = whole && end.div_ceil(BANK_BYTES) - start / BANK_BYTES <= BANKS;
        let conflicts = || match one_range || within_banks {
            true => 0,
            false => banks::conflicts(addresses, request, width, access.kind),
        };
        let bytes = u64::from(request.count_ones() * width);
        let counters = self.at(at);
        match (access.region.space, access.kind) {
            (Space::Shared, AccessKind::Load) => {
                counters.shared_load_requests += 1;
                counters.shared_load_conflicts += conflicts();
            }
            (Space::Shared, AccessKind::Store) => {
                counters.shared_store_requests += 1;
                counters.shared_store_conflicts += conflicts();
            }
            (Space::Shared, AccessKind::Atomic) => counters.shared_atomic_requests += 1,
            (_, AccessKind::Load) => {
                counters.global_load_requests += 1;
                counters.global_load_sectors += sectors();
                counters.global_load_bytes += bytes;
            }
            (_, AccessKind::Store) => {
                counters.global_store_requests += 1;
                counters.global_store_sectors += sectors();
                counters.global_store_bytes += bytes;
            }
            (_, AccessKind::Atomic) => counters.global_atomic_requests += 1,
        }
    }

    #[inline(always)]
    fn at(&mut self, at: At) -> &mut Counters {
        self.sites.events[self.code.user_site(at) as usize].get_or_insert_default()
    }
}
