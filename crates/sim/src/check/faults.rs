//! The faults that the engine meets by itself, turned into findings.

use super::tally::{Cause, Culprits, Reporter, place};
use crate::alu::lanes::ones;
use crate::analysis::Code;
use crate::finding::{Action, Buffer, Fault, Stop, Target, Touch};
use crate::memory::Region;
use crate::observe::{Access, AccessKind, At, BadFormat, Halt, Stray, StrayKind, Trap, WarpSync};

/// Below this, a bad address is taken for an offset from null.
const NEAR_NULL: u64 = 1 << 24;

impl Reporter<'_> {
    pub fn culprits(&self, at: At, lanes: u32) -> Culprits {
        Culprits { site: self.code.user_site(at), warp: at.warp, lanes }
    }
}

pub(super) fn stray(stray: &Stray, reporter: &mut Reporter) {
    let element_bytes = reporter.code.element_bytes(stray.at.site, stray.width);
    let touch = |lane: usize| {
        let address = stray.addresses[lane];
        let target = match stray.region {
            Some(region) => target(region, address, stray.why == StrayKind::Freed),
            None if address < NEAR_NULL => Target::Null { offset: address },
            None => Target::Wild { address },
        };
        Touch { action: stray.kind.into(), bytes: stray.width, element_bytes, target }
    };
    let out_of_bounds = |lane| Fault::OutOfBounds { touch: touch(lane), also: Vec::new() };
    let (who, place) = (reporter.culprits(stray.at, stray.at.lanes), stray.region.map(place));
    match stray.why {
        StrayKind::Misaligned => {
            reporter.report(who, Cause::Misaligned, |lane| Fault::Misaligned(touch(lane)));
        }
        StrayKind::ReadOnly => {
            reporter.report(who, Cause::ReadOnly, |lane| Fault::ReadOnly(touch(lane)));
        }
        StrayKind::Freed => reporter.report(who, Cause::Freed(place), out_of_bounds),
        StrayKind::OutOfBounds => {
            let low = |&lane: &u32| {
                matches!(stray.region, Some(region) if {
                    region.offset(stray.addresses[lane as usize]) < 0
                })
            };
            let low_lanes = ones(who.lanes).filter(low).fold(0, |lanes, lane| lanes | 1 << lane);
            for (before, lanes) in [(true, low_lanes), (false, who.lanes & !low_lanes)] {
                if lanes != 0 {
                    let cause = Cause::OutOfBounds { place, before };
                    reporter.report(Culprits { lanes, ..who }, cause, out_of_bounds);
                }
            }
        }
    }
}

pub(super) fn trap(at: At, trap: &Trap, reporter: &mut Reporter) {
    reporter.report(reporter.culprits(at, at.lanes), Cause::Trap, |_| {
        Fault::Trap(match *trap {
            Trap::Instruction => Stop::Panic,
            Trap::NotCooperative => Stop::NotCooperative,
            Trap::Assert { ref message, .. } => Stop::Assertion { condition: message.clone() },
            Trap::BadFree { twice: true, .. } => Stop::DoubleFree,
            Trap::BadFree { address, .. } => Stop::BadFree { address },
            Trap::BadCall { address } => Stop::BadCall { address },
            Trap::BadJump { index } => Stop::BadJump { index },
            Trap::BadBarrier { id, threads } => Stop::BadBarrier { id, threads },
        })
    });
}

pub(super) fn bad_format(at: At, format: &BadFormat, reporter: &mut Reporter) {
    let who = reporter.culprits(at, at.lanes);
    reporter.report(who, Cause::BadFormat, |_| Fault::BadFormat(format.clone()));
}

pub(super) fn halt(at: At, halt: Halt, reporter: &mut Reporter) {
    let first_lane = 1 << at.lanes.trailing_zeros();
    reporter.report(reporter.culprits(at, first_lane), Cause::Halt, |_| match halt {
        Halt::StepLimit { limit, waiting } => {
            Fault::StepLimit { steps: limit, waiting, endless: false }
        }
        Halt::Endless { steps, waiting } => Fault::StepLimit { steps, waiting, endless: true },
        Halt::StackOverflow { depth } => Fault::Trap(Stop::StackOverflow { depth }),
        Halt::GpuStackOverflow { depth, bytes, limit } => {
            Fault::Trap(Stop::GpuStackOverflow { depth, bytes, limit })
        }
        Halt::Deadlock => Fault::Deadlock,
    });
}

pub(super) fn warp_sync(sync: &WarpSync, reporter: &mut Reporter) {
    if sync.outsiders != 0 {
        let who = reporter.culprits(sync.at, sync.outsiders);
        reporter.report(who, Cause::OutsideMask, |_| Fault::OutsideMask);
    }
    if sync.missing != 0 {
        let who = reporter.culprits(sync.at, sync.at.lanes);
        reporter.report(who, Cause::WarpMask, |_| Fault::WarpMask { missing: sync.missing });
    }
}

/// What `lane` does in `access`.
pub(super) fn touch(code: &Code, access: &Access, lane: usize) -> Touch {
    let target = target(access.region, access.addresses[lane], false);
    let element_bytes = code.element_bytes(access.at.site, access.width);
    Touch { action: access.kind.into(), bytes: access.width, element_bytes, target }
}

pub(super) fn target(region: &Region, address: u64, freed: bool) -> Target {
    let name = warplab_ptx::variable_name(&region.name);
    let buffer = Buffer { name, space: region.space, bytes: region.size, freed };
    Target::Buffer { buffer, offset: region.offset(address) }
}

impl From<AccessKind> for Action {
    fn from(kind: AccessKind) -> Self {
        match kind {
            AccessKind::Load => Self::Read,
            AccessKind::Store => Self::Write,
            AccessKind::Atomic => Self::Atomic,
        }
    }
}
