//! A warp, and the paths that its lanes have taken.

use super::stack::Stack;
use crate::alu::lanes::{Mask, Row};
use crate::code::FrameLayout;
use crate::observe::{At, Site};
use std::cmp::Ordering;

/// One call's place in its warp's stack.
#[derive(Clone, Copy)]
pub struct Frame {
    pub base: usize,
    pub layout: FrameLayout,
}

impl Frame {
    /// The first row of its parameter area.
    pub fn params(self) -> usize {
        self.base + self.layout.first_param_row()
    }
}

/// Lanes that are at the same segment, by way of the same calls.
#[derive(Clone)]
pub struct Path {
    pub warp: u32,
    pub lanes: Mask,
    pub segment: u32,
    pub frame: Frame,
    /// The segment that made each open call, and its frame; outermost first.
    pub calls: Vec<(u32, Frame)>,
    /// The same calls, as observers are told them.
    pub callers: Vec<Site>,
    pub state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Ready,
    /// Ready, but only after the other lanes and warps have had a turn.
    Spinning,
    /// At the end of its segment, until other lanes of the warp come.
    Meeting,
    /// At the end of its segment, until the barrier completes.
    Barrier {
        id: u32,
        threads: Option<u32>,
    },
}

impl Path {
    #[inline]
    pub fn at(&self, site: Site, lanes: Mask) -> At<'_> {
        At { warp: self.warp, lanes, site, callers: &self.callers }
    }

    /// Moves `lanes` out, to a path of their own.
    pub fn split_off(&mut self, lanes: Mask, segment: u32) -> Self {
        self.lanes &= !lanes;
        Self { lanes, segment, ..self.clone() }
    }

    /// Enters the call that ends its segment.
    pub fn descend(&mut self, site: Site, frame: Frame) {
        self.calls.push((self.segment, std::mem::replace(&mut self.frame, frame)));
        self.callers.push(site);
    }

    /// Leaves the innermost call, and gives the segment that made it.
    pub fn ascend(&mut self) -> Option<u32> {
        let (segment, frame) = self.calls.pop()?;
        self.callers.pop();
        self.frame = frame;
        Some(segment)
    }

    /// Earlier paths run first. Lanes inside a call are earlier than those that have passed it.
    #[inline]
    pub fn position_against(&self, other: &Self) -> Ordering {
        if self.calls.is_empty() && other.calls.is_empty() {
            return self.segment.cmp(&other.segment);
        }
        self.position().cmp(other.position())
    }

    fn position(&self) -> impl Iterator<Item = u32> {
        self.calls.iter().map(|call| call.0).chain([self.segment])
    }
}

pub struct Warp<'a> {
    pub stack: Stack<'a>,
    /// The lanes that have not exited.
    pub live: Mask,
    /// Every path but the one that is running.
    pub paths: Vec<Path>,
    pub steps: u64,
    pub polls: Polls,
}

impl Warp<'_> {
    /// Takes the earliest ready path, with every other that has come to the same place.
    #[inline]
    pub fn take_earliest(&mut self) -> Option<Path> {
        if self.paths.len() <= 1 {
            return self.paths.pop_if(|path| path.state == State::Ready);
        }
        let ready = self.paths.iter().enumerate().filter(|(_, path)| path.state == State::Ready);
        let (index, _) = ready.min_by(|a, b| a.1.position_against(b.1))?;
        let mut path = self.paths.swap_remove(index);
        self.paths.retain(|other| {
            let joins = other.state == State::Ready && other.position_against(&path).is_eq();
            path.lanes |= if joins { other.lanes } else { 0 };
            !joins
        });
        Some(path)
    }

    /// Whether `path` is no longer the one earliest path.
    #[inline]
    pub fn has_caught_up_with(&self, path: &Path) -> bool {
        self.paths
            .iter()
            .any(|other| other.state == State::Ready && other.position_against(path).is_le())
    }

    pub fn any(&self, state: State) -> bool {
        self.paths.iter().any(|path| path.state == state)
    }
}

/// Tells a wait from work: a loop waits when its atomic, volatile and ordered reads see the same
/// values at the same addresses twice running.
#[derive(Default)]
pub struct Polls {
    /// Hashes of this iteration's reads and of the last one's; 0 for none.
    current: u64,
    previous: u64,
    /// The verdict on the last iteration that made such reads.
    pub waiting: bool,
    /// Whether this turn made any such read.
    pub any: bool,
    /// Whether one was of global memory, which another block may change.
    pub global: bool,
}

impl Polls {
    pub fn record(&mut self, lanes: Mask, addresses: &Row, values: &Row, global: bool) {
        const MIX: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(MIX);
        super::stack::each_lane(lanes, |lane| {
            self.current = mix(self.current, mix(addresses[lane], values[lane])) | 1;
        });
        self.any = true;
        self.global |= global;
    }

    /// Ends an iteration, and says whether it was a wait.
    #[inline]
    pub fn repeated(&mut self) -> bool {
        if self.current == 0 {
            return false;
        }
        self.waiting = self.current == self.previous;
        self.previous = std::mem::take(&mut self.current);
        self.waiting
    }
}
