//! Where a kernel's shared arrays and a function's locals lie.

use super::FrameLayout;
use crate::Error;
use crate::memory::address::{MOST_AREA_BYTES, SharedMap};
use crate::memory::{Region, RegionId, Space};
use warplab_ptx as ptx;

/// Rows for the operands that one instruction must compute first: a vector of 8, and an address.
const TEMPORARIES: u32 = 9;
const DYNAMIC_ALIGN: u32 = 16;

pub struct SharedLayout {
    pub map: SharedMap,
    /// The static arrays, then dynamic shared memory with no size yet.
    pub regions: Vec<Region>,
    pub static_bytes: u64,
}

impl SharedLayout {
    /// Places the shared arrays among `variables`, and puts their addresses in `addresses`.
    pub fn new(
        module: &ptx::Module,
        kernel: usize,
        variables: &[usize],
        addresses: &mut [u64],
    ) -> Result<Self, Error> {
        let shared = variables.iter().filter(|&&i| module.variables[i].space == ptx::Space::Shared);
        let (dynamic, fixed): (Vec<usize>, Vec<usize>) =
            shared.partition(|&&i| module.variables[i].external);
        Error::check_limit("shared arrays", fixed.len() as u64, SharedMap::MOST_ARRAYS as u64)?;
        let map = SharedMap::new(fixed.len() + 1);
        let mut regions = Vec::new();
        let mut place = |name: &str, start, size| {
            let (id, base) =
                (RegionId::Shared(regions.len() as u32), map.base(regions.len(), start));
            regions.push(Region { id, space: Space::Shared, name: name.into(), base, size, start });
            base
        };
        let (starts, end) = pack(fixed.iter().map(|&i| &module.variables[i]));
        Error::check_limit("bytes of static shared memory", end, u32::MAX.into())?;
        for (&i, start) in fixed.iter().zip(starts) {
            addresses[i] = place(&module.variables[i].name, start, module.variables[i].size);
        }
        let align =
            dynamic.iter().map(|&i| module.variables[i].align).fold(DYNAMIC_ALIGN, u32::max);
        Error::check_limit("bytes of shared alignment", align.into(), 64 << 10)?;
        let name = dynamic.first().map_or("dynamic shared memory", |&i| &module.variables[i].name);
        let base = place(name, end.next_multiple_of(align.into()), 0);
        dynamic.iter().for_each(|&i| addresses[i] = base);
        Ok(Self { map, regions, static_bytes: module.static_shared_bytes(kernel) })
    }
}

/// A function's frame, and where each of its locals starts.
pub fn frame(function: u32, body: &ptx::Body) -> Result<(FrameLayout, Vec<u64>), Error> {
    let (starts, local_bytes) = pack(body.locals.iter());
    Error::check_limit("bytes of local memory per thread", local_bytes, MOST_AREA_BYTES)?;
    Error::check_limit("bytes of parameters", body.param_bytes.into(), MOST_AREA_BYTES)?;
    let registers = body.registers.len() as u32 + TEMPORARIES;
    let layout = FrameLayout {
        function,
        registers,
        param_bytes: body.param_bytes,
        local_bytes: local_bytes as u32,
    };
    Ok((layout, starts))
}

/// Each variable's start when they follow each other, and the end of the last. Sums saturate.
fn pack<'a>(variables: impl Iterator<Item = &'a ptx::Variable>) -> (Vec<u64>, u64) {
    let mut end = 0u64;
    let starts = variables.map(|variable| {
        let start = end.checked_next_multiple_of(variable.align.into()).unwrap_or(u64::MAX);
        end = start.saturating_add(variable.size);
        start
    });
    (starts.collect(), end)
}
