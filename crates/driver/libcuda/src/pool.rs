//! Memory pools.

use crate::entry::{entries, not_supported};
use crate::pointer::{Host, In, Out};
use crate::protocol::{Address, DEFAULT_POOL, Handle, Refusal, Request::*};

/// `CU_MEM_ALLOCATION_TYPE_PINNED` and `CU_MEM_LOCATION_TYPE_DEVICE`
const PINNED: u32 = 1;
const DEVICE: u32 = 1;
/// `CU_MEM_ACCESS_FLAGS_PROT_READWRITE`
const READ_WRITE: u32 = 3;

/// The start of `CUmemPoolProps`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Properties {
    kind: u32,
    shared_handles: u32,
    location: u32,
    device: i32,
    security: usize,
    most_bytes: u64,
}

entries! { call;
    cuDeviceGetDefaultMemPool(pool: Out<Handle>, device: i32) => pool.set(|| call.tell(Device { device }).map(|()| DEFAULT_POOL));
    cuDeviceGetMemPool(pool: Out<Handle>, device: i32) => pool.set(|| call.value(CurrentPool { device }));
    cuDeviceSetMemPool(device: i32, pool: Handle) => call.tell(SetCurrentPool { device, pool });
    cuMemPoolCreate(pool: Out<Handle>, properties: In<Properties>) => match properties.get()? {
        Properties { kind: PINNED, shared_handles: 0, location: DEVICE, device, most_bytes, .. } => {
            call.tell(Device { device })?;
            pool.set(|| call.value(CreatePool { most_bytes }))
        }
        Properties { kind: 0, .. } | Properties { location: 0, .. } => Err(Refusal::invalid("the pool needs a type and a location")),
        _ => Err(not_supported("pools of host or managed memory, or pools that processes share")),
    };
    cuMemPoolDestroy(pool: Handle) => call.tell(DestroyPool { pool });
    cuMemAllocFromPoolAsync | cuMemAllocFromPoolAsync_ptsz(address: Out<Address>, bytes: u64, pool: Handle, stream: Handle) => {
        match pool {
            0 => Err(Refusal::invalid("the pool is null")),
            _ => address.set(|| call.value(AllocateInOrder { bytes, pool, stream })),
        }
    };
    cuMemPoolGetAttribute(pool: Handle, attribute: u32, value: Host) => {
        value.write(&call.value(PoolAttribute { pool, attribute })?.to_le_bytes()[..width(attribute)])
    };
    cuMemPoolSetAttribute(pool: Handle, attribute: u32, value: Host) => {
        let value = value.read(width(attribute) as u64)?.iter().rfold(0, |all, &byte| all << 8 | u64::from(byte));
        call.tell(SetPoolAttribute { pool, attribute, value })
    };
    // A pool has nothing in reserve to trim, and the only device has access already.
    cuMemPoolTrimTo | cuMemPoolSetAccess(pool: Handle) => call.tell(PoolAttribute { pool, attribute: 1 });
    cuMemPoolGetAccess(flags: Out<u32>, pool: Handle, location: In<u32>) => {
        call.tell(PoolAttribute { pool, attribute: 1 })?;
        flags.set(|| Ok(if location.get()? == DEVICE { READ_WRITE } else { 0 }))
    };
}

/// The three switches are of type `int`.
fn width(attribute: u32) -> usize {
    if attribute <= 3 { 4 } else { 8 }
}
