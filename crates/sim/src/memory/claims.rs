//! What the blocks of a parallel launch have done to each buffer, and whether those uses agree.
//!
//! Three kinds of access are sound in parallel only while a buffer sees no other kind:
//!
//! - Atomics whose result nobody reads are logged, and applied in block order.
//! - So are stores that look like `*changed = 1`.
//! - Loads from a buffer that the first block only read are spared the race check.
//!
//! The last two are guesses. A wrong one costs a second parallel run that makes none.

use super::PerBuffer;
use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};

#[derive(Clone, Copy)]
pub enum Claim {
    Read,
    Write,
    Flag,
    Atomic { width: u32 },
}

/// How an access stands to those of other threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// Nothing is known of them.
    Any,
    /// The launch never writes to the buffer.
    ReadOnly,
    /// The buffer sees only atomics of this width, or only flag stores. They reach memory later,
    /// in block order, so an atomic's `values` are its operands.
    Deferred,
}

/// Why a parallel run must be thrown away. The greater reason counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Upset {
    WrongGuess = 1,
    NeedsOrder = 2,
}

const READ: u32 = 1;
const WRITTEN: u32 = 2;
const TAKEN_AS_READ_ONLY: u32 = 4;
const FLAG: u32 = 8;
/// Times the width, which is a power of two.
const ATOMIC: u32 = 16;

#[derive(Default)]
pub struct Claims {
    buffers: PerBuffer<AtomicU32>,
    guessing: bool,
    upsets: AtomicU8,
}

impl Claims {
    pub fn new(guessing: bool) -> Self {
        Self { guessing, ..Self::default() }
    }

    /// `None` if the claim does not agree with earlier ones.
    #[inline]
    pub fn claim(&self, buffer: u32, claim: Claim) -> Option<Sharing> {
        let new = match claim {
            Claim::Read => READ,
            Claim::Flag if self.guessing => FLAG,
            Claim::Write | Claim::Flag => WRITTEN,
            Claim::Atomic { width } => ATOMIC * width,
        };
        let uses = self.buffers.get_or_init(buffer, AtomicU32::default);
        let mut all = uses.load(Relaxed);
        if all & new == 0 {
            all = uses.fetch_or(new, Relaxed) | new;
        }
        match all {
            _ if all & !(READ | WRITTEN) == 0 => return Some(Sharing::Any),
            _ if all == READ | TAKEN_AS_READ_ONLY => return Some(Sharing::ReadOnly),
            _ if all == new => return Some(Sharing::Deferred),
            ATOMIC.. => self.upset(Upset::NeedsOrder),
            _ => self.upset(Upset::WrongGuess),
        }
        None
    }

    /// Guesses that no block will write to the buffers that have only been read so far.
    pub fn guess_read_only(&self) {
        for (_, uses) in self.buffers.iter().filter(|_| self.guessing) {
            if uses.load(Relaxed) == READ {
                uses.store(READ | TAKEN_AS_READ_ONLY, Relaxed);
            }
        }
    }

    pub fn upset(&self, why: Upset) {
        self.upsets.fetch_max(why as u8, Relaxed);
    }

    pub fn verdict(&self) -> Result<(), Upset> {
        match self.upsets.load(Relaxed) {
            0 => Ok(()),
            1 => Err(Upset::WrongGuess),
            _ => Err(Upset::NeedsOrder),
        }
    }
}
