//! Results and error codes that the simulator's driver and NVIDIA's must both give.

use super::cuda::{Cuda, OUT, at, at_mut};
use super::{graphs, memory, streams};
use std::ffi::CStr;

pub const PTX: &str = concat!(include_str!("kernels.ptx"), "\0");

pub const INVALID_VALUE: u32 = 1;
const INVALID_CONTEXT: u32 = 201;
const INVALID_HANDLE: u32 = 400;
const NOT_FOUND: u32 = 500;

pub fn whole(cuda: &Cuda) {
    devices(cuda);
    contexts(cuda);
    let context = cuda.ok("cuCtxCreate_v2", &[OUT, 0, 0]);
    memory::allocations(cuda);
    memory::rectangles(cuda);
    memory::boxes(cuda);
    memory::pointers(cuda, context);
    let module = modules(cuda);
    launches(cuda, module);
    occupancy(cuda, module);
    libraries(cuda);
    streams_and_events(cuda);
    fatbins(cuda);
    memory::host_memory(cuda, module);
    memory::pools(cuda);
    memory::arrays(cuda);
    streams::orders(cuda);
    super::host_functions::one_holds_up_its_stream_alone(cuda);
    graphs::by_hand(cuda, context);
    graphs::captured(cuda);
    look_ups(cuda);
    a_trap_breaks_the_context(cuda, module);
    cuda.ok("cuCtxDestroy_v2", &[context]);
}

fn devices(cuda: &Cuda) {
    cuda.gives(3, "cuDeviceGetCount", &[OUT]);
    cuda.ok("cuInit", &[0]);
    cuda.gives(INVALID_VALUE, "cuDeviceGetCount", &[0]);
    cuda.gives(101, "cuDeviceGet", &[OUT, 99]);
    let attributes =
        [1, 4, 6, 8, 9, 10].map(|which| cuda.ok("cuDeviceGetAttribute", &[OUT, which, 0]));
    cuda.same(attributes, [1024, 64, 65_535, 49_152, 65_536, 32]);
    cuda.gives(INVALID_VALUE, "cuDeviceGetAttribute", &[OUT, 9999, 0]);

    // SAFETY: on success the driver gives a string that it keeps for ever.
    let text = |function| unsafe { CStr::from_ptr(cuda.ok(function, &[2, OUT]) as *const _) };
    cuda.same(
        ["cuGetErrorName", "cuGetErrorString"].map(text),
        [c"CUDA_ERROR_OUT_OF_MEMORY", c"out of memory"],
    );
    cuda.gives(INVALID_VALUE, "cuGetErrorName", &[4242, OUT]);
}

fn contexts(cuda: &Cuda) {
    cuda.gives(INVALID_CONTEXT, "cuMemAlloc_v2", &[OUT, 4]);
    cuda.gives(INVALID_CONTEXT, "cuCtxPopCurrent_v2", &[OUT]);
    cuda.gives(INVALID_CONTEXT, "cuDevicePrimaryCtxRelease_v2", &[0]);
    let primary = cuda.ok("cuDevicePrimaryCtxRetain", &[OUT, 0]);
    cuda.same(cuda.ok("cuCtxGetCurrent", &[OUT]), 0);
    cuda.ok("cuCtxSetCurrent", &[primary]);
    let pushed = cuda.ok("cuCtxCreate_v2", &[OUT, 0, 0]);
    cuda.same(cuda.ok("cuCtxGetCurrent", &[OUT]), pushed);
    let elsewhere = || Cuda::with(|other| other.same(other.ok("cuCtxGetCurrent", &[OUT]), 0));
    std::thread::spawn(elsewhere).join().unwrap();
    cuda.ok("cuCtxDestroy_v2", &[pushed]);
    cuda.same(cuda.ok("cuCtxGetCurrent", &[OUT]), primary);
    cuda.ok("cuDevicePrimaryCtxRelease_v2", &[0]);
    cuda.gives(709, "cuCtxSynchronize", &[]);
    cuda.ok("cuCtxSetCurrent", &[0]);
}

