//! Copies of a line of bytes, and fills.

use crate::entry::{Entry, entries};
use crate::protocol::{Address, Answer, Bytes, Handle, Request::*, Side, Task};

entries! { call;
    cuMemcpyHtoD_v2 | cuMemcpyHtoD_v2_ptds(to: Address, from: u64, bytes: u64) => copy(call, device(to), any(from), bytes, None);
    cuMemcpyDtoH_v2 | cuMemcpyDtoH_v2_ptds(to: u64, from: Address, bytes: u64) => copy(call, any(to), device(from), bytes, None);
    cuMemcpyDtoD_v2 | cuMemcpyDtoD_v2_ptds(to: Address, from: Address, bytes: u64) => {
        copy(call, device(to), device(from), bytes, None)
    };
    cuMemcpy | cuMemcpy_ptds(to: u64, from: u64, bytes: u64) => copy(call, any(to), any(from), bytes, None);
    cuMemcpyPeer | cuMemcpyPeer_ptds(to: Address, _to_context: Handle, from: Address, _from_context: Handle, bytes: u64) => {
        copy(call, device(to), device(from), bytes, None)
    };

    cuMemcpyHtoDAsync_v2 | cuMemcpyHtoDAsync_v2_ptsz(to: Address, from: u64, bytes: u64, stream: Handle) => {
        copy(call, device(to), any(from), bytes, Some(stream))
    };
    cuMemcpyDtoHAsync_v2 | cuMemcpyDtoHAsync_v2_ptsz(to: u64, from: Address, bytes: u64, stream: Handle) => {
        copy(call, any(to), device(from), bytes, Some(stream))
    };
    cuMemcpyDtoDAsync_v2 | cuMemcpyDtoDAsync_v2_ptsz(to: Address, from: Address, bytes: u64, stream: Handle) => {
        copy(call, device(to), device(from), bytes, Some(stream))
    };
    cuMemcpyAsync | cuMemcpyAsync_ptsz(to: u64, from: u64, bytes: u64, stream: Handle) => {
        copy(call, any(to), any(from), bytes, Some(stream))
    };
    cuMemcpyPeerAsync | cuMemcpyPeerAsync_ptsz(
        to: Address, _to_context: Handle, from: Address, _from_context: Handle, bytes: u64, stream: Handle
    ) => copy(call, device(to), device(from), bytes, Some(stream));
}

/// The four ways to fill with one type: a line or a rectangle, with or without a stream.
macro_rules! fills {
    ($($type:ty: $($line:ident)+, $($line_on:ident)+, $($rows:ident)+, $($rows_on:ident)+;)*) => {$(
        entries! { call;
            $($line)|+(to: Address, value: $type, count: u64) => fill(call, to, 0, &value.to_le_bytes(), [count, 1], None);
            $($line_on)|+(to: Address, value: $type, count: u64, stream: Handle) => {
                fill(call, to, 0, &value.to_le_bytes(), [count, 1], Some(stream))
            };
            $($rows)|+(to: Address, pitch: u64, value: $type, width: u64, height: u64) => {
                fill(call, to, pitch, &value.to_le_bytes(), [width, height], None)
            };
            $($rows_on)|+(to: Address, pitch: u64, value: $type, width: u64, height: u64, stream: Handle) => {
                fill(call, to, pitch, &value.to_le_bytes(), [width, height], Some(stream))
            };
        }
    )*};
}

fills! {
    u8: cuMemsetD8_v2 cuMemsetD8_v2_ptds, cuMemsetD8Async cuMemsetD8Async_ptsz,
        cuMemsetD2D8_v2 cuMemsetD2D8_v2_ptds, cuMemsetD2D8Async cuMemsetD2D8Async_ptsz;
    u16: cuMemsetD16_v2 cuMemsetD16_v2_ptds, cuMemsetD16Async cuMemsetD16Async_ptsz,
        cuMemsetD2D16_v2 cuMemsetD2D16_v2_ptds, cuMemsetD2D16Async cuMemsetD2D16Async_ptsz;
    u32: cuMemsetD32_v2 cuMemsetD32_v2_ptds, cuMemsetD32Async cuMemsetD32Async_ptsz,
        cuMemsetD2D32_v2 cuMemsetD2D32_v2_ptds, cuMemsetD2D32Async cuMemsetD2D32Async_ptsz;
}

pub fn device(address: Address) -> Side {
    Side::line(address, true)
}

pub fn any(address: u64) -> Side {
    Side::line(address, false)
}

/// With no stream, the call is synchronous.
pub fn issue(call: &Entry, task: Task, stream: Option<Handle>) -> Answer<()> {
    call.tell(Issue { task, stream: stream.unwrap_or(0), wait: stream.is_none() })
}

pub fn copy(call: &Entry, to: Side, from: Side, bytes: u64, stream: Option<Handle>) -> Answer<()> {
    issue(call, Task::Copy { to, from, size: [bytes, 1, 1] }, stream)
}

pub fn fill_task(to: Address, row_pitch: u64, pattern: &[u8], [count, rows]: [u64; 2]) -> Task {
    Task::Fill { to: Side { row_pitch, ..device(to) }, pattern: Bytes(pattern.into()), count, rows }
}

fn fill(
    call: &Entry,
    to: Address,
    pitch: u64,
    pattern: &[u8],
    size: [u64; 2],
    stream: Option<Handle>,
) -> Answer<()> {
    issue(call, fill_task(to, pitch, pattern, size), stream)
}
