//! Tells the copy of a struct with its padding from the copy of a value that was never set.
//!
//! PTX has no structs. What shows one is that a thread moves several neighbouring pieces at once,
//! and that padding never starts a struct, nor any stretch of it as long as its alignment.

use crate::observe::{LaunchInfo, Site};
use warplab_ptx::{Access, Async, Instruction, Op};

/// How many instructions away the other pieces of one copy are looked for.
const REACH: usize = 16;
/// The alignment that a struct is taken to have, unless it is moved in wider pieces.
const USUAL_ALIGNMENT: u64 = 8;

/// The loads, or the stores, that seem to move one value.
#[derive(Default)]
pub struct Pieces {
    pub count: usize,
    bytes: u64,
    widest: u64,
    are_like_scalars: bool,
    /// How far the first starts before the instruction's own.
    pub lead: u64,
}

impl Pieces {
    pub fn around(info: &LaunchInfo, site: Site) -> Self {
        let mut pieces = Self { are_like_scalars: true, ..Self::default() };
        let own = info.instruction(site);
        if let Op::Async(Async::Copy { bytes, .. }) = own.op {
            return Self { count: 1, bytes: bytes.into(), widest: bytes.into(), ..Self::default() };
        }
        let Some((stores, access, _)) = moved(own) else { return pieces };
        let place = info.sites[site as usize];
        let near = |other: &Site| {
            info.sites.get(*other as usize).is_some_and(|it| it.function == place.function)
        };
        for other in (site.saturating_sub(REACH as u32)..=site + REACH as u32).filter(near) {
            let instruction = info.instruction(other);
            let Some((_, theirs, elements)) = moved(instruction).filter(|it| it.0 == stores) else {
                continue;
            };
            let apart = access.address.offset.wrapping_sub(theirs.address.offset);
            let same_base = theirs.address.base == access.address.base;
            // An unoptimised build computes some pieces' addresses afresh.
            let same_statement = own.source.is_some()
                && (instruction.source, theirs.ty) == (own.source, access.ty)
                && access.address.offset != 0;
            if other == site
                || theirs.space == access.space && apart != 0 && (same_base || same_statement)
            {
                let width = u64::from(theirs.ty.bytes()) * elements as u64;
                (pieces.count, pieces.bytes) = (pieces.count + elements, pieces.bytes + width);
                pieces.widest = pieces.widest.max(width);
                pieces.are_like_scalars &= elements == 1 && theirs.ty == access.ty;
                pieces.lead = pieces.lead.max(if same_base { apart.max(0) as u64 } else { 0 });
            }
        }
        pieces
    }

    /// One word that is written in part is more likely a store of the wrong type.
    pub fn may_be_struct(&self) -> bool {
        self.count > 1 || self.bytes >= USUAL_ALIGNMENT
    }

    /// The byte that must be defined if padding lies at `position`, in shared or global memory.
    /// There, scalars of one type are more often an array's elements than an enum's tag and unused
    /// payload. A copy by bytes may be of anything.
    pub fn anchor(&self, position: u64) -> u64 {
        match self.are_like_scalars && self.widest > 1 {
            true => position - position % self.widest,
            false => self.local_anchor(position),
        }
    }

    /// The same in local memory.
    pub fn local_anchor(&self, position: u64) -> u64 {
        let alignment = self.bytes.next_power_of_two().min(self.widest.max(USUAL_ALIGNMENT));
        position - position % alignment
    }
}

/// Whether it is a store, its access, and the elements of its vector.
fn moved(instruction: &Instruction) -> Option<(bool, &Access, usize)> {
    match &instruction.op {
        Op::Load { access, dst } => Some((false, access, dst.len())),
        Op::Store { access, src } => Some((true, access, src.len())),
        _ => None,
    }
}
