//! A warp's rows: the frames of its calls, one after another.

use super::undefined::Shadow;
use crate::alu::lanes::{LANES, LaneFn, Mask, Row, lanes_of};
use crate::code::{Guard, Inputs, Source};

pub const ALL_LANES: Mask = Mask::MAX;

pub struct Stack<'a> {
    pub rows: Vec<Row>,
    pub shadow: Shadow,
    constants: &'a [Row],
    scratch: Row,
}

impl<'a> Stack<'a> {
    pub fn new(constants: &'a [Row]) -> Self {
        Self { rows: Vec::new(), shadow: Shadow::default(), constants, scratch: [0; LANES] }
    }

    /// An operand of the frame that starts at row `base`.
    #[inline]
    pub fn get(&self, base: usize, source: Source) -> &Row {
        match source {
            Source::Reg(reg) => &self.rows[base + reg as usize],
            Source::Constant(index) => &self.constants[index as usize],
        }
    }

    /// The lanes in which the guard holds, active or not.
    #[inline(always)]
    pub fn passing(&self, base: usize, guard: Guard) -> Mask {
        let row = self.get(base, guard.predicate);
        let mut set = 0;
        for (lane, &value) in row.iter().enumerate() {
            set |= (value as Mask & 1) << lane;
        }
        if guard.negated { !set } else { set }
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, lanes: Mask, values: &Row) {
        blend(&mut self.rows[row], lanes, values);
    }

    #[inline(always)]
    pub fn compute(&mut self, base: usize, lanes: Mask, run: LaneFn, dst: u32, inputs: &Inputs) {
        let (below, rest) = self.rows[base..].split_at_mut(dst as usize);
        let (destination, above) = rest.split_at_mut(1);
        let apart = lanes == ALL_LANES && !inputs.include_destination;
        let (out, own) = match apart {
            true => (&mut destination[0], &[][..]),
            false => (&mut self.scratch, &*destination),
        };
        let sides = [&*below, own, &*above, self.constants];
        let get =
            |input: usize| &sides[inputs.rows[input].0 as usize][inputs.rows[input].1 as usize];
        run(out, get(0), get(1), get(2), get(3));
        if !apart {
            blend(&mut destination[0], lanes, &self.scratch);
        }
    }

    /// Reads a lane's aligned value from the area that starts at `first_row`.
    #[inline]
    pub fn load(&self, first_row: usize, lane: usize, offset: u32, size: u32) -> u64 {
        self.rows[first_row + offset as usize / 8][lane] >> (offset % 8 * 8) & ones(size)
    }

    #[inline]
    pub fn store(&mut self, first_row: usize, lane: usize, offset: u32, size: u32, value: u64) {
        let word = &mut self.rows[first_row + offset as usize / 8][lane];
        let shift = offset % 8 * 8;
        *word = *word & !(ones(size) << shift) | (value & ones(size)) << shift;
    }
}

#[inline(always)]
fn blend(row: &mut Row, lanes: Mask, values: &Row) {
    match lanes {
        ALL_LANES => *row = *values,
        _ => lanes_of(lanes).for_each(|lane| row[lane] = values[lane]),
    }
}

#[inline]
fn ones(bytes: u32) -> u64 {
    u64::MAX >> (64 - 8 * bytes)
}

#[inline]
pub fn first_lane(lanes: Mask) -> usize {
    lanes.trailing_zeros() as usize % LANES
}

/// Visits the lanes in order, with a loop that the compiler can unroll when all are active.
#[inline(always)]
pub fn each_lane(lanes: Mask, mut visit: impl FnMut(usize)) {
    match lanes {
        ALL_LANES => {
            for lane in 0..LANES {
                visit(lane);
            }
        }
        _ => lanes_of(lanes).for_each(visit),
    }
}

/// Those of `lanes` that pass the test.
#[inline]
pub fn select(lanes: Mask, test: impl Fn(usize) -> bool) -> Mask {
    lanes_of(lanes).fold(0, |passed, lane| passed | Mask::from(test(lane)) << lane)
}

/// Cuts `lanes` into groups that have the same key, in order of their first lanes.
pub fn groups<K: PartialEq>(
    mut lanes: Mask,
    key: impl Fn(usize) -> K,
) -> impl Iterator<Item = (K, Mask)> {
    std::iter::from_fn(move || {
        let shared = key(lanes_of(lanes).next()?);
        let group = select(lanes, |lane| key(lane) == shared);
        lanes &= !group;
        Some((shared, group))
    })
}
