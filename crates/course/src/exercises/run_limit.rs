//! When a launch of an answer is stopped. Nothing here is a time, so a busy machine changes no mark.

use warplab_debug::panics::STEPS_PER_STEP;

#[derive(Clone, Copy)]
pub struct RunLimit {
    /// Instructions of one warp, which ends an endless loop in a blink.
    steps: u64,
    /// The simulator's work for all warps, since an answer may start many, or give them dear steps.
    work: u64,
    is_unoptimised: bool,
}

/// Some seconds' worth, which leaves room for a `println!` in every thread.
const LEAST_WORK: u64 = 1 << 28;
/// Less than the factor for steps, since the limit's own room is not slowed.
const UNOPTIMISED_WORK: u64 = 4;

impl RunLimit {
    /// Enough to try every block size and print each.
    pub const FOR_LAUNCH_FUNCTION: Self =
        Self { steps: 4_000_000, work: LEAST_WORK, is_unoptimised: false };

    /// Enough for one thread to do all that the solution's warps do in so many instructions.
    pub fn beside(instructions: u64) -> Self {
        let (steps, work) = (20_000 + 64 * instructions, LEAST_WORK + 1024 * instructions);
        Self { steps, work, is_unoptimised: false }
    }

    /// The same for a debug build.
    pub fn unoptimised(self) -> Self {
        Self { is_unoptimised: true, ..self }
    }

    pub fn steps(self) -> u64 {
        self.steps * if self.is_unoptimised { STEPS_PER_STEP } else { 1 }
    }

    pub fn work(self) -> u64 {
        self.work * if self.is_unoptimised { UNOPTIMISED_WORK } else { 1 }
    }
}
