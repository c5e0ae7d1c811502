use cust::prelude::*;
use std::error::Error;

const PTX: &str = include_str!("../kernels/ptx/gpu_kernels.ptx");
const BLOCK: u32 = 256;

/// Multiplies each value by `factor` on the GPU.
fn scale(values: &[f32], factor: f32) -> Result<Vec<f32>, Box<dyn Error>> {
    // CUDA refuses a grid of no blocks.
    if values.is_empty() {
        return Ok(Vec::new());
    }
    let _context = cust::quick_init()?;
    let module = Module::from_ptx(PTX, &[])?;
    let stream = Stream::new(StreamFlags::DEFAULT, None)?;
    let data = DeviceBuffer::from_slice(values)?;

    // Rounded up, so the last block may have threads to spare.
    let grid = u32::try_from(values.len())?.div_ceil(BLOCK);
    // SAFETY: the arguments match the kernel's parameters, and `data` holds that many values.
    unsafe {
        launch!(module.scale<<<grid, BLOCK, 0, stream>>>(data.as_device_ptr(), factor, data.len()))?;
    }
    stream.synchronize()?;
    Ok(data.as_host_vec()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{:?}", scale(&[1.0, 2.0, 3.0], 2.0)?);
    Ok(())
}

#[test]
fn scales_a_length_that_is_no_multiple_of_the_block() {
    let values: Vec<f32> = (0..1000).map(|i| i as f32).collect();
    let tripled: Vec<f32> = values.iter().map(|value| value * 3.0).collect();
    assert_eq!(scale(&values, 3.0).unwrap(), tripled);
}
