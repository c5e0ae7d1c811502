//! Adds two matrices on a 2D grid, with one thread for each element.
//!
//! The kernel is `matrix_add_row_major` in `kernels-gpu/src/matrix.rs`.
//!
//! ```sh
//! cargo run -p host --example matrix_add                   # on a GPU
//! warplab exec -- cargo run -p host --example matrix_add   # on the simulator
//! ```

use approx::assert_relative_eq;
use cust::prelude::*;
use std::error::Error;
// Finds the CUDA driver at run time, so that this builds with no toolkit. With one, leave it out.
use warplab as _;

const PTX: &str = include_str!("../../kernels-gpu/ptx/kernels.ptx");
const NO_GPU: &str = "no CUDA device could be opened; with no GPU, run this under `warplab exec`";

// Neither square nor a multiple of the block: either would hide a mistake in the indices.
const WIDTH: usize = 1000;
const HEIGHT: usize = 700;
/// Threads along x and y. With 32 along a row, a warp reads 32 neighbours in memory.
const BLOCK: (u32, u32) = (32, 8);

fn main() -> Result<(), Box<dyn Error>> {
    let _context = cust::quick_init().map_err(|_| NO_GPU)?;
    let module = Module::from_ptx(PTX, &[])?;
    let kernel = module.get_function("matrix_add_row_major")?;
    let stream = Stream::new(StreamFlags::DEFAULT, None)?;

    // Row after row: the element at (x, y) is at y * WIDTH + x.
    let a: Vec<f32> = (0..WIDTH * HEIGHT).map(|i| (i % WIDTH) as f32 * 0.25).collect();
    let b: Vec<f32> = (0..WIDTH * HEIGHT).map(|i| (i / WIDTH) as f32 * 1000.0).collect();
    let device_a = DeviceBuffer::from_slice(&a)?;
    let device_b = DeviceBuffer::from_slice(&b)?;
    // SAFETY: the kernel writes every element before any is read.
    let device_sum = unsafe { DeviceBuffer::<f32>::uninitialized(WIDTH * HEIGHT)? };

    // x comes first and counts columns. Each axis is rounded up on its own, and has its own guard.
    let grid = (u32::try_from(WIDTH)?.div_ceil(BLOCK.0), u32::try_from(HEIGHT)?.div_ceil(BLOCK.1));

    // SAFETY: the arguments have the types of the kernel's parameters, each buffer holds
    // WIDTH * HEIGHT values, and the grid covers WIDTH.
    unsafe {
        launch!(kernel<<<grid, BLOCK, 0, stream>>>(
            device_a.as_device_ptr(),
            device_b.as_device_ptr(),
            device_sum.as_device_ptr(),
            WIDTH,
            HEIGHT
        ))?;
    }
    stream.synchronize()?;

    for (i, sum) in device_sum.as_host_vec()?.into_iter().enumerate() {
        assert_relative_eq!(sum, a[i] + b[i]);
    }
    println!("{WIDTH}x{HEIGHT} sums by {grid:?} blocks of {BLOCK:?} threads: all correct");
    Ok(())
}
