//! Proves that a block will never end, by seeing it come back to a state that it has been in.
//!
//! The state is sampled now and then, and compared with one sample that is replaced at ever longer
//! intervals, which finds a cycle of any length (Brent's method). Either of two things is a cycle:
//!
//! - The registers that steer branches repeat, and no branch depends on memory that is written.
//!   This sees through a sum or a count of tries that goes on changing.
//! - Every register and all shared memory repeat, and global memory has not changed.
//!
//! A first repeat is only a suspicion. From then on stores compare what they overwrite, and lanes
//! give way after each turn, so that a second repeat shows that no lane could have ended the loop.

use super::Context;
use super::barrier::Barriers;
use super::path::{State, Warp};
use crate::alu::lanes::lanes_of;
use crate::code::Effects;
use crate::memory::Words;
use crate::work;

/// The work between two samples for each word in one, which keeps their cost to a few percent.
const WORK_PER_WORD: u64 = 1;
/// A block does this much before it is first looked at, unless it is known to be waiting.
const FIRST_LOOK: u64 = 4 * work::SLICE;

#[derive(Default, PartialEq)]
pub struct Sample {
    steering: Vec<u64>,
    rest: Vec<u64>,
}

/// What has happened since the sample that is kept.
#[derive(Clone, Copy, Default)]
pub struct Since {
    pub effects: Effects,
    pub global_changed: bool,
    pub polled_global: bool,
}

#[derive(Default)]
pub struct Watchdog {
    pub suspicious: bool,
    pub since: Since,
    changed_global_earlier: bool,
    kept: Option<Sample>,
    samples: u64,
    next_look: u64,
    least_interval: u64,
}

impl Watchdog {
    /// Starts afresh when the block has done `work`, since other blocks may have changed memory.
    pub fn starting_at(work: u64) -> Self {
        Self { next_look: work + FIRST_LOOK, least_interval: FIRST_LOOK, ..Self::default() }
    }

    /// For a block that seems to wait, and runs alone to find out.
    pub fn suspecting() -> Self {
        Self { suspicious: true, ..Self::default() }
    }

    /// For a block that is known to be waiting.
    pub fn look_often(&mut self) {
        self.next_look = self.next_look.saturating_sub(std::mem::take(&mut self.least_interval));
    }

    /// Whether the block has changed global memory under this watch. Stores tell only while it is suspected.
    pub fn changed_global(&self) -> bool {
        self.changed_global_earlier || self.since.global_changed
    }

    #[inline]
    pub fn is_due(&self, work: u64) -> bool {
        work >= self.next_look
    }

    /// Whether the block, left to itself, will go round for ever.
    pub fn repeats(&mut self, work: u64, sample: Sample) -> bool {
        let words = (sample.steering.len() + sample.rest.len()) as u64;
        self.next_look = work + self.least_interval.max(words * WORK_PER_WORD);
        let Since { effects, global_changed, .. } = self.since;
        let memory_matters =
            effects.has(Effects::STEERS_BY_MEMORY) && effects.has(Effects::WRITES_MEMORY);
        let repeated = self.kept.as_ref().is_some_and(|kept| {
            let same_rest = || kept.rest == sample.rest && !(self.suspicious && global_changed);
            kept.steering == sample.steering && (!memory_matters || same_rest())
        });
        if repeated && !effects.has(Effects::READS_CLOCK) {
            if self.suspicious {
                return true;
            }
            (self.suspicious, self.samples) = (true, 0);
        }
        self.samples += 1;
        if self.samples.is_power_of_two() {
            self.changed_global_earlier |= global_changed;
            (self.kept, self.since) = (Some(sample), Since::default());
        }
        false
    }
}

impl Sample {
    pub fn of(cx: &Context, warps: &[Warp], barriers: &Barriers, shared: &Words) -> Self {
        let (mut steering, mut rest) = (barriers.state().collect::<Vec<_>>(), Vec::new());
        for warp in warps {
            steering.push(warp.paths.len() as u64);
            for path in &warp.paths {
                let waits = !matches!(path.state, State::Ready | State::Spinning);
                let place = [path.lanes, path.segment, waits.into(), path.calls.len() as u32];
                steering.extend(place.map(u64::from));
                for &(segment, frame) in path.calls.iter().chain([&(path.segment, path.frame)]) {
                    steering.push(segment.into());
                    let rows = warp.stack.rows.get(frame.base..).unwrap_or_default();
                    let registers = &cx.program.registers[frame.layout.function as usize];
                    for row in registers.steering.iter().filter_map(|&reg| rows.get(reg as usize)) {
                        steering.extend(lanes_of(path.lanes).map(|lane| row[lane]));
                    }
                }
            }
            for row in &warp.stack.rows {
                match warp.live {
                    u32::MAX => rest.extend(row),
                    live => rest.extend(lanes_of(live).map(|lane| row[lane])),
                }
            }
        }
        rest.extend(shared.iter(0..shared.bytes()).map(u64::from));
        Self { steering, rest }
    }
}
