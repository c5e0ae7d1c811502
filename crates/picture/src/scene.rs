//! A capture, sorted for drawing: its arrays, each with a shape and the accesses that it got.

use crate::capture::{Capture, Compared};
use crate::ink::{HUE_COUNT, Ink};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use warplab_grid::{Dim3, Extent, Major, Shape, WARP_SIZE};
use warplab_sim::memory::{Region, RegionId, Space};
use warplab_sim::trace::{Access, Coverage, Step, Warp};

/// More arrays than this are left out.
const MOST_ARRAYS: usize = 12;

pub struct Scene<'a> {
    pub capture: &'a Capture,
    pub arrays: Vec<Array<'a>>,
    pub arrays_left_out: usize,
}

pub struct Array<'a> {
    pub region: &'a Region,
    pub name: String,
    pub shape: Shape,
    /// The shape is what the threads' indices suggest.
    pub inferred: bool,
    pub coverage: Option<&'a Coverage>,
    pub compared: Option<&'a Compared>,
    /// An element that nothing wrote is a fault.
    pub is_output: bool,
    /// Every warp's first access, then every warp's second, and so on.
    pub visits: Vec<Visit<'a>>,
}

/// One warp's access.
#[derive(Clone, Copy)]
pub struct Visit<'a> {
    /// The block's place in the window.
    pub block: usize,
    pub warp: u32,
    pub step: &'a Step,
    pub access: &'a Access,
    /// How many accesses the warp had made to the same array.
    turn: usize,
}

impl<'a> Scene<'a> {
    pub fn new(capture: &'a Capture) -> Self {
        let mut regions: BTreeMap<(RegionId, u64), (&Region, Vec<Visit>)> = BTreeMap::new();
        for Coverage { region, .. } in &capture.trace.coverage {
            regions.insert((region.id, region.base), (region, Vec::new()));
        }
        for (block, recorded) in capture.trace.blocks.iter().enumerate() {
            for (warp, steps) in (0..).zip(&recorded.warps) {
                for step in &steps.steps {
                    let Some(access @ Access { region: Some(region), .. }) = step.access() else {
                        continue;
                    };
                    let (_, visits) =
                        regions.entry((region.id, region.base)).or_insert((region, Vec::new()));
                    let earlier = visits.last().filter(|it| (it.block, it.warp) == (block, warp));
                    let turn = earlier.map_or(0, |earlier| earlier.turn + 1);
                    visits.push(Visit { block, warp, step, access, turn });
                }
            }
        }
        let arrays_left_out = regions.len().saturating_sub(MOST_ARRAYS);
        let mut regions: Vec<_> = regions.into_values().collect();
        let is_argument = |region: &Region| {
            capture.trace.coverage.iter().any(|it| it.is_argument && it.region == *region)
        };
        // The arguments, then shared memory, and last what `println!` and the like bring with them.
        regions.sort_by_key(|(it, _)| (!is_argument(it), it.space != Space::Shared));
        let mut arrays: Vec<Array> = Vec::new();
        for (region, visits) in regions.into_iter().take(MOST_ARRAYS) {
            let mut array = Array::new(capture, region, visits);
            let is_namesake =
                |it: &&Array| (&it.region.name, it.region.space) == (&region.name, region.space);
            if let earlier @ 1.. = arrays.iter().filter(is_namesake).count() {
                array.name += &format!(" #{}", earlier + 1);
            }
            arrays.push(array);
        }
        Self { capture, arrays, arrays_left_out }
    }

    pub fn array_of(&self, region: &Region) -> Option<usize> {
        self.arrays.iter().position(|array| array.region == region)
    }

    /// A block's place in the window.
    pub fn block(&self, index: Dim3) -> Option<usize> {
        self.capture.trace.blocks.iter().position(|block| block.index == index)
    }

    /// Neighbouring blocks never share one.
    pub fn hue(&self, block: usize) -> usize {
        let blocks = &self.capture.trace.blocks;
        let Dim3 { x, y, z } = blocks[block].index;
        let row = (self.capture.launch.grid.x as usize % HUE_COUNT).max(2);
        let by_position = x as usize + row * y as usize + 3 * z as usize;
        (if blocks.len() <= HUE_COUNT { block } else { by_position }) % HUE_COUNT
    }

    pub fn ink(&self, block: usize, warp: u32) -> Ink {
        Ink::Warp { hue: self.hue(block), odd: warp % 2 == 1 }
    }

    /// A thread's number in its block.
    pub fn thread_number(&self, thread: Dim3) -> u32 {
        let block = self.capture.launch.block;
        thread.x + block.x * (thread.y + block.y * thread.z)
    }

    /// The block's place in the window, and the thread's number, that the picture starts on.
    pub fn focus(&self) -> (usize, u32) {
        let found = self.capture.findings.iter().map(|finding| (finding.block, finding.thread));
        let mut named = self.capture.focus.into_iter().chain(found);
        let drawn = named
            .find_map(|(block, thread)| Some((self.block(block)?, self.thread_number(thread))));
        drawn.or_else(|| self.typical_thread()).unwrap_or((0, 0))
    }