fn modules(cuda: &Cuda) -> u64 {
    cuda.gives(301, "cuModuleLoad", &[OUT, at(c"no-such-file.ptx")]);
    cuda.gives(222, "cuModuleLoadData", &[OUT, at(&*PTX.replace("7.8", "99.0"))]);
    let mut log = [0u8; 200];
    let mut values = [at_mut(&mut log), 200];
    let broken = PTX.replace("ret;", "ret");
    cuda.gives(
        218,
        "cuModuleLoadDataEx",
        &[OUT, at(&*broken), 2, at(&[5u32, 6]), at_mut(&mut values)],
    );
    cuda.same(String::from_utf8_lossy(&log).contains("line"), true);

    let module = cuda.ok("cuModuleLoadData", &[OUT, at(PTX)]);
    cuda.gives(NOT_FOUND, "cuModuleGetFunction", &[OUT, module, at(c"step")]);
    cuda.gives(NOT_FOUND, "cuModuleGetGlobal_v2", &[OUT, 0, module, at(c"other")]);
    let step = cuda.ok("cuModuleGetGlobal_v2", &[OUT, 0, module, at(c"step")]);
    cuda.same(cuda.read(step), [5]);
    cuda.ok("cuMemcpyHtoD_v2", &[step, at(&10u32), 4]);
    module
}

fn launches(cuda: &Cuda, module: u64) {
    let advance = cuda.ok("cuModuleGetFunction", &[OUT, module, at(c"advance")]);
    let data = cuda.ok("cuMemAlloc_v2", &[OUT, 8]);
    cuda.ok("cuMemsetD8_v2", &[data, 0, 8]);
    let (each, packed) = ([at(&3u32), at(&data)], [4, data]);
    let extra = [1, at(&packed), 2, at(&16u64), 0];
    let launch = |grid, block, shared, each, extra| {
        [advance, grid, 1, 1, block, 1, 1, shared, 0, each, extra]
    };
    cuda.ok("cuLaunchKernel", &launch(1, 2, 0, at(&each), 0));
    cuda.ok("cuLaunchKernel", &launch(1, 1, 0, 0, at(&extra)));
    for illegal in [
        launch(0, 1, 0, at(&each), 0),
        launch(1, 1025, 0, at(&each), 0),
        launch(1, 513, 0, at(&each), 0),
        launch(1, 1, 50_000, at(&each), 0),
        launch(1, 1, 0, 0, 0),
        launch(1, 1, 0, at(&each), at(&extra)),
    ] {
        cuda.gives(INVALID_VALUE, "cuLaunchKernel", &illegal);
    }
    cuda.gives(INVALID_VALUE, "cuFuncSetAttribute", &[advance, 8, 1 << 20]);
    cuda.ok("cuFuncSetAttribute", &[advance, 8, 50_000]);
    cuda.ok("cuLaunchKernel", &launch(1, 1, 50_000, at(&each), 0));
    cuda.same(cuda.read(data), [100, 30]);
    cuda.ok("cuMemFree_v2", &[data]);
}

fn occupancy(cuda: &Cuda, module: u64) {
    let advance = cuda.ok("cuModuleGetFunction", &[OUT, module, at(c"advance")]);
    let [sms, threads] = [16, 39].map(|which| cuda.ok("cuDeviceGetAttribute", &[OUT, which, 0]));
    let resident = |block, shared| {
        cuda.ok("cuOccupancyMaxActiveBlocksPerMultiprocessor", &[OUT, advance, block, shared])
    };
    cuda.same([resident(256, 0), resident(256, 50_001)], [threads / 256, 0]);
    let mut grid = 0u32;
    cuda.same(
        cuda.ok("cuOccupancyMaxPotentialBlockSize", &[at_mut(&mut grid), OUT, advance, 0, 0, 0]),
        512,
    );
    cuda.same(grid.into(), sms * threads / 512);
    let room = cuda.ok("cuOccupancyAvailableDynamicSMemPerBlock", &[OUT, advance, 8, 32]);
    cuda.same(resident(32, room + 1) < 8, true);
}

/// A linked image, loaded as a library, whose kernel runs in a context that is made afterwards.
fn libraries(cuda: &Cuda) {
    let link = cuda.ok("cuLinkCreate_v2", &[0, 0, 0, OUT]);
    cuda.ok("cuLinkAddData_v2", &[link, 1, at(PTX), PTX.len() as u64, at(c"kernels")]);
    let image = cuda.ok("cuLinkComplete", &[link, OUT, at_mut(&mut 0u64)]);
    let library = cuda.ok("cuLibraryLoadData", &[OUT, image]);
    cuda.ok("cuLinkDestroy", &[link]);
    cuda.gives(NOT_FOUND, "cuLibraryGetKernel", &[OUT, library, at(c"other")]);
    let advance = cuda.ok("cuLibraryGetKernel", &[OUT, library, at(c"advance")]);
    cuda.same(cuda.ok("cuKernelGetAttribute", &[OUT, 0, advance, 0]), 512);

    let context = cuda.ok("cuCtxCreate_v2", &[OUT, 0, 0]);
    let step = cuda.ok("cuLibraryGetGlobal", &[OUT, 0, library, at(c"step")]);
    cuda.ok("cuLaunchKernel", &[advance, 1, 1, 1, 1, 1, 1, 0, 0, at(&[at(&3u32), at(&step)])]);
    cuda.same(cuda.read(step), [20]);
    cuda.ok("cuCtxDestroy_v2", &[context]);
    cuda.ok("cuLibraryUnload", &[library]);
}

