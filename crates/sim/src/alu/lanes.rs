//! A register as the 32 lanes of a warp, and the shape of an instruction over it.

/// Lanes in a warp.
pub const LANES: usize = 32;

/// One register, for every lane of a warp.
///
/// Each value is zero-extended from the register's width, and a predicate is 0 or 1.
pub type Row = [u64; LANES];

/// A set of lanes: bit `i` is lane `i`.
pub type Mask = u32;

/// A pure instruction: `out = f(a, b, c, d)` in every lane, with unused inputs ignored.
///
/// Inactive lanes are computed too, from whatever they hold, so it must accept any bits. The engine
/// applies the mask, and `out` is never one of the inputs.
pub type LaneFn = fn(out: &mut Row, a: &Row, b: &Row, c: &Row, d: &Row);

/// The lanes of `mask`, lowest first.
pub fn lanes_of(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The positions of the ones in `mask`, lowest first.
pub(crate) fn ones(mask: u32) -> impl Iterator<Item = u32> {
    lanes_of(mask).map(|position| position as u32)
}
