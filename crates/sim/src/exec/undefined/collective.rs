//! Undefined values in shuffles, votes, matches and reductions.

use super::Taint;
use crate::alu::lanes::{LANES, Mask, lanes_of};
use crate::code::CollectiveKind as Kind;
use crate::exec::Context;
use crate::exec::collective::{Party, shuffle_source};
use crate::exec::stack::{Stack, select};
use crate::observe::{Birth, Unset};
use warplab_ptx::VoteMode;

/// Gives the results of a meeting their taints, before it takes place. `expected` is the team, and
/// the lanes that it waited for in vain, which have a finding of their own.
#[inline]
pub fn exchange(cx: &Context, stack: &mut Stack, warp: u32, expected: Mask, parties: &[Party]) {
    let shuffles = parties.iter().any(|party| matches!(party.op.kind, Kind::Shuffle(_)));
    if stack.shadow.in_registers || cx.checks && shuffles && expected != Mask::MAX {
        taint_results(cx, stack, warp, expected, parties);
    }
}

#[cold]
fn taint_results(cx: &Context, stack: &mut Stack, warp: u32, expected: Mask, parties: &[Party]) {
    let birth = |party: &Party, lane: usize, cause| Birth {
        site: party.user_site,
        thread: warp * LANES as u32 + lane as u32,
        cause,
    };
    let operand = |stack: &Stack, party: &Party, index: usize, lane: usize| {
        let taint = stack.shadow.of_source(party.base, party.op.src[index], lane)?;
        Some(taint.read_by(|| birth(party, lane, Unset::Register)))
    };
    let (mut values, mut team, mut ayes) = ([None; LANES], 0, 0);
    for party in parties {
        lanes_of(party.lanes).for_each(|lane| values[lane] = operand(stack, party, 0, lane));
        let row = stack.get(party.base, party.op.src[0]);
        ayes |= select(party.lanes, |lane| (row[lane] & 1 == 1) != party.op.negated);
        team |= party.lanes;
    }
    let tainted = select(team, |lane| values[lane].is_some());
    let any = values.into_iter().fold(None, Taint::join);
    let computed =
        |taint: Option<Taint>, bits: u64| Taint { may_be_padding: false, ..taint? }.with_bits(bits);
    for party in parties {
        let masks = &cx.program.registers[party.function as usize].masks;
        for lane in lanes_of(party.lanes) {
            let results = match party.op.kind {
                Kind::Shuffle(mode) => {
                    let [choice, clamp] =
                        [1, 2].map(|at| stack.get(party.base, party.op.src[at])[lane]);
                    let from = shuffle_source(mode, lane, choice, clamp).unwrap_or(lane);
                    let absent = (expected >> from & 1 == 0).then(|| Taint {
                        bits: u32::MAX.into(),
                        birth: birth(party, lane, Unset::Shuffle { lane: from as u32 }),
                        may_be_padding: false,
                    });
                    let chooser = operand(stack, party, 1, lane).or(operand(stack, party, 2, lane));
                    let chooser = computed(chooser, u64::MAX);
                    [chooser.or(absent).or(values[from]), chooser]
                }
                Kind::Vote(VoteMode::Ballot) => [computed(any, tainted.into()), None],
                Kind::Vote(VoteMode::Any) if ayes & !tainted != 0 => [None; 2],
                Kind::Vote(VoteMode::All) if team & !ayes & !tainted != 0 => [None; 2],
                _ => [computed(any, u64::MAX); 2],
            };
            for (dst, taint) in party.op.dst.into_iter().zip(results) {
                let Some(dst) = dst.map(|dst| dst as usize) else { continue };
                let taint = taint.and_then(|taint| taint.with_bits(taint.bits & masks[dst]));
                stack.shadow.set(party.base + dst, lane, taint);
            }
        }
    }
}
