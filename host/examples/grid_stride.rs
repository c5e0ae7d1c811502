//! Scales an array with a grid that is sized for the GPU, and not for the data: each thread loops.
//!
//! The kernel is `scale_grid_stride` in `kernels-gpu/src/scale.rs`.
//!
//! ```sh
//! cargo run -p host --example grid_stride                   # on a GPU
//! warplab exec -- cargo run -p host --example grid_stride   # on the simulator
//! ```

use approx::assert_relative_eq;
use cust::device::DeviceAttribute;
use cust::prelude::*;
use std::error::Error;
// Finds the CUDA driver at run time, so that this builds with no toolkit. With one, leave it out.
use warplab as _;

const PTX: &str = include_str!("../../kernels-gpu/ptx/kernels.ptx");
const NO_GPU: &str = "no CUDA device could be opened; with no GPU, run this under `warplab exec`";

const N: usize = 1_000_000;
const FACTOR: f32 = 1.1;
/// The kernel scales the array this many times, for the cost of one launch.
const PASSES: u32 = 3;
const BLOCK: u32 = 256;

fn main() -> Result<(), Box<dyn Error>> {
    let _context = cust::quick_init().map_err(|_| NO_GPU)?;
    let module = Module::from_ptx(PTX, &[])?;
    let kernel = module.get_function("scale_grid_stride")?;
    let stream = Stream::new(StreamFlags::DEFAULT, None)?;

    let values: Vec<f32> = (0..N).map(|i| i as f32 * 0.1).collect();
    let data = DeviceBuffer::from_slice(&values)?;

    // Any grid gives the right result. This one is as many blocks as the GPU runs at once: its
    // multiprocessors (SMs), times the blocks of this kernel that fit on each.
    let sms = Device::get_device(0)?.get_attribute(DeviceAttribute::MultiprocessorCount)?;
    let blocks_per_sm = kernel.max_active_blocks_per_multiprocessor(BLOCK.into(), 0)?;
    let grid = u32::try_from(sms)? * blocks_per_sm;

    // SAFETY: the arguments have the types of the kernel's parameters, and `data` holds N values.
    unsafe {
        launch!(kernel<<<grid, BLOCK, 0, stream>>>(data.as_device_ptr(), FACTOR, N, PASSES))?;
    }
    stream.synchronize()?;

    // The GPU rounds after each pass, so the last bits may differ from those of one product.
    let whole_factor = FACTOR.powi(PASSES as i32);
    for (scaled, value) in data.as_host_vec()?.into_iter().zip(values) {
        assert_relative_eq!(scaled, value * whole_factor, max_relative = 1e-6);
    }
    let each = N.div_ceil((grid * BLOCK) as usize);
    println!(
        "{N} values scaled by {grid} blocks of {BLOCK} threads, up to {each} each: all correct"
    );
    Ok(())
}
