//! The `cu*` functions that cust links against, forwarded to a driver that is opened at run time.
//!
//! So one binary builds with no CUDA toolkit, starts with no driver, and runs on a GPU.

use libloading::Library;
use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::sync::OnceLock;

pub const LIBRARY: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };

const SUCCESS: u32 = 0;
const NOT_SUPPORTED: u32 = 801;
const UNKNOWN: u32 = 999;

/// A driver call that failed, with the driver's own code.
#[derive(Clone, Copy, Debug)]
pub struct FailedCall {
    pub function: &'static str,
    pub code: u32,
}

thread_local! {
    static FIRST_FAILURE: Cell<Option<FailedCall>> = const { Cell::new(None) };
}

/// The first call that has failed on this thread since the last look.
pub fn take_failure() -> Option<FailedCall> {
    FIRST_FAILURE.take()
}

pub fn driver() -> Option<&'static Library> {
    static DRIVER: OnceLock<Option<Library>> = OnceLock::new();
    // SAFETY: the library's initialisers are those that linking it would have run.
    DRIVER.get_or_init(|| unsafe { Library::new(LIBRARY) }.ok()).as_ref()
}

/// cust takes the result for an enum of CUDA 11.4's codes, and a newer one would be undefined
/// behaviour there. So it hears of that only as "unknown", and the true code is kept for the message.
/// The others pass, since a test may call cust itself.
fn record(function: &'static str, code: u32) -> u32 {
    if code == SUCCESS {
        return SUCCESS;
    }
    FIRST_FAILURE.set(FIRST_FAILURE.get().or(Some(FailedCall { function, code })));
    match code {
        1..=8 | 34 | 100..=102 | 200..=202 | 205..=224 | 300..=304 | 400 | 401 | 500 | 600 => code,
        700..=705 | 708..=720 | 800..=809 | 900..=911 => code,
        _ => UNKNOWN,
    }
}

macro_rules! forward {
    ($($name:ident($($arg:ident: $type:ty),*);)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($($arg: $type),*) -> u32 {
            type Function = unsafe extern "C" fn($($type),*) -> u32;
            static FUNCTION: OnceLock<Option<Function>> = OnceLock::new();
            let function = FUNCTION.get_or_init(|| {
                // SAFETY: the signature is the one in cuda.h, and the library is never unloaded.
                unsafe { driver()?.get::<Function>(stringify!($name).as_bytes()) }.ok().map(|symbol| *symbol)
            });
            // SAFETY: the arguments pass through unchanged, so the caller's promises hold.
            record(stringify!($name), function.map_or(NOT_SUPPORTED, |function| unsafe { function($($arg),*) }))
        }
    )*};
}

type Handle = *mut c_void;

