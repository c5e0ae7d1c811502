//! Copies between a device and a host that never holds the whole buffer: every core makes or takes
//! a piece at a time.

use super::{Address, Backend};
use crate::error::Result;
use rayon::prelude::*;
use std::ops::ControlFlow;

/// Floats in a piece. At 2 MiB a copy's fixed cost is small, and the piece is still in a core's
/// cache for whatever comes next.
pub const PIECE: usize = 1 << 19;
/// Pieces in flight, at most. That many fill the bus, and bound the memory on any machine.
const MOST_AT_ONCE: usize = 32;

/// Given the index of a piece's first float, fills the piece or takes what is in it. It is called
/// from any core and in any order.
pub type EachPiece<'a> = &'a (dyn Fn(usize, &mut [f32]) -> ControlFlow<()> + Sync);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Upload,
    Download,
}

/// A copy of `len` floats, to or from `address`.
#[derive(Clone, Copy)]
pub struct Transfer<'a> {
    pub direction: Direction,
    pub address: Address,
    pub len: usize,
    pub each: EachPiece<'a>,
}

impl Transfer<'_> {
    pub fn pieces_at_once(&self) -> usize {
        rayon::current_num_threads().min(MOST_AT_ONCE).min(self.len.div_ceil(PIECE))
    }

    pub fn address_of(&self, index: usize) -> Address {
        self.address + (index * size_of::<f32>()) as u64
    }

    /// For a device that only this thread can reach: the cores and the copy take turns.
    pub fn in_turns(&self, device: &(impl Backend + ?Sized)) -> Result<()> {
        let mut window = vec![0f32; self.len.min(self.pieces_at_once() * PIECE)];
        for first in (0..self.len).step_by(window.len().max(1)) {
            let len = window.len().min(self.len - first);
            let (window, address) = (&mut window[..len], self.address_of(first));
            if self.direction == Direction::Download {
                device.read(address, bytemuck::cast_slice_mut(window))?;
            }
            let pieces = window.par_chunks_mut(PIECE).enumerate();
            if pieces.try_for_each(|(n, piece)| (self.each)(first + n * PIECE, piece)).is_break() {
                break;
            }
            if self.direction == Direction::Upload {
                device.write(address, bytemuck::cast_slice(window))?;
            }
        }
        Ok(())
    }
}
