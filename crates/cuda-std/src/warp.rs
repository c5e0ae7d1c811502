//! Shuffles, votes, reductions and matches.
//!
//! Each takes a `mask` with one bit for each lane that takes part, usually `u32::MAX`, and waits
//! for those lanes. None of them orders memory accesses; `sync_warp` does.

use crate::{bf16, f16, gpu_only};

const LANES: u32 = 32;

/// The lanes that happen to be executing this call together, one bit for each.
///
/// Lanes that took the same branch need not be together, so this cannot say which did.
/// [`warp_vote_ballot`] before the branch can.
#[gpu_only]
#[inline(always)]
pub fn activemask() -> u32 {
    let lanes;
    // SAFETY: it only writes its result.
    unsafe { core::arch::asm!("activemask.b32 {};", out(reg32) lanes) };
    lanes
}

macro_rules! shuffles {
    ($($(#[$doc:meta])* $name:ident($operand:ident) = $mode:ident;)*) => {$(
        $(#[$doc])*
        ///
        /// `width` splits the warp into groups of that many lanes; 32 leaves it whole. A value
        /// takes one instruction for each 32 bits.
        ///
        /// # Panics
        /// If `width` is not 1, 2, 4, 8, 16 or 32.
        ///
        /// # Safety
        /// This lane and the one it reads are in `mask`, and every lane in `mask` that has not
        /// exited makes the same call.
        #[inline(always)]
        pub unsafe fn $name<T: WarpShuffleValue>(
            mask: u32,
            value: T,
            $operand: u32,
            width: u32,
        ) -> (T, bool) {
            T::shuffle(WarpShuffleMode::$mode, mask, value, $operand, width)
        }
    )*};
}

shuffles! {
    /// The `value` of the lane `delta` above this one, and `true`. Past the end of the group, it
    /// is this lane's own and `false`.
    warp_shuffle_down(delta) = Down;
    /// The `value` of the lane `delta` below this one, and `true`. Before the start of the group,
    /// it is this lane's own and `false`.
    warp_shuffle_up(delta) = Up;
    /// The `value` of the group's lane `idx % width`, and `true`.
    warp_shuffle_idx(idx) = Idx;
    /// The `value` of the lane whose number is this one's `^ lane_mask`, and `true`. If that lane
    /// is in a later group, it is this lane's own and `false`.
    warp_shuffle_xor(lane_mask) = Xor;
}

/// How a shuffle finds the lane to read.
#[doc(hidden)]
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum WarpShuffleMode {
    Idx,
    Up,
    Down,
    Xor,
}

/// A value that lanes can pass to each other.
pub trait WarpShuffleValue: Sized {
    /// Shuffles `value`, with `b` as the distance, index or lane mask.
    ///
    /// # Safety
    /// As for [`warp_shuffle_down`].
    unsafe fn shuffle(
        mode: WarpShuffleMode,
        mask: u32,
        value: Self,
        b: u32,
        width: u32,
    ) -> (Self, bool);
}

impl WarpShuffleValue for u32 {
    #[gpu_only]
    #[inline(always)]
    unsafe fn shuffle(
        mode: WarpShuffleMode,
        mask: u32,
        value: Self,
        b: u32,
        width: u32,
    ) -> (Self, bool) {
        core::assert!(
            core::matches!(width, 1 | 2 | 4 | 8 | 16 | 32),
            "a shuffle's width must be 1, 2, 4, 8, 16 or 32"
        );
        let (received, in_range): (u32, u32);
        // `$bound` is the lane where a group ends in the direction of reading.
        macro_rules! shfl {
            ($mode:literal, $bound:expr) => {
                core::arch::asm!(
                    concat!(
                        "{{ .reg .pred in_range; shfl.sync.", $mode, ".b32 {0}|in_range, {2}, {3}, {4}, {5};",
                        " selp.u32 {1}, 1, 0, in_range; }}"
                    ),
                    out(reg32) received,
                    out(reg32) in_range,
                    in(reg32) value,
                    in(reg32) b,
                    in(reg32) ((LANES - width) << 8) | $bound,
                    in(reg32) mask,
                )
            };
        }
        match mode {
            WarpShuffleMode::Idx => shfl!("idx", LANES - 1),
            WarpShuffleMode::Up => shfl!("up", 0),
            WarpShuffleMode::Down => shfl!("down", LANES - 1),
            WarpShuffleMode::Xor => shfl!("bfly", LANES - 1),
        }
        (received, in_range != 0)
    }
}

/// Shuffles each type as the integer that holds its bits.
macro_rules! shuffle_as_bits {
    ($($type:ty: |$value:ident| $to_bits:expr, |$bits:ident| $from_bits:expr;)*) => {$(
        impl WarpShuffleValue for $type {
            #[inline(always)]
            unsafe fn shuffle(
                mode: WarpShuffleMode,
                mask: u32,
                $value: Self,
                b: u32,
                width: u32,
            ) -> (Self, bool) {
                let ($bits, in_range) = WarpShuffleValue::shuffle(mode, mask, $to_bits, b, width);
                ($from_bits, in_range)
            }
        }
    )*};
}

shuffle_as_bits! {
    u8: |value| value as u32, |bits| bits as u8;
    i8: |value| value as u32, |bits| bits as i8;
    u16: |value| value as u32, |bits| bits as u16;
    i16: |value| value as u32, |bits| bits as i16;
    i32: |value| value as u32, |bits| bits as i32;
    i64: |value| value as u64, |bits| bits as i64;
    i128: |value| value as u128, |bits| bits as i128;
    f16: |value| value.to_bits(), |bits| f16::from_bits(bits);
    bf16: |value| value.to_bits(), |bits| bf16::from_bits(bits);
    f32: |value| value.to_bits(), |bits| f32::from_bits(bits);
    f64: |value| value.to_bits(), |bits| f64::from_bits(bits);
}

macro_rules! shuffle_in_halves {
    ($($type:ty: $half:ty),*) => {$(
        impl WarpShuffleValue for $type {
            #[inline(always)]
            unsafe fn shuffle(
                mode: WarpShuffleMode,
                mask: u32,
                value: Self,
                b: u32,
                width: u32,
            ) -> (Self, bool) {
                let (low, high) = (value as $half, (value >> <$half>::BITS) as $half);
                let (low, in_range) = <$half>::shuffle(mode, mask, low, b, width);
                let (high, _) = <$half>::shuffle(mode, mask, high, b, width);
                (((high as Self) << <$half>::BITS) | low as Self, in_range)
            }
        }
    )*};
}

shuffle_in_halves!(u64: u32, u128: u64);

/// The lanes in `mask` whose `predicate` is true, one bit for each.
///
/// # Safety
/// This lane is in `mask`, and every lane in `mask` that has not exited makes the same call.
#[gpu_only]
#[inline(always)]
pub unsafe fn warp_vote_ballot(mask: u32, predicate: bool) -> u32 {
    let lanes;
    core::arch::asm!(
        "{{ .reg .pred mine; setp.ne.u32 mine, {1}, 0; vote.sync.ballot.b32 {0}, mine, {2}; }}",
        out(reg32) lanes,
        in(reg32) predicate as u32,
        in(reg32) mask,
    );
    lanes
}

macro_rules! votes {
    ($($(#[$doc:meta])* $name:ident = $mode:literal;)*) => {$(
        $(#[$doc])*
        ///
        /// # Safety
        /// As for [`warp_vote_ballot`].
        #[gpu_only]
        #[inline(always)]
        pub unsafe fn $name(mask: u32, predicate: bool) -> bool {
            let carried: u32;
            core::arch::asm!(
                concat!(
                    "{{ .reg .pred mine, carried; setp.ne.u32 mine, {1}, 0;",
                    " vote.sync.", $mode, ".pred carried, mine, {2}; selp.u32 {0}, 1, 0, carried; }}"
                ),
                out(reg32) carried,
                in(reg32) predicate as u32,
                in(reg32) mask,
            );
            carried != 0
        }
    )*};
}

votes! {
    /// Whether `predicate` is true in every lane of `mask`.
    warp_vote_all = "all";
    /// Whether `predicate` is true in any lane of `mask`.
    warp_vote_any = "any";
}

/// Combines `value` over the lanes of `mask`, and gives each of them the result.
///
/// It is one instruction when the light compiler builds for sm_80 or later, and else five shuffles.
///
/// # Safety
/// This lane is in `mask`, and every lane in `mask` makes the same call.
#[inline(always)]
pub unsafe fn warp_reduce<T: WarpReduceValue>(mask: u32, value: T, op: WarpReductionOp) -> T {
    T::reduce(mask, value, op)
}

/// How [`warp_reduce`] combines values.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[repr(u32)]
pub enum WarpReductionOp {
    /// The sum, which wraps.
    Add,
    /// The least value.
    Min,
    /// The greatest value.
    Max,
    /// The bits that every value has.
    And,
    /// The bits that any value has.
    Or,
    /// The bits that an odd number of values have.
    Xor,
}

/// A value that [`warp_reduce`] takes.
pub trait WarpReduceValue: Sized {
    /// Combines `value` over the lanes of `mask`.
    ///
    /// # Safety
    /// As for [`warp_reduce`].
    unsafe fn reduce(mask: u32, value: Self, op: WarpReductionOp) -> Self;
}

#[cfg(target_feature = "compute_80")]
macro_rules! redux {
    ($op:literal, $ptx_type:literal, $mask:expr, $value:expr) => {{
        let result;
        core::arch::asm!(
            concat!("redux.sync.", $op, ".", $ptx_type, " {}, {}, {};"),
            out(reg32) result,
            in(reg32) $value,
            in(reg32) $mask,
        );
        result
    }};
}

macro_rules! reductions {
    ($($type:ty: $ptx_type:literal),*) => {$(
        impl WarpReduceValue for $type {
            #[cfg(target_feature = "compute_80")]
            #[inline(always)]
            unsafe fn reduce(mask: u32, value: Self, op: WarpReductionOp) -> Self {
                match op {
                    WarpReductionOp::Add => redux!("add", $ptx_type, mask, value),
                    WarpReductionOp::Min => redux!("min", $ptx_type, mask, value),
                    WarpReductionOp::Max => redux!("max", $ptx_type, mask, value),
                    WarpReductionOp::And => redux!("and", "b32", mask, value),
                    WarpReductionOp::Or => redux!("or", "b32", mask, value),
                    WarpReductionOp::Xor => redux!("xor", "b32", mask, value),
                }
            }

            // Each step leaves every lane with the result for a group twice as wide.
            #[cfg(not(target_feature = "compute_80"))]
            #[inline(always)]
            unsafe fn reduce(mask: u32, mut value: Self, op: WarpReductionOp) -> Self {
                let mut width = 1;
                while width < LANES {
                    if let Some(other) = read_sibling_group(mask, value, width) {
                        value = match op {
                            WarpReductionOp::Add => value.wrapping_add(other),
                            WarpReductionOp::Min => value.min(other),
                            WarpReductionOp::Max => value.max(other),
                            WarpReductionOp::And => value & other,
                            WarpReductionOp::Or => value | other,
                            WarpReductionOp::Xor => value ^ other,
                        };
                    }
                    width *= 2;
                }
                value
            }
        }
    )*};
}

reductions!(u32: "u32", i32: "s32");

/// With the warp split into pairs of groups of `width` lanes: the `value` of some lane in the
/// other group of this lane's pair, if `mask` has one there.
#[cfg(not(target_feature = "compute_80"))]
#[gpu_only]
#[inline(always)]
unsafe fn read_sibling_group<T: WarpShuffleValue>(mask: u32, value: T, width: u32) -> Option<T> {
    if mask == u32::MAX {
        return Some(warp_shuffle_xor(mask, value, width, LANES).0);
    }
    let lane: u32;
    core::arch::asm!("mov.u32 {}, %laneid;", out(reg32) lane);
    let first = (lane ^ width) & !(width - 1);
    let members = mask & (((1 << width) - 1) << first);
    // A lane with nothing to read must still take part, for those that read it.
    let source = if members == 0 { lane } else { members.trailing_zeros() };
    let (other, _) = warp_shuffle_idx(mask, value, source, LANES);
    (members != 0).then_some(other)
}

/// The lanes in `mask` whose `value` has the same bits as this lane's.
///
/// # Safety
/// This lane is in `mask`, and every lane in `mask` that has not exited makes the same call.
#[inline(always)]
pub unsafe fn warp_match_any<T: WarpMatchValue>(mask: u32, value: T) -> u32 {
    T::match_any(mask, value)
}

/// `Some(mask)` if `value` has the same bits in every lane of `mask`.
///
/// # Safety
/// As for [`warp_match_any`].
#[inline(always)]
pub unsafe fn warp_match_all<T: WarpMatchValue>(mask: u32, value: T) -> Option<u32> {
    T::match_all(mask, value)
}

/// A value that lanes can compare with each other's.
pub trait WarpMatchValue: Sized {
    /// The lanes that hold the same bits.
    ///
    /// # Safety
    /// As for [`warp_match_any`].
    unsafe fn match_any(mask: u32, value: Self) -> u32;

    /// `Some(mask)` if all lanes hold the same bits.
    ///
    /// # Safety
    /// As for [`warp_match_any`].
    unsafe fn match_all(mask: u32, value: Self) -> Option<u32>;
}

macro_rules! matches_of {
    ($bits:literal, $reg:ident: $($type:ty),*) => {$(
        impl WarpMatchValue for $type {
            #[gpu_only]
            #[inline(always)]
            unsafe fn match_any(mask: u32, value: Self) -> u32 {
                let lanes;
                core::arch::asm!(
                    concat!("match.any.sync.", $bits, " {}, {}, {};"),
                    out(reg32) lanes,
                    in($reg) value,
                    in(reg32) mask,
                );
                lanes
            }

            #[gpu_only]
            #[inline(always)]
            unsafe fn match_all(mask: u32, value: Self) -> Option<u32> {
                let lanes: u32;
                core::arch::asm!(
                    concat!("match.all.sync.", $bits, " {}, {}, {};"),
                    out(reg32) lanes,
                    in($reg) value,
                    in(reg32) mask,
                );
                // It gives no lanes when they differ, and at least this one otherwise.
                (lanes != 0).then_some(lanes)
            }
        }
    )*};
}

matches_of!("b32", reg32: u32, i32, f32);
matches_of!("b64", reg64: u64, i64, f64);
