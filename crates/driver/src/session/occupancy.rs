//! How many blocks of a function an SM holds.

use super::Session;
use crate::protocol::{Answer, Handle, Refusal};
use warplab_grid::occupancy;

impl Session {
    pub(super) fn resident_blocks(
        &self,
        function: Handle,
        threads: i32,
        shared: u64,
    ) -> Answer<u64> {
        let (largest, function) = (self.largest_block(function)?, self.functions.get(function)?);
        let threads = positive(threads)?;
        if threads > largest || shared > function.most_dynamic_shared.into() {
            return Ok(0);
        }
        let (arch, shared) =
            (self.simulator.config().arch, shared as u32 + function.needs().static_shared);
        Ok(occupancy(arch, threads, function.registers(), shared).blocks_per_sm.into())
    }

    /// The most dynamic shared memory with which `blocks` are still resident.
    pub(super) fn shared_room(&self, function: Handle, blocks: i32, threads: i32) -> Answer<u64> {
        let blocks = u64::from(positive(blocks)?);
        if self.resident_blocks(function, threads, 0)? < blocks {
            return Err(Refusal::invalid(format!(
                "an SM cannot hold {blocks} blocks of {threads} threads"
            )));
        }
        let (mut fits, mut too_much) = (0, u64::from(u32::MAX));
        while too_much - fits > 1 {
            let middle = fits.midpoint(too_much);
            if self.resident_blocks(function, threads, middle)? >= blocks {
                fits = middle;
            } else {
                too_much = middle;
            }
        }
        Ok(fits)
    }
}

fn positive(count: i32) -> Answer<u32> {
    let positive = u32::try_from(count).ok().filter(|&count| count > 0);
    positive.ok_or_else(|| Refusal::invalid(format!("{count} is not a count of threads or blocks")))
}
