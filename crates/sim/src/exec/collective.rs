//! Warp syncs, shuffles, votes, matches and reductions.
//!
//! Lanes meet when all the live lanes of their member mask are at the same kind of instruction with
//! the same mask. As on Volta and later, it need not be the same instruction.

use super::block::Common;
use super::path::{Path, State, Warp};
use super::schedule::{Flow, Runner};
use super::stack::{Stack, first_lane, groups, select};
use super::{Context, undefined};
use crate::alu::lanes::{LANES, Mask, Row, lanes_of};
use crate::code::{Collective, CollectiveKind as Kind, End, Segment};
use crate::observe::{At, Site, WarpSync};
use crate::work;
use warplab_ptx::{self as ptx, ShuffleMode, VoteMode};

/// A path's share in a meeting.
pub struct Party<'p> {
    pub base: usize,
    pub function: u32,
    pub user_site: Site,
    pub lanes: Mask,
    pub op: &'p Collective,
}

impl<'p> Party<'p> {
    fn new(cx: &Context, path: &Path, lanes: Mask, op: &'p Collective) -> Self {
        let site = cx.program.segments[path.segment as usize].end_site();
        let user_site = cx.info.user_site(path.at(site, lanes));
        Self { base: path.frame.base, function: path.frame.layout.function, user_site, lanes, op }
    }
}

impl Runner<'_, '_> {
    /// The usual case, in which the path has every lane that it needs.
    pub fn meet(&mut self, segment: &Segment, op: &Collective) -> Flow {
        let members = *self.operand(op.members);
        let teams = || groups(self.path.lanes, |lane| members[lane] as Mask);
        if teams().any(|(members, lanes)| members & self.warp.live & !lanes != 0) {
            return Flow::Wait(State::Meeting);
        }
        for (members, lanes) in teams() {
            announce(
                self.block,
                self.path.at(segment.end_site(), lanes),
                op.kind,
                members,
                self.warp.live,
            );
            let parties = [Party::new(self.cx, &self.path, lanes, op)];
            undefined::exchange(self.cx, &mut self.warp.stack, self.path.warp, lanes, &parties);
            exchange(&mut self.warp.stack, lanes, &parties);
        }
        Flow::Go(segment.next)
    }
}

/// Lets one team of waiting lanes go on, once none of the warp's lanes is ready. A team that can
/// never be complete goes on as it is. False if all must wait for lanes that spin.
pub fn gather(cx: &Context, block: &mut Common, warp: &mut Warp) -> bool {
    let segment_of = |path: &Path| &cx.program.segments[path.segment as usize];
    let op_of = |path: &Path| match &segment_of(path).end {
        End::Collective(op) if path.state == State::Meeting => Some(op),
        _ => None,
    };
    let (mut wants, mut waiting) = ([(Kind::Sync, 0); LANES], 0);
    for (path, op) in warp.paths.iter().filter_map(|path| Some((path, op_of(path)?))) {
        let members = warp.stack.get(path.frame.base, op.members);
        lanes_of(path.lanes).for_each(|lane| wants[lane] = (op.kind, members[lane] as Mask));
        waiting |= path.lanes;
    }
    let teams = groups(waiting, |lane| wants[lane]);
    let teams = teams
        .map(|((kind, members), team)| (members & warp.live & !team != 0, kind, members, team));
    let Some((incomplete, kind, members, team)) = teams.min_by_key(|team| team.0) else {
        return false;
    };
    if incomplete && warp.any(State::Spinning) {
        return false;
    }
    let (mut parties, mut released) = (Vec::new(), Vec::new());
    for path in warp.paths.iter_mut().filter(|path| path.lanes & team != 0) {
        let (segment, lanes) = (segment_of(path), path.lanes & team);
        if lanes >> first_lane(team) & 1 != 0 {
            announce(block, path.at(segment.end_site(), team), kind, members, warp.live);
        }
        parties.extend(op_of(path).map(|op| Party::new(cx, path, lanes, op)));
        released.push(Path { state: State::Ready, ..path.split_off(lanes, segment.next) });
    }
    let expected = team | members & warp.live;
    undefined::exchange(cx, &mut warp.stack, released[0].warp, expected, &parties);
    exchange(&mut warp.stack, team, &parties);
    block.work += work::PER_LANE * LANES as u64;
    warp.paths.retain(|path| path.lanes != 0);
    warp.paths.append(&mut released);
    true
}