    /// A thread of a full block with few zeros in its indices, since a zero hides the arithmetic.
    fn typical_thread(&self) -> Option<(usize, u32)> {
        let (blocks, size) = (&self.capture.trace.blocks, self.capture.launch.block);
        let accesses = |warp: &'a Warp| warp.steps.iter().filter(|step| step.access().is_some());
        let merit = |&block: &usize| {
            let steps = blocks[block].warps.iter().flat_map(accesses);
            let work: u32 = steps.map(|step| step.lanes.count_ones()).sum();
            let zeros = <[u32; 3]>::from(blocks[block].index).iter().filter(|&&at| at == 0).count();
            (Reverse(work), zeros)
        };
        let block = (0..blocks.len()).min_by_key(merit)?;
        let is_busy = |&thread: &u32| {
            let mut steps = accesses(&blocks[block].warps[(thread / WARP_SIZE) as usize]);
            steps.any(|step| step.lanes >> (thread % WARP_SIZE) & 1 == 1)
        };
        let usual =
            self.thread_number(Dim3::from_fn(|axis| [5, 2, 1][axis as usize].min(size[axis] - 1)));
        let mut threads = (0..=usual).rev().chain(usual..size.count() as u32);
        Some((block, threads.find(is_busy)?))
    }
}

impl<'a> Array<'a> {
    fn new(capture: &'a Capture, region: &'a Region, mut visits: Vec<Visit<'a>>) -> Self {
        visits.sort_by_key(|visit| visit.turn);
        let narrowest = visits.iter().map(|visit| u64::from(visit.access.width)).min().unwrap_or(4);
        // Nothing everyday is wider than 8 bytes, so a wider access is a vector of floats.
        let bytes = if narrowest > 8 { 4 } else { narrowest.max(1) };
        let flat = Shape::new(bytes, Extent::line(region.size / bytes), Major::Row);
        let given = capture.shapes.get(&region.base).copied().unwrap_or(flat);
        let inferred =
            (given.rank() == 1).then(|| infer(given, &visits, capture.launch.block)).flatten();
        let name = match (&*region.name, region.space) {
            ("", Space::Shared) => "shared",
            ("", Space::Local) => "local",
            ("", _) => "memory",
            (name, _) => name,
        };
        let coverage = capture.trace.coverage.iter().find(|coverage| coverage.region == *region);
        // The buffer of a later launch can have the same name.
        let lengths = [Some(given.count()), given.used.count()];
        let is_own = |it: &&Compared| it.array == name && lengths.contains(&Some(it.checked));
        let compared = coverage.and(capture.compared.iter().find(is_own));
        Self {
            region,
            name: crate::markup::clipped(name, 48),
            shape: inferred.unwrap_or(given),
            inferred: inferred.is_some(),
            coverage,
            compared,
            is_output: coverage.is_some_and(|it| is_output(capture, it, compared)),
            visits,
        }
    }

    /// Each block has its own.
    pub fn is_per_block(&self) -> bool {
        matches!(self.region.space, Space::Shared | Space::Local)
    }

    pub fn index(&self, offset: i64) -> i64 {
        offset.div_euclid(self.shape.element_bytes as i64)
    }

    /// The elements that a visit touches.
    pub fn elements(&self, visit: &Visit<'a>) -> impl Iterator<Item = i64> {
        let last = i64::from(visit.access.width) - 1;
        let offsets = visit.access.offsets.iter();
        offsets
            .flat_map(move |&offset| self.index(offset)..=self.index(offset.saturating_add(last)))
    }
}

/// A comparison knows. Without one, a buffer that is written is an output. One that is not even
/// touched may as well be an unused input, unless no other could be the output.
fn is_output(capture: &Capture, own: &Coverage, compared: Option<&Compared>) -> bool {
    if let Some(compared) = compared {
        // A wrong result may also be a write to what should have been left alone.
        let bytes = own.region.size / compared.checked.max(1);
        let is_missed = |&index: &u64| own.written.count(index * bytes..(index + 1) * bytes) == 0;
        let missed = own.region.size - own.written.count(0..own.region.size);
        return compared.places.iter().any(is_missed) || missed <= compared.wrong * bytes;
    }
    let could_be = |it: &Coverage| it.written.any() || !it.read.any();
    let is_alone = || capture.trace.coverage.iter().filter(|it| could_be(it)).count() == 1;
    own.written.any() || could_be(own) && capture.compared.is_empty() && is_alone()
}

/// The rows and slices of a flat buffer, from how far apart the first accesses of threads that are
/// neighbours in x, y and z lie.
fn infer(flat: Shape, visits: &[Visit], block: Dim3) -> Option<Shape> {
    let first = visits.first()?;
    let element = |thread: u32| {
        let same = |it: &&Visit| it.block == first.block && it.step.source == first.step.source;
        let visit = visits.iter().filter(same).find(|visit| visit.warp == thread / WARP_SIZE)?;
        let place = visit.step.active_lanes().position(|lane| lane == thread % WARP_SIZE)?;
        Some(visit.access.offsets[place] / flat.element_bytes as i64)
    };
    let neighbours = [(block.x, 1), (block.y, block.x), (block.z, block.x * block.y)];
    let neighbours = neighbours.into_iter().filter(|&(length, _)| length > 1);
    let mut strides: Vec<u64> =
        neighbours.filter_map(|(_, thread)| Some(element(thread)?.abs_diff(element(0)?))).collect();
    strides.retain(|&stride| stride > 0);
    strides.sort_unstable();
    let len = flat.count();
    let size = match strides[..] {
        [1, row] if row > 1 && len.is_multiple_of(row) => Extent::new(row, len / row, 1),
        [1, row, slice] if row > 1 && slice % row == 0 && len.is_multiple_of(slice) => {
            Extent::new(row, slice / row, len / slice)
        }
        _ => return None,
    };
    Some(Shape::new(flat.element_bytes, size, Major::Row)).filter(|shape| shape.rank() > 1)
}
