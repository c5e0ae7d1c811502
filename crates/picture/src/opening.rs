//! What the page chooses when it opens, and when a banner's button is pressed.

use crate::capture::Compared;
use crate::results::first_wrong;
use crate::scene::Scene;
use serde::Serialize;
use std::cmp::Reverse;
use warplab_grid::{Dim3, WARP_SIZE};
use warplab_sim::finding::{Action, Fault, Finding, Source, Target, Touch};
use warplab_sim::trace::{Event, Step};

/// The script fills in whatever is left open.
#[derive(Serialize)]
pub struct Opening {
    /// Its place in the window.
    block: usize,
    thread: u32,
    step: Option<usize>,
    element: Option<Element>,
}

#[derive(Serialize)]
struct Element {
    array: usize,
    index: i64,
}

impl Opening {
    /// The thread that was asked about, else a finding, else a wrong result, else a typical thread.
    pub fn first(scene: &Scene) -> Self {
        let capture = scene.capture;
        let found = || capture.findings.iter().find_map(|it| Self::of_finding(scene, it));
        let mut wrong = capture.compared.iter().filter_map(|it| Self::of_first_wrong(scene, it));
        let fault = || found().or_else(|| wrong.find(|it| it.has_a_thread(scene)));
        capture.focus.is_none().then(fault).flatten().unwrap_or_else(|| Self::usual(scene))
    }

    pub fn of_finding(scene: &Scene, finding: &Finding) -> Option<Self> {
        let touch = touch(&finding.fault);
        let is_like = |step: &Step, lane| match (touch, &finding.fault) {
            (Some(touch), _) => makes(step, lane, touch.action, touch),
            (None, Fault::Trap(_)) => matches!(step.event, Event::Trap),
            (None, _) => matches!(step.event, Event::Barrier),
        };
        Self::at(scene, finding.block, finding.thread, &finding.source, is_like)
    }

    pub fn of_other_party(scene: &Scene, finding: &Finding) -> Option<Self> {
        let (other, access) = match &finding.fault {
            Fault::DataRace(race) => (&race.other, Some((race.other_action, &race.touch))),
            Fault::CopyInFlight { other, touch, .. } => (other, Some((Action::Write, touch))),
            Fault::SplitBarrier { other } | Fault::BarrierMismatch { other, .. } => (other, None),
            _ => return None,
        };
        let is_like = |step: &Step, lane| match access {
            Some((action, touch)) => makes(step, lane, action, touch),
            None => matches!(step.event, Event::Barrier),
        };
        Self::at(scene, other.block, other.thread, &other.source, is_like)
    }

    pub fn of_first_wrong(scene: &Scene, compared: &Compared) -> Option<Self> {
        let is_it = |it: &Compared| it.array == compared.array;
        let array = scene.arrays.iter().position(|it| it.compared.is_some_and(is_it))?;
        let index = first_wrong(&scene.arrays[array])?;
        Some(Self { element: Some(Element { array, index }), ..Self::usual(scene) })
    }

    fn usual(scene: &Scene) -> Self {
        let (block, thread) = scene.focus();
        Self { block, thread, step: None, element: None }
    }

    fn has_a_thread(&self, scene: &Scene) -> bool {
        self.element.as_ref().is_none_or(|&Element { array, index }| {
            let array = &scene.arrays[array];
            array.visits.iter().any(|visit| array.elements(visit).any(|it| it == index))
        })
    }

    /// On the thread's step at `source` that is most like what the finding describes.
    fn at(
        scene: &Scene,
        block: Dim3,
        thread: Dim3,
        source: &Source,
        is_like: impl Fn(&Step, u32) -> bool,
    ) -> Option<Self> {
        let (block, thread) = (scene.block(block)?, scene.thread_number(thread));
        let warp = scene.capture.trace.blocks[block].warps.get((thread / WARP_SIZE) as usize)?;
        let lane = thread % WARP_SIZE;
        let steps = warp.steps.iter().enumerate();
        let on_line =
            steps.filter(|(_, it)| it.source.line == source.line && it.source.file == source.file);
        let best = on_line.min_by_key(|(_, step)| {
            Reverse((is_like(step, lane), step.lanes >> lane & 1, step.source == *source))
        });
        Some(Self { block, thread, step: best.map(|(number, _)| number), element: None })
    }
}

fn touch(fault: &Fault) -> Option<&Touch> {
    match fault {
        Fault::OutOfBounds { touch, .. }
        | Fault::ReadOnly(touch)
        | Fault::Misaligned(touch)
        | Fault::UninitializedRead { touch, .. }
        | Fault::CopyInFlight { touch, .. } => Some(touch),
        Fault::DataRace(race) => Some(&race.touch),
        _ => None,
    }
}

/// Whether `lane` does this to the place that `touch` names.
fn makes(step: &Step, lane: u32, action: Action, touch: &Touch) -> bool {
    let (Some(access), Some(place)) =
        (step.access(), step.active_lanes().position(|it| it == lane))
    else {
        return false;
    };
    let is_there = match (&touch.target, &access.region) {
        (Target::Buffer { buffer, offset }, Some(region)) => {
            let apart = access.offsets[place].abs_diff(*offset);
            *buffer.name == *region.name && apart < access.width.max(touch.bytes).into()
        }
        (Target::Buffer { .. }, None) => false,
        _ => access.stray,
    };
    access.action == action && is_there
}