/// `advance`, packed by NVIDIA's `fatbinary` in each of its three ways.
fn fatbins(cuda: &Cuda) {
    let all: [&[u8]; 3] = [
        include_bytes!("plain.fatbin"),
        include_bytes!("lz4.fatbin"),
        include_bytes!("zstd.fatbin"),
    ];
    for fatbin in all {
        // A copy on the heap is aligned.
        let module = cuda.ok("cuModuleLoadData", &[OUT, at(&*fatbin.to_vec())]);
        cuda.same(cuda.read(cuda.ok("cuModuleGetGlobal_v2", &[OUT, 0, module, at(c"step")])), [5]);
        cuda.ok("cuModuleUnload", &[module]);
    }
}

fn streams_and_events(cuda: &Cuda) {
    cuda.gives(INVALID_VALUE, "cuStreamCreate", &[OUT, 64]);
    let stream = cuda.ok("cuStreamCreateWithPriority", &[OUT, 1, u64::MAX]);
    let facts = ["cuStreamGetFlags", "cuStreamGetPriority"]
        .map(|name| cuda.ok(name, &[stream, OUT]) as i32);
    cuda.same(facts, [1, -1]);
    let [start, end, untimed] = [0, 0, 2].map(|flags| cuda.ok("cuEventCreate", &[OUT, flags]));
    cuda.gives(INVALID_HANDLE, "cuEventElapsedTime", &[OUT, start, end]);

    extern "C" fn raise(flag: &mut bool) {
        *flag = true;
    }
    let mut raised = false;
    cuda.ok("cuLaunchHostFunc", &[stream, raise as *const () as u64, at_mut(&mut raised)]);
    for event in [start, untimed, end] {
        cuda.ok("cuEventRecord", &[event, stream]);
    }
    cuda.ok("cuStreamWaitEvent", &[0, end, 0]);
    cuda.ok("cuStreamSynchronize", &[stream]);
    cuda.same(raised, true);
    cuda.ok("cuEventElapsedTime", &[OUT, start, end]);
    cuda.gives(INVALID_HANDLE, "cuEventElapsedTime", &[OUT, start, untimed]);
    for event in [start, end, untimed] {
        cuda.ok("cuEventDestroy_v2", &[event]);
    }
    cuda.ok("cuStreamDestroy_v2", &[stream]);
}

fn look_ups(cuda: &Cuda) {
    let find =
        |name: &CStr, version| cuda.ok("cuGetProcAddress_v2", &[at(name), OUT, version, 0, 0]);
    cuda.same(find(c"cuMemAlloc", 12_000), cuda.address_of("cuMemAlloc_v2"));
    cuda.same(find(c"cuCtxCreate", 11_000), cuda.address_of("cuCtxCreate_v2"));
    cuda.same(find(c"cuCtxCreate", 12_000), cuda.address_of("cuCtxCreate_v3"));
    cuda.same(find(c"cuGraphCreate", 12_000), cuda.address_of("cuGraphCreate"));
    cuda.same(find(c"cuLaunchHostFunc", 12_000), cuda.address_of("cuLaunchHostFunc"));
    cuda.same(find(c"cuNothing", 12_000), 0);
}

fn a_trap_breaks_the_context(cuda: &Cuda, module: u64) {
    let stop = cuda.ok("cuModuleGetFunction", &[OUT, module, at(c"stop")]);
    let event = cuda.ok("cuEventCreate", &[OUT, 0]);
    cuda.ok("cuLaunchKernel", &[stop, 1, 1, 1, 1, 1, 1]);
    cuda.ok("cuEventRecord", &[event, 0]);
    cuda.gives(719, "cuCtxSynchronize", &[]);
    cuda.gives(719, "cuEventRecord", &[event, 0]);
    cuda.gives(719, "cuMemAlloc_v2", &[OUT, 4]);
}
