//! The words for a data race.

use super::phrases::listed;
use super::{Action, Clues, Finding, Hazard, Inputs, Race, Wording};
use crate::memory::Space;

pub(super) fn data_race(finding: &Finding, race: &Race) -> Wording {
    let Race { touch, other, other_action, .. } = race;
    let place = touch.place();
    let (title, note, help): (_, _, String) = match race.hazard {
        Hazard::Unordered => (
            format!("two threads race on {place}"),
            why_unordered(finding, race),
            remedy(finding, race),
        ),
        Hazard::SameValue => (
            format!("two threads write the same value to one place in {place}"),
            why_unordered(finding, race),
            match is_by_position(finding) && is_on_one_line(finding, race) {
                true => shared_index(finding, race),
                false => "let one thread write it, or give each thread its own index".into(),
            },
        ),
        Hazard::BlockScope => (
            format!("two blocks race on {place}, through an atomic of block scope"),
            "block scope (`.cta`) makes an access atomic only for the threads of its own block",
            "give both accesses device scope".into(),
        ),
        Hazard::MixedWidths => (
            format!("two threads race on {place}, with accesses of different widths"),
            "atomic and volatile accesses may meet only if they cover the very same bytes",
            "use one width for this place, or order the two".into(),
        ),
        Hazard::NoAcquire => (
            format!("plain read of {place} after a flag that was read with no acquire"),
            "the writer's fence is half of a hand-over; without the other, a GPU may read an old value",
            "put a fence that reaches the writer between the flag and this read, or read the flag with acquire".into(),
        ),
        Hazard::VolatileUpdate => (
            format!("two threads update {place} by a volatile read and write"),
            "each access is legal, but nothing orders the two updates, so one can be lost",
            match finding.clues.hands_over {
                true => "fence after taking the lock, and again before freeing it",
                false => "update it with an atomic, or give each thread its own element",
            }
            .into(),
        ),
    };
    let label = format!("{} {}", finding.who(finding.thread, finding.block), touch.describe());
    let mut wording = Wording::new(title, label, help);
    let opponent = finding.who(other.thread, other.block);
    let label = format!("{opponent} {} the same place", other_action.verb());
    wording.other = Some((other.source.clone(), label));
    wording.note(note)
}

fn why_unordered(finding: &Finding, race: &Race) -> &'static str {
    match () {
        _ if finding.block != race.other.block && race.syncs_grid => {
            "blocks run in any order between one `grid.sync()` and the next"
        }
        _ if finding.block != race.other.block => {
            "blocks run in any order, and no barrier reaches across them"
        }
        _ if race.same_warp => {
            "they share a warp, but only a warp sync or barrier orders its lanes"
        }
        _ => "nothing orders the two, so a GPU may run them either way round",
    }
}

fn remedy(finding: &Finding, race: &Race) -> String {
    let actions = [race.touch.action, race.other_action];
    let same_block = finding.block == race.other.block;
    let both_write = !actions.contains(&Action::Read);
    let in_global = race.touch.space() == Some(Space::Global);
    let same_line = is_on_one_line(finding, race);
    match () {
        _ if race.syncs_grid && !same_block && both_write && same_line => {
            return shared_index(finding, race);
        }
        _ if race.syncs_grid && !same_block => "put a `grid.sync()` between the two",
        _ if actions.contains(&Action::Atomic) && !both_write && in_global => {
            "if any of its values will do, read it with a volatile or atomic load; else read it after a barrier or, if other blocks update it, in another launch"
        }
        _ if actions.contains(&Action::Atomic) && same_block => {
            "put a barrier between the two or, if either order will do, make both atomic"
        }
        _ if actions.contains(&Action::Atomic) => {
            "move one of them to another launch or, if either order will do, make both atomic"
        }
        _ if finding.clues.hands_over && race.has_flags && (both_write || !same_block) => {
            "to hand it over, the thread that raises the flag or frees the lock must fence for the device just before, with a barrier first if others wrote; the thread that takes over must fence just after"
        }
        _ if both_write && same_line => return shared_index(finding, race),
        _ if both_write && same_block => {
            "give each thread its own element, or put a barrier between the two"
        }
        _ if both_write => "give each block its own elements, or move one write to another launch",
        _ if same_block => "put a barrier between the two, which every thread of the block reaches",
        _ => "write to a second buffer, or do the reading in another launch",
    }
    .into()
}

fn is_on_one_line(finding: &Finding, race: &Race) -> bool {
    let (here, there) = (&finding.source, &race.other.source);
    (&here.file, here.line) == (&there.file, there.line)
}

/// Whether the index comes from the thread's position, and from nothing that it read.
fn is_by_position(finding: &Finding) -> bool {
    let index = finding.clues.index;
    index.intersects(Inputs::POSITION) && !index.contains(Inputs::MEMORY)
}

/// Two threads run one write at one index. An atomic helps only if they are meant to share it.
fn shared_index(finding: &Finding, race: &Race) -> String {
    const OWN: &str = "give each thread its own element";
    const IF_MEANT: &str = "or, if they are meant to share one, update it with an atomic";
    let Clues { index, updates, .. } = finding.clues;
    let apart =
        Inputs::between([finding.thread, finding.block], [race.other.thread, race.other.block]);
    let by_position = is_by_position(finding);
    match () {
        _ if index.contains(Inputs::UNKNOWN) && updates => format!("{OWN} {IF_MEANT}"),
        _ if index.contains(Inputs::UNKNOWN) => OWN.into(),
        _ if !by_position && updates => format!("update it with an atomic, or {OWN}"),
        _ if !by_position => format!("let one thread write it, or {OWN}"),
        _ if !index.intersects(apart) => {
            let (whose, part) = match apart.intersects(Inputs::BLOCK) {
                true => ("block", Inputs::BLOCK),
                false => ("thread", Inputs::THREAD),
            };
            let axes = listed(&(apart & part).axes());
            let slip = format!("the index leaves out the {whose}'s {axes}: {OWN}");
            if updates { format!("{slip} {IF_MEANT}") } else { slip }
        }
        _ if updates && index.contains(Inputs::FOLDED) => format!("{OWN} {IF_MEANT}"),
        _ => "both come to one index: check its formula, and the guard or stride that should keep them apart".into(),
    }
}
