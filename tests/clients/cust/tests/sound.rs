//! Right programs. Their tests run at the same time, in one primary context.

use cust::device::DeviceAttribute;
use cust::error::{CudaError, CudaResult};
use cust::memory::{AsyncCopyDestination, LockedBuffer};
use cust::prelude::*;
use cust::stream::StreamWaitEventFlags;
use cust_client::{KERNELS, open};
use std::sync::Barrier;

#[test]
fn eight_threads_each_scale_their_own_buffer() {
    let together = Barrier::new(8);
    let scale = |factor: f32| -> CudaResult<()> {
        together.wait();
        let gpu = open(KERNELS)?;
        let (module, stream) = (&gpu.module, &gpu.stream);
        let data = DeviceBuffer::from_slice(&[1.0f32; 1000])?;
        for _ in 0..3 {
            // SAFETY: the arguments are the kernel's, and `data` holds that many values.
            unsafe {
                launch!(module.scale_simple<<<4, 256, 0, stream>>>(data.as_device_ptr(), factor, data.len()))?;
            }
        }
        stream.synchronize()?;
        assert_eq!(data.as_host_vec()?, [factor * factor * factor; 1000]);
        Ok(())
    };
    std::thread::scope(|scope| {
        for factor in 1..=8 {
            scope.spawn(move || scale(factor as f32).unwrap());
        }
    });
}

#[test]
fn a_sum_in_shared_memory_at_the_suggested_block_size() -> CudaResult<()> {
    let gpu = open(KERNELS)?;
    let (reduce, stream) = (gpu.module.get_function("reduce_sequential")?, &gpu.stream);
    let (_, block) = reduce.suggested_launch_configuration(0, 256.into())?;
    let threads =
        Device::get_device(0)?.get_attribute(DeviceAttribute::MaxThreadsPerMultiprocessor)?;
    assert_eq!(
        reduce.max_active_blocks_per_multiprocessor(block.into(), 0)? * block,
        threads as u32
    );

    let values = DeviceBuffer::from_slice(&[2.0f32; 1000])?;
    let grid = 1000u32.div_ceil(block);
    let sums = DeviceBuffer::from_slice(&vec![0.0f32; grid as usize])?;
    // SAFETY: there is a sum for each block, and a word of shared memory for each thread.
    unsafe {
        launch!(reduce<<<grid, block, 4 * block, stream>>>(values.as_device_ptr(), sums.as_device_ptr(), values.len()))?;
    }
    stream.synchronize()?;
    assert_eq!(sums.as_host_vec()?.iter().sum::<f32>(), 2000.0);
    Ok(())
}

#[test]
fn an_event_orders_a_fill_and_a_copy_on_two_streams() -> CudaResult<()> {
    let gpu = open(KERNELS)?;
    let other = Stream::new(StreamFlags::NON_BLOCKING, Some(-1))?;
    let (start, filled) = (Event::new(EventFlags::DEFAULT)?, Event::new(EventFlags::DEFAULT)?);
    let (mut data, mut host) = (DeviceBuffer::from_slice(&[0u32; 64])?, LockedBuffer::new(&1, 64)?);
    start.record(&gpu.stream)?;
    // SAFETY: nothing else touches the buffer until the stream is done.
    unsafe { data.set_32_async(7, &gpu.stream)? };
    filled.record(&gpu.stream)?;
    filled.synchronize()?;
    assert!(filled.elapsed_time_f32(&start)? > 0.0);
    other.wait_event(filled, StreamWaitEventFlags::DEFAULT)?;
    // SAFETY: as above, for both buffers.
    unsafe { data.async_copy_to(&mut host, &other)? };
    other.synchronize()?;
    assert_eq!(*host, [7; 64]);
    Ok(())
}

#[test]
fn a_kernel_reads_a_global_that_the_host_set() -> CudaResult<()> {
    let gpu = open(include_str!("../../../exec/api/kernels.ptx"))?;
    let (module, stream) = (&gpu.module, &gpu.stream);
    module.get_global::<u32>(c"step")?.copy_from(&10)?;
    let data = DeviceBuffer::from_slice(&[1u32, 2])?;
    // SAFETY: `data` holds a value for each thread.
    unsafe { launch!(module.advance<<<1, 2, 0, stream>>>(3u32, data.as_device_ptr()))? };
    stream.synchronize()?;
    assert_eq!(data.as_host_vec()?, [31, 32]);
    Ok(())
}

#[test]
fn a_kernel_scales_unified_memory() -> CudaResult<()> {
    let gpu = open(KERNELS)?;
    let (module, stream) = (&gpu.module, &gpu.stream);
    let mut data = UnifiedBuffer::from_slice(&[1.0f32, 2.0])?;
    // SAFETY: the arguments are the kernel's, and `data` holds that many values.
    unsafe {
        launch!(module.scale_simple<<<1, 2, 0, stream>>>(data.as_unified_ptr(), 3.0f32, data.len()))?
    };
    stream.synchronize()?;
    assert_eq!(*data, [3.0, 6.0]);
    Ok(())
}

#[test]
fn mistakes_come_back_as_custs_own_errors() -> CudaResult<()> {
    let gpu = open(KERNELS)?;
    assert_eq!(Device::get_device(99).err(), Some(CudaError::InvalidDevice));
    assert_eq!(gpu.module.get_function("absent").err(), Some(CudaError::NotFound));
    assert_eq!(Module::from_ptx(".version 7.8 }", &[]).err(), Some(CudaError::InvalidPtx));
    // SAFETY: nothing reads it.
    let huge = unsafe { DeviceBuffer::<u8>::uninitialized(1 << 44) };
    assert_eq!(huge.err(), Some(CudaError::OutOfMemory));
    Ok(())
}
