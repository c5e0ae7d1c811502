//! Right programs. Their tests run at the same time.

use cudarc::driver::sys::{CUevent_flags, CUfunction_attribute, CUresult};
use cudarc::driver::{CudaContext, DriverError, PushKernelArg};
use cudarc_client::{KERNELS, Result, open, shape};
use std::sync::Barrier;

#[test]
fn eight_threads_share_one_function() -> Result {
    let (first, module) = open(KERNELS)?;
    let (function, together) = (module.load_function("scale_simple")?, Barrier::new(8));
    let scale = |factor: f32| -> Result {
        together.wait();
        let stream = first.fork()?;
        let mut data = stream.clone_htod(&[1.0f32; 1000])?;
        for _ in 0..3 {
            let mut launch = stream.launch_builder(&function);
            // SAFETY: the arguments are the kernel's, and `data` holds that many values.
            unsafe { launch.arg(&mut data).arg(&factor).arg(&1000usize).launch(shape(4, 256, 0))? };
        }
        assert_eq!(stream.clone_dtoh(&data)?, [factor * factor * factor; 1000]);
        Ok(())
    };
    std::thread::scope(|scope| {
        for factor in 1..=8 {
            scope.spawn(move || scale(factor as f32).unwrap());
        }
    });
    Ok(())
}

#[test]
fn a_timed_sum_that_opts_in_to_more_shared_memory() -> Result {
    let (stream, module) = open(KERNELS)?;
    let reduce = module.load_function("reduce_sequential")?;
    let values = stream.clone_htod(&[2.0f32; 1000])?;
    let mut sums = stream.alloc_zeros::<f32>(4)?;
    let mut launch = stream.launch_builder(&reduce);
    launch.arg(&values).arg(&mut sums).arg(&1000usize);
    launch.record_kernel_launch(CUevent_flags::CU_EVENT_DEFAULT);
    // SAFETY: there is a sum for each block, and over a word of shared memory for each thread.
    let mut run = || unsafe { launch.launch(shape(4, 256, 50_000)) };

    assert_eq!(run().err(), Some(DriverError(CUresult::CUDA_ERROR_INVALID_VALUE)));
    let limit = CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    reduce.set_attribute(limit, 50_000)?;
    let (start, end) = run()?.expect("the events that were asked for");
    assert!(start.elapsed_ms(&end)? > 0.0);
    assert_eq!(stream.clone_dtoh(&sums)?, [512.0, 512.0, 512.0, 464.0]);
    assert_eq!(reduce.occupancy_max_active_blocks_per_multiprocessor(256, 50_000, None)?, 4);
    Ok(())
}

#[test]
fn page_locked_memory_and_views_in_a_context_of_its_own() -> Result {
    let context = CudaContext::new_non_primary(0, 0)?;
    let stream = context.default_stream();
    // SAFETY: it is written before it is read.
    let mut pinned = unsafe { context.alloc_pinned::<u16>(4)? };
    pinned.as_mut_slice()?.copy_from_slice(&[1, 2, 3, 4]);
    let (from, mut to) = (stream.clone_htod(&pinned)?, stream.alloc_zeros::<u16>(4)?);
    stream.memcpy_dtod(&from.slice(2..), &mut to.slice_mut(1..3))?;
    assert_eq!(stream.clone_dtoh(&to)?, [0, 3, 4, 0]);
    Ok(())
}

#[test]
fn a_kernel_reads_a_global_that_the_host_set() -> Result {
    let (stream, module) = open("tests/exec/api/kernels.ptx")?;
    stream.memcpy_htod(&10u32.to_le_bytes(), &mut module.get_global("step", &stream)?)?;
    let (advance, mut data) = (module.load_function("advance")?, stream.clone_htod(&[1u32, 2])?);
    // SAFETY: `data` holds a value for each thread.
    unsafe { stream.launch_builder(&advance).arg(&3u32).arg(&mut data).launch(shape(1, 2, 0))? };
    assert_eq!(stream.clone_dtoh(&data)?, [31, 32]);
    Ok(())
}

#[test]
fn a_captured_launch_runs_each_time_that_its_graph_does() -> Result {
    use cudarc::driver::sys::{CUgraphInstantiate_flags, CUstreamCaptureMode};
    let (stream, module) = open(KERNELS)?;
    // SAFETY: this context has one stream, so its events would order nothing.
    unsafe { stream.context().disable_event_tracking() };
    let (scale, mut data) = (module.load_function("scale_simple")?, stream.clone_htod(&[1.0f32])?);
    stream.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
    // SAFETY: the arguments are the kernel's, and `data` holds one value.
    unsafe {
        stream
            .launch_builder(&scale)
            .arg(&mut data)
            .arg(&3.0f32)
            .arg(&1usize)
            .launch(shape(1, 1, 0))?
    };
    let graph = stream.end_capture(CUgraphInstantiate_flags(0))?.expect("a graph");
    graph.launch().and_then(|()| graph.launch())?;
    assert_eq!(stream.clone_dtoh(&data)?, [9.0]);
    Ok(())
}

#[test]
fn mistakes_come_back_with_their_names() -> Result {
    let (stream, module) = open(KERNELS)?;
    for (error, name) in [
        (module.load_function("absent").err(), c"CUDA_ERROR_NOT_FOUND"),
        (open("absent.ptx").err(), c"CUDA_ERROR_FILE_NOT_FOUND"),
        (stream.alloc_zeros::<u8>(1 << 44).err(), c"CUDA_ERROR_OUT_OF_MEMORY"),
    ] {
        assert_eq!(error.expect("an error").error_name()?, name);
    }
    Ok(())
}
