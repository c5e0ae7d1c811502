//! Multiplies a million floats by a factor, with one thread for each.
//!
//! The kernel is `scale_simple` in `kernels-gpu/src/scale.rs`.
//!
//! ```sh
//! cargo run -p host --example scale                   # on a GPU
//! warplab exec -- cargo run -p host --example scale   # on the simulator
//! ```

use approx::assert_relative_eq;
use cust::prelude::*;
use std::error::Error;
// Finds the CUDA driver at run time, so that this builds with no toolkit. With one, leave it out.
use warplab as _;

const PTX: &str = include_str!("../../kernels-gpu/ptx/kernels.ptx");
const NO_GPU: &str = "no CUDA device could be opened; with no GPU, run this under `warplab exec`";

const N: usize = 1_000_000;
const FACTOR: f32 = 2.5;
/// Threads in a block. A multiple of 32, since they run in warps of that many.
const BLOCK: u32 = 256;

fn main() -> Result<(), Box<dyn Error>> {
    // All that follows lives in the context, so it has a name: a bare `_` would drop it at once.
    let _context = cust::quick_init().map_err(|_| NO_GPU)?;
    // The driver compiles the PTX for this GPU.
    let module = Module::from_ptx(PTX, &[])?;
    let kernel = module.get_function("scale_simple")?;
    let stream = Stream::new(StreamFlags::DEFAULT, None)?;

    // A kernel works on the GPU's own memory, so the values are copied there.
    let values: Vec<f32> = (0..N).map(|i| i as f32 * 0.1).collect();
    let data = DeviceBuffer::from_slice(&values)?;

    // Rounded up: 3,906 blocks would miss the last 64 values. Of the 3,907th block's threads,
    // 192 are then too many, and the kernel's `if i < n` stops them.
    let grid = u32::try_from(N)?.div_ceil(BLOCK);

    // SAFETY: the arguments have the types of the kernel's parameters, and `data` holds N values.
    unsafe {
        launch!(kernel<<<grid, BLOCK, 0, stream>>>(data.as_device_ptr(), FACTOR, N))?;
    }
    // A launch only joins the stream's queue. A fault in the kernel shows here.
    stream.synchronize()?;

    for (scaled, value) in data.as_host_vec()?.into_iter().zip(values) {
        assert_relative_eq!(scaled, value * FACTOR);
    }
    println!("{N} values scaled by {grid} blocks of {BLOCK} threads: all correct");
    Ok(())
}
