//! Work: a repeatable measure of what the simulator has done, in units of one plain instruction.
//!
//! Time slices and the default limit count work, not steps, so that a loop of cheap instructions
//! and a loop of dear ones are both stopped within half a minute.

/// What the warps of a block may do between them when no step limit is given.
pub const BLOCK_LIMIT: u64 = 1 << 30;
/// What waiting blocks may do between them while nothing changes, before each runs alone.
pub const IDLE_LIMIT: u64 = 1 << 25;
/// What a warp does before the next one has a turn.
pub const SLICE: u64 = 1 << 16;

/// For going from one straight run of instructions to the next.
pub const PER_SEGMENT: u64 = 4;
/// For finding the lanes that pass a guard.
pub const GUARD: u64 = 2;
/// Beyond its one unit, for a division, a root or a fused multiply-add.
pub const DEAR_ARITHMETIC: u64 = 8;
/// A result that only some lanes keep is copied lane by lane, and so many lanes make a unit.
pub const LANES_PER_BLEND: u64 = 4;
/// Beyond its one unit, for an instruction that reaches memory or other lanes.
pub const WARP_WIDE: u64 = 8;
/// For each lane of an instruction that runs lane by lane.
pub const PER_LANE: u64 = 2;
pub const PER_LANE_COMPUTED: u64 = 6;
pub const PER_LANE_STRIDED: u64 = 3;
/// The checks keep a record for each lane that is far from the next, not one for the warp.
pub const PER_LANE_APART: u64 = 12;
/// With no pattern in global memory, those records also miss the host's cache.
pub const PER_LANE_SCATTERED: u64 = 48;
pub const PER_LANE_ORDERED: u64 = 8;
pub const PER_LANE_SYSTEM_CALL: u64 = 128;
pub const PER_PRINTED_BYTE: u64 = 4;

// What the checks do. It counts toward the limit but not toward a turn, so that warps interleave
// alike with the checks on and off.

/// For each lane of an instruction that has an undefined value.
pub const PER_LANE_UNDEFINED: u64 = 16;
/// For each run of lanes that the race check keeps a record of.
pub const PER_RECORD: u64 = 16;
/// For each lane that is compared with an earlier access by itself.
pub const PER_LANE_COMPARED: u64 = 2;
pub const PER_REPORT: u64 = 16;