fn announce(block: &mut Common, at: At, kind: Kind, members: Mask, live: Mask) {
    block.work += work::WARP_WIDE + work::PER_LANE * u64::from(at.lanes.count_ones());
    let (missing, outsiders) = (members & live & !at.lanes, at.lanes & !members);
    let sync = WarpSync { at, orders_memory: kind == Kind::Sync, missing, outsiders };
    block.observers.tell(|observer| observer.warp_sync(&sync));
}

fn exchange(stack: &mut Stack, team: Mask, parties: &[Party]) {
    let [first, others @ ..] = parties else { return };
    if first.op.kind == Kind::Sync {
        return;
    }
    // A shuffle from a lane outside the team reads whatever that lane has in the same register.
    let mut inputs = first.op.src.map(|source| *stack.get(first.base, source));
    for party in others {
        for (input, &source) in inputs.iter_mut().zip(&party.op.src) {
            lanes_of(party.lanes)
                .for_each(|lane| input[lane] = stack.get(party.base, source)[lane]);
        }
    }
    for party in parties.iter().filter(|party| party.op.negated) {
        lanes_of(party.lanes).for_each(|lane| inputs[0][lane] ^= 1);
    }
    let results = results(first.op.kind, team, &inputs);
    for party in parties {
        for (dst, values) in party.op.dst.iter().zip(&results) {
            dst.iter().for_each(|&dst| stack.set(party.base + dst as usize, party.lanes, values));
        }
    }
}

/// Each lane's result, and its predicate.
fn results(kind: Kind, team: Mask, [values, lane_operands, clamps]: &[Row; 3]) -> [Row; 2] {
    let uniform = |value: u64, predicate: bool| [[value; LANES], [predicate.into(); LANES]];
    let mut results = uniform(0, false);
    match kind {
        Kind::Sync => {}
        Kind::Shuffle(mode) => {
            for lane in lanes_of(team) {
                let source = shuffle_source(mode, lane, lane_operands[lane], clamps[lane]);
                results[0][lane] = values[source.unwrap_or(lane)] & ptx::Type::B32.mask();
                results[1][lane] = source.is_some().into();
            }
        }
        Kind::Vote(mode) => {
            let ayes = select(team, |lane| values[lane] & 1 != 0);
            let outcome = match mode {
                VoteMode::All => (ayes == team).into(),
                VoteMode::Any => (ayes != 0).into(),
                VoteMode::Uniform => (ayes == 0 || ayes == team).into(),
                VoteMode::Ballot => ayes.into(),
            };
            results = uniform(outcome, false);
        }
        Kind::Match { all, ty } => {
            for (_, equal) in groups(team, |lane| values[lane] & ty.mask()) {
                if all {
                    return if equal == team { uniform(team.into(), true) } else { results };
                }
                lanes_of(equal).for_each(|lane| results[0][lane] = equal.into());
            }
        }
        Kind::Reduce(op, ty) => {
            let combine =
                |total, value| crate::alu::atomic(op, ty, ptx::Space::Shared, total, value, 0);
            let total = lanes_of(team).map(|lane| values[lane] & ty.mask()).reduce(combine);
            results = uniform(total.unwrap_or(0), false);
        }
    }
    results
}

/// The lane that `lane` reads, or `None` if that is out of range. `clamp` holds the last lane of a
/// sub-warp in its low bits and, from bit 8, the bits of a lane number that select the sub-warp.
pub fn shuffle_source(mode: ShuffleMode, lane: usize, operand: u64, clamp: u64) -> Option<usize> {
    let five_bits = |value: u64| value as usize % LANES;
    let (operand, sub_warp) = (five_bits(operand), five_bits(clamp >> 8));
    let first = lane & sub_warp;
    let bound = first | five_bits(clamp) & !sub_warp;
    let source = match mode {
        ShuffleMode::Up => return lane.checked_sub(operand).filter(|&source| source >= bound),
        ShuffleMode::Down => lane + operand,
        ShuffleMode::Butterfly => lane ^ operand,
        ShuffleMode::Index => first | operand & !sub_warp,
    };
    (source <= bound).then_some(source)
}