forward! {
    cuInit(flags: u32);
    cuDriverGetVersion(version: *mut i32);
    cuGetErrorName(code: u32, name: *mut *const c_char);
    cuGetErrorString(code: u32, text: *mut *const c_char);

    cuDeviceGetCount(count: *mut i32);
    cuDeviceGet(device: *mut i32, number: i32);
    cuDeviceGetName(name: *mut c_char, capacity: i32, device: i32);
    cuDeviceGetAttribute(value: *mut i32, attribute: u32, device: i32);
    cuDeviceTotalMem_v2(bytes: *mut usize, device: i32);
    cuDevicePrimaryCtxRetain(context: *mut Handle, device: i32);
    cuDevicePrimaryCtxRelease_v2(device: i32);
    cuDevicePrimaryCtxSetFlags_v2(device: i32, flags: u32);
    cuCtxSetCurrent(context: Handle);
    cuCtxSetLimit(limit: u32, value: usize);

    cuMemGetInfo_v2(free: *mut usize, total: *mut usize);
    cuMemAlloc_v2(address: *mut u64, bytes: usize);
    cuMemFree_v2(address: u64);
    cuMemcpyHtoD_v2(to: u64, from: *const c_void, bytes: usize);
    cuMemcpyDtoH_v2(to: *mut c_void, from: u64, bytes: usize);
    cuMemAllocHost_v2(memory: *mut *mut c_void, bytes: usize);
    cuMemFreeHost(memory: *mut c_void);
    cuMemcpyHtoDAsync_v2(to: u64, from: *const c_void, bytes: usize, stream: Handle);
    cuMemcpyDtoHAsync_v2(to: *mut c_void, from: u64, bytes: usize, stream: Handle);
    cuMemcpyDtoDAsync_v2(to: u64, from: u64, bytes: usize, stream: Handle);
    cuMemsetD8_v2(to: u64, value: u8, bytes: usize);

    cuModuleLoadDataEx(module: *mut Handle, image: *const c_void, count: u32, options: *mut u32, values: *mut Handle);
    cuModuleUnload(module: Handle);
    cuModuleGetFunction(function: *mut Handle, module: Handle, name: *const c_char);
    cuFuncGetAttribute(value: *mut i32, attribute: u32, function: Handle);
    cuFuncSetAttribute(function: Handle, attribute: u32, value: i32);
    cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks: *mut i32, function: Handle, threads: i32, shared: usize);
    cuLaunchKernel(
        function: Handle, grid_x: u32, grid_y: u32, grid_z: u32, block_x: u32, block_y: u32, block_z: u32,
        shared: u32, stream: Handle, parameters: *mut Handle, extra: *mut Handle
    );
    cuLaunchCooperativeKernel(
        function: Handle, grid_x: u32, grid_y: u32, grid_z: u32, block_x: u32, block_y: u32, block_z: u32,
        shared: u32, stream: Handle, parameters: *mut Handle
    );

    cuGraphCreate(graph: *mut Handle, flags: u32);
    cuGraphAddKernelNode(node: *mut Handle, graph: Handle, before: *const Handle, count: usize, kernel: *const c_void);
    cuGraphInstantiateWithFlags(executable: *mut Handle, graph: Handle, flags: u64);
    cuGraphLaunch(executable: Handle, stream: Handle);
    cuGraphExecDestroy(executable: Handle);
    cuGraphDestroy(graph: Handle);

    cuStreamCreateWithPriority(stream: *mut Handle, flags: u32, priority: i32);
    cuStreamSynchronize(stream: Handle);
    cuStreamDestroy_v2(stream: Handle);
    cuEventCreate(event: *mut Handle, flags: u32);
    cuEventRecord(event: Handle, stream: Handle);
    cuEventSynchronize(event: Handle);
    cuEventElapsedTime(milliseconds: *mut f32, start: Handle, end: Handle);
    cuEventDestroy_v2(event: Handle);
}

/// cust names these in code that we never call. Linux's linkers drop that code before they look
/// for its symbols; Microsoft's does not, and we do not count on Apple's. Outside this repository,
/// cust links against the toolkit, which has them.
macro_rules! never_called {
    ($($name:ident)*) => {$(
        #[cfg(all(feature = "internal", not(target_os = "linux")))]
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> u32 {
            record(stringify!($name), NOT_SUPPORTED)
        }
    )*};
}

never_called! {
    cuArray3DCreate_v2 cuArray3DGetDescriptor_v2 cuArrayDestroy cuCtxCreate_v2 cuCtxDestroy_v2
    cuCtxGetApiVersion cuCtxGetCacheConfig cuCtxGetCurrent cuCtxGetDevice cuCtxGetFlags
    cuCtxGetLimit cuCtxGetSharedMemConfig cuCtxGetStreamPriorityRange cuCtxPopCurrent_v2
    cuCtxPushCurrent_v2 cuCtxSetCacheConfig cuCtxSetSharedMemConfig cuCtxSynchronize
    cuDestroyExternalMemory cuDevicePrimaryCtxReset_v2 cuEventQuery
    cuExternalMemoryGetMappedBuffer cuFuncSetCacheConfig cuFuncSetSharedMemConfig
    cuGraphDebugDotPrint cuGraphGetEdges
    cuGraphGetNodes cuGraphKernelNodeGetParams cuGraphNodeGetType cuImportExternalMemory
    cuLaunchHostFunc cuLinkAddData_v2 cuLinkComplete cuLinkCreate_v2 cuLinkDestroy cuMemAdvise
    cuMemAllocAsync cuMemAllocManaged cuMemFreeAsync
    cuMemPrefetchAsync cuMemcpy2D_v2 cuMemcpyAtoH_v2 cuMemcpyDtoD_v2
    cuMemcpyHtoA_v2 cuMemsetD16Async cuMemsetD16_v2 cuMemsetD32Async
    cuMemsetD32_v2 cuMemsetD8Async cuModuleGetGlobal_v2 cuModuleLoad cuModuleLoadData
    cuOccupancyAvailableDynamicSMemPerBlock cuOccupancyMaxPotentialBlockSize cuStreamGetFlags
    cuStreamGetPriority cuStreamWaitEvent cuSurfObjectCreate cuSurfObjectDestroy
    cuSurfObjectGetResourceDesc cuTexObjectCreate cuTexObjectDestroy cuTexObjectGetResourceDesc
}
