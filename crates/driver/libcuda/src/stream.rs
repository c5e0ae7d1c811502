//! Streams and events.

use crate::entry::{Entry, entries, not_supported};
use crate::pointer::{Out, null};
use crate::protocol::{Answer, Handle, HostFunction, Request::*, Task};

entries! { call;
    cuStreamCreate(stream: Out<Handle>, flags: u32) => stream.set(|| call.value(CreateStream { flags, priority: 0 }));
    cuStreamCreateWithPriority(stream: Out<Handle>, flags: u32, priority: i32) => {
        stream.set(|| call.value(CreateStream { flags, priority }))
    };
    cuStreamDestroy | cuStreamDestroy_v2(stream: Handle) => call.tell(DestroyStream { stream });
    cuStreamSynchronize | cuStreamSynchronize_ptsz(stream: Handle) => call.tell(SynchronizeStream { stream, wait: true });
    cuStreamQuery | cuStreamQuery_ptsz(stream: Handle) => call.tell(SynchronizeStream { stream, wait: false });
    cuStreamGetId | cuStreamGetId_ptsz(stream: Handle, id: Out<u64>) => id.set(|| fact(call, stream, 3));
    cuStreamGetFlags | cuStreamGetFlags_ptsz(stream: Handle, flags: Out<u32>) => {
        flags.set(|| Ok(fact(call, stream, 0)? as u32))
    };
    cuStreamGetPriority | cuStreamGetPriority_ptsz(stream: Handle, priority: Out<i32>) => {
        priority.set(|| Ok(fact(call, stream, 1)? as i32))
    };
    cuStreamGetCtx | cuStreamGetCtx_ptsz(stream: Handle, context: Out<Handle>) => context.set(|| fact(call, stream, 2));
    cuStreamGetCtx_v2 | cuStreamGetCtx_v2_ptsz(stream: Handle, context: Out<Handle>, green: Out<Handle>) => {
        context.offer(fact(call, stream, 2)?);
        green.offer(0);
        Ok(())
    };
    cuStreamGetGreenCtx(stream: Handle, green: Out<Handle>) => green.set(|| call.tell(Stream { stream }).map(|()| 0));
    cuStreamGetDevice | cuStreamGetDevice_ptsz(stream: Handle, device: Out<u32>) => {
        device.set(|| call.tell(Stream { stream }).map(|()| 0))
    };
    cuStreamWaitEvent | cuStreamWaitEvent_ptsz(stream: Handle, event: Handle, flags: u32) => {
        within_graph(flags).and_then(|()| call.tell(WaitForEvent { event, stream }))
    };
    // The second names add a way to wait, which changes no result.
    cuLaunchHostFunc | cuLaunchHostFunc_ptsz | cuLaunchHostFunc_v2 | cuLaunchHostFunc_v2_ptsz(
        stream: Handle, address: u64, data: u64
    ) => call.tell(Issue { task: host_task(address, data, None)?, stream, wait: false });
    cuStreamAddCallback | cuStreamAddCallback_ptsz(stream: Handle, address: u64, data: u64) => {
        call.tell(Issue { task: host_task(address, data, Some(stream))?, stream, wait: false })
    };

    cuEventCreate(event: Out<Handle>, flags: u32) => event.set(|| call.value(CreateEvent { flags }));
    cuEventDestroy | cuEventDestroy_v2(event: Handle) => call.tell(DestroyEvent { event });
    cuEventRecord | cuEventRecord_ptsz(event: Handle, stream: Handle) => call.tell(RecordEvent { event, stream });
    cuEventRecordWithFlags | cuEventRecordWithFlags_ptsz(event: Handle, stream: Handle, flags: u32) => {
        within_graph(flags).and_then(|()| call.tell(RecordEvent { event, stream }))
    };
    cuEventSynchronize(event: Handle) => call.tell(SynchronizeEvent { event, wait: true });
    cuEventQuery(event: Handle) => call.tell(SynchronizeEvent { event, wait: false });
    cuEventElapsedTime | cuEventElapsedTime_v2(milliseconds: Out<f32>, start: Handle, end: Handle) => {
        milliseconds.set(|| Ok(call.value(ElapsedTime { start, end })? as i64 as f32))
    };
}

/// A callback is also told its stream.
pub fn host_task(address: u64, data: u64, callback_in: Option<Handle>) -> Answer<Task> {
    let (is_callback, stream) = (callback_in.is_some(), callback_in.unwrap_or(0));
    let function = HostFunction { address, data, is_callback, stream };
    if address == 0 { Err(null()) } else { Ok(Task::Host { function }) }
}

/// The only flag of a record or a wait makes it a node of the graph that is being captured.
fn within_graph(flags: u32) -> Answer<()> {
    if flags == 0 { Ok(()) } else { Err(not_supported("events that are external to a graph")) }
}

fn fact(call: &Entry, stream: Handle, index: usize) -> Answer<u64> {
    Ok(call.ask(Stream { stream })?.values[index])
}
