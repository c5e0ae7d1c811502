//! The 64 bits of an `mbarrier`. PTX leaves their layout open, so this one is the simulator's own.

/// A barrier counts up to 2^20 - 1 arrivals.
const COUNT_BITS: u32 = 20;
const COUNT: u64 = (1 << COUNT_BITS) - 1;

/// From the lowest bit: the arrivals that this phase still waits for, those that each phase
/// expects, and the number of the phase.
fn state(pending: u64, expected: u64, phase: u64) -> u64 {
    pending | expected << COUNT_BITS | phase << (2 * COUNT_BITS)
}

pub fn new(count: u64) -> u64 {
    state(count & COUNT, count & COUNT, 0)
}

pub fn pending(state: u64) -> u64 {
    state & COUNT
}

pub fn phase(state: u64) -> u64 {
    state >> (2 * COUNT_BITS)
}

/// As it does when a phase has just begun.
pub fn awaits_all(state: u64) -> bool {
    pending(state) == state >> COUNT_BITS & COUNT
}

pub fn arrive(old: u64, count: u64, drop: bool) -> u64 {
    let expected = (old >> COUNT_BITS & COUNT).saturating_sub(if drop { count } else { 0 });
    match pending(old).saturating_sub(count) {
        0 if count > 0 => state(expected, expected, phase(old) + 1),
        left => state(left, expected, phase(old)),
    }
}

/// Only this phase and the one before can be asked about, so a parity names either.
pub fn is_over(state: u64, asked: u64) -> bool {
    (phase(state) ^ asked) & 1 == 1
}
