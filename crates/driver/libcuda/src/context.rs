//! Contexts.

use crate::entry::{Entry, entries, not_supported};
use crate::pointer::{In, Out};
use crate::protocol::{self, Answer, Handle, Request::*, Setting::*};

/// `CUctxCreateParams`
#[repr(C)]
#[derive(Clone, Copy)]
struct Extras {
    affinities: usize,
    affinity_count: i32,
    graphics: usize,
}

entries! { call;
    cuDevicePrimaryCtxRetain(context: Out<Handle>, device: i32) => {
        context.set(|| call.value(RetainPrimary { device }))
    };
    cuDevicePrimaryCtxRelease | cuDevicePrimaryCtxRelease_v2(device: i32) => call.tell(ReleasePrimary { device });
    cuDevicePrimaryCtxReset | cuDevicePrimaryCtxReset_v2(device: i32) => call.tell(ResetPrimary { device });
    cuDevicePrimaryCtxSetFlags | cuDevicePrimaryCtxSetFlags_v2(device: i32, flags: u32) => {
        call.tell(SetPrimaryFlags { device, flags })
    };
    cuDevicePrimaryCtxGetState(device: i32, flags: Out<u32>, active: Out<u32>) => {
        let values = call.ask(PrimaryState { device })?.values;
        flags.set(|| Ok(values[0] as u32)).and(active.set(|| Ok(values[1] as u32)))
    };

    cuCtxCreate_v2(context: Out<Handle>, flags: u32, device: i32) => create(call, context, flags, device, false);
    cuCtxCreate_v3(context: Out<Handle>, _affinities: usize, count: i32, flags: u32, device: i32) => {
        create(call, context, flags, device, count != 0)
    };
    cuCtxCreate_v4(context: Out<Handle>, extras: In<Extras>, flags: u32, device: i32) => {
        let special = extras.get().is_ok_and(|extras| extras.affinity_count != 0 || extras.graphics != 0);
        create(call, context, flags, device, special)
    };
    cuCtxDestroy | cuCtxDestroy_v2(context: Handle) => call.tell(DestroyContext { context });
    cuCtxPushCurrent | cuCtxPushCurrent_v2(context: Handle) => call.tell(PushContext { context });
    cuCtxPopCurrent | cuCtxPopCurrent_v2(context: Out<Handle>) => {
        call.value(PopContext {}).map(|popped| context.offer(popped))
    };
    cuCtxSetCurrent(context: Handle) => call.tell(SetContext { context });
    cuCtxGetCurrent(context: Out<Handle>) => context.set(|| call.value(CurrentContext {}));

    cuCtxSynchronize() => call.tell(SynchronizeContext { context: 0 });
    cuCtxSynchronize_v2(context: Handle) => call.tell(SynchronizeContext { context });
    // With no profiler attached, its two calls do nothing on a GPU either.
    cuProfilerStart | cuProfilerStop() => call.tell(CheckContext { context: 0 });
    cuCtxGetDevice(device: Out<u32>) => constant(call, 0, device, 0);
    cuCtxGetDevice_v2(device: Out<u32>, context: Handle) => constant(call, context, device, 0);
    cuCtxGetApiVersion(context: Handle, version: Out<u32>) => constant(call, context, version, 3020);
    cuCtxGetStreamPriorityRange(least: Out<i32>, greatest: Out<i32>) => {
        call.tell(CheckContext { context: 0 })?;
        least.offer(*protocol::PRIORITIES.end());
        greatest.offer(*protocol::PRIORITIES.start());
        Ok(())
    };

    cuCtxGetFlags(flags: Out<u32>) => get(call, Flags {}, flags);
    cuCtxSetFlags(flags: u32) => call.tell(Set { setting: Flags {}, value: flags.into() });
    cuCtxGetCacheConfig(config: Out<u32>) => get(call, Cache {}, config);
    cuCtxSetCacheConfig(config: u32) => call.tell(Set { setting: Cache {}, value: config.into() });
    cuCtxGetSharedMemConfig(config: Out<u32>) => get(call, SharedBanks {}, config);
    cuCtxSetSharedMemConfig(config: u32) => call.tell(Set { setting: SharedBanks {}, value: config.into() });
    cuCtxGetLimit(value: Out<u64>, limit: u32) => value.set(|| call.value(Setting { setting: Limit { limit } }));
    cuCtxSetLimit(limit: u32, value: u64) => call.tell(Set { setting: Limit { limit }, value });
}

fn create(call: &Entry, out: Out<Handle>, flags: u32, device: i32, special: bool) -> Answer<()> {
    if special {
        return Err(not_supported("execution affinity or graphics contexts"));
    }
    out.set(|| call.value(CreateContext { device, flags }))
}

fn constant(call: &Entry, context: Handle, out: Out<u32>, value: u32) -> Answer<()> {
    out.set(|| call.tell(ContextExists { context }).map(|()| value))
}

fn get(call: &Entry, setting: protocol::Setting, out: Out<u32>) -> Answer<()> {
    out.set(|| Ok(call.value(Setting { setting })? as u32))
}
