//! A blur.
//!
//! The last one is all yours, kernel and launch. `image` is a grey picture, row after row, with a
//! byte for each pixel.
//!
//! Make each pixel of `out` the mean, rounded down, of the 3 x 3 pixels round that place in
//! `image`. At an edge some of the nine lie outside: take the mean of those that are inside.
//! Launch a thread for each pixel, with x along a row, in whole warps and with no block to spare.

use cuda_std::prelude::*;

pub fn launch(width: u32, height: u32) -> ((u32, u32), (u32, u32)) {
    // TODO: a thread for each pixel.
    ((1, 1), (1, 1))
}

#[kernel]
pub unsafe fn blur(image: &[u8], out: *mut u8, width: usize, height: usize) {
    // TODO: find this pixel, add up its neighbours, and write their mean.
}
