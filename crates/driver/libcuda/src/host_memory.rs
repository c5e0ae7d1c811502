//! The program's memory that the device can reach, at the same address.

use crate::entry::{Entry, entries};
use crate::memory::is_host_memory;
use crate::pointer::{Host, Out, null};
use crate::protocol::{Answer, Handle, HostKind, Refusal, Request::*, Task, code};

/// `CU_MEMHOSTALLOC_DEVICEMAP`, which unified addresses imply.
const MAPPED: u32 = 2;
const ALLOCATION_FLAGS: u32 = 0b111;
/// `CU_MEM_ATTACH_GLOBAL`, `_HOST` and `_SINGLE`
const ATTACHMENTS: [u32; 3] = [1, 2, 4];

entries! { call;
    cuMemAllocHost_v2(memory: Out<Host>, bytes: u64) => memory.set(|| allocate(call, bytes, HostKind::Locked {}, 0));
    cuMemHostAlloc(memory: Out<Host>, bytes: u64, flags: u32) => match flags & !ALLOCATION_FLAGS {
        0 => memory.set(|| allocate(call, bytes, HostKind::Locked {}, flags)),
        unknown => Err(Refusal::invalid(format!("{unknown:#x} is not a flag"))),
    };
    cuMemFreeHost(address: u64) => match address {
        0 => Ok(()),
        _ => call.tell(RemoveHostMemory { address, kind: HostKind::Locked {} }),
    };
    cuMemHostRegister | cuMemHostRegister_v2(address: u64, bytes: u64, flags: u32) => match address {
        0 => Err(null()),
        _ if bytes == 0 => Err(Refusal::invalid("there are no bytes to register")),
        _ => call.tell(AddHostMemory { address, bytes, kind: HostKind::Registered {}, flags }),
    };
    cuMemHostUnregister(address: u64) => call.tell(RemoveHostMemory { address, kind: HostKind::Registered {} });
    cuMemHostGetDevicePointer_v2(same: Out<u64>, address: u64) => same.set(|| flags_of(call, address).and(Ok(address)));
    cuMemHostGetFlags(flags: Out<u32>, address: u64) => flags.set(|| Ok(flags_of(call, address)? | MAPPED));

    cuMemAllocManaged(memory: Out<Host>, bytes: u64, flags: u32) => match () {
        _ if bytes == 0 => Err(Refusal::invalid("an allocation needs at least 1 byte")),
        _ if !ATTACHMENTS[..2].contains(&flags) => Err(Refusal::invalid("attach it globally, or to the host")),
        _ => memory.set(|| allocate(call, bytes, HostKind::Managed {}, 0)),
    };
    // These say where the pages should be, which changes no result.
    cuMemAdvise | cuMemAdvise_v2(address: u64, bytes: u64) => call.tell(CheckManaged { address, bytes });
    cuMemPrefetchAsync | cuMemPrefetchAsync_ptsz(address: u64, bytes: u64, _device: i32, stream: Handle) => {
        hint(call, address, bytes, stream)
    };
    cuMemPrefetchAsync_v2 | cuMemPrefetchAsync_v2_ptsz(address: u64, bytes: u64, _location: u64, _flags: u32, stream: Handle) => {
        hint(call, address, bytes, stream)
    };
    cuStreamAttachMemAsync | cuStreamAttachMemAsync_ptsz(stream: Handle, address: u64, bytes: u64, flags: u32) => {
        match ATTACHMENTS.contains(&flags) {
            true => hint(call, address, bytes, stream),
            false => Err(Refusal::invalid(format!("{flags} is not a way to attach memory"))),
        }
    };
}

fn allocate(call: &Entry, bytes: u64, kind: HostKind, flags: u32) -> Answer<Host> {
    if bytes == 0 {
        return call.tell(CheckContext { context: 0 }).map(|()| Host(std::ptr::null_mut()));
    }
    let full =
        || Refusal::new(code::OUT_OF_MEMORY, format!("the host has no {bytes} bytes to spare"));
    let memory = Host::map(bytes).ok_or_else(full)?;
    // SAFETY: it was mapped above, and nobody else has seen it.
    let undo = |_: &Refusal| unsafe { memory.unmap(bytes) };
    call.tell(AddHostMemory { address: memory.0 as u64, bytes, kind, flags })
        .inspect_err(undo)
        .map(|()| memory)
}

fn flags_of(call: &Entry, address: u64) -> Answer<u32> {
    let facts = call.ask(Pointer { address })?.values;
    is_host_memory(&facts)
        .then(|| facts[5] as u32)
        .ok_or(Refusal::invalid("the memory is not page-locked"))
}

fn hint(call: &Entry, address: u64, bytes: u64, stream: Handle) -> Answer<()> {
    call.tell(CheckManaged { address, bytes })?;
    call.tell(Issue { task: Task::Nothing {}, stream, wait: false })
}
