//! Allocations on the device, and what a pointer points at.

use crate::entry::{entries, not_supported};
use crate::pointer::{Host, In, Out};
use crate::protocol::{Address, Answer, Handle, ON_HOST, Refusal, Request::*};

const PITCH_ALIGNMENT: u64 = 512;
/// `CU_DEVICE_INVALID`
const INVALID_DEVICE: i32 = -2;
/// `CU_POINTER_ATTRIBUTE_HOST_POINTER`
const HOST_POINTER: u32 = 4;

entries! { call;
    cuMemGetInfo_v2(available: Out<u64>, total: Out<u64>) => {
        let values = call.ask(MemoryInfo {})?.values;
        available.offer(values[0]);
        total.offer(values[1]);
        Ok(())
    };
    cuMemAlloc_v2(address: Out<Address>, bytes: u64) => address.set(|| call.value(Allocate { bytes }));
    cuMemAllocAsync | cuMemAllocAsync_ptsz(address: Out<Address>, bytes: u64, stream: Handle) => {
        address.set(|| call.value(AllocateInOrder { bytes, pool: 0, stream }))
    };
    cuMemAllocPitch_v2(address: Out<Address>, pitch: Out<u64>, width: u64, height: u64, element: u32) => {
        if ![4, 8, 16].contains(&element) {
            return Err(Refusal::invalid("the element size must be 4, 8 or 16"));
        }
        let row = width.div_ceil(PITCH_ALIGNMENT).saturating_mul(PITCH_ALIGNMENT);
        pitch.set(|| Ok(row))?;
        address.set(|| call.value(Allocate { bytes: row.saturating_mul(height) }))
    };
    cuMemFree_v2(address: Address) => call.tell(Free { address });
    cuMemFreeAsync | cuMemFreeAsync_ptsz(address: Address, stream: Handle) => call.tell(FreeInOrder { address, stream });
    cuMemGetAddressRange_v2(base: Out<Address>, bytes: Out<u64>, address: Address) => {
        let values = call.ask(AddressRange { address })?.values;
        base.offer(values[0]);
        bytes.offer(values[1]);
        Ok(())
    };

    cuPointerGetAttribute(value: Host, attribute: u32, address: u64) => {
        let facts = call.ask(Pointer { address })?.values;
        // Programs ask in order to tell memory of the device from their own.
        if facts[0] == 0 {
            call.keep_quiet();
            return Err(Refusal::invalid("the driver does not know the address"));
        }
        value.write(&pointer_attribute(attribute, address, &facts)?)?;
        if attribute == HOST_POINTER && !is_host_memory(&facts) {
            call.keep_quiet();
            return Err(Refusal::invalid("the host cannot reach the device's memory"));
        }
        Ok(())
    };
    cuPointerGetAttributes(count: u32, attributes: In<u32>, values: In<Host>, address: u64) => {
        let facts = call.ask(Pointer { address })?.values;
        (0..count as usize).try_for_each(|index| {
            values.at(index).get()?.write(&pointer_attribute(attributes.at(index).get()?, address, &facts)?)
        })
    };
}

/// By `CUpointer_attribute`, from the answer to [`Pointer`].
fn pointer_attribute(attribute: u32, address: u64, facts: &[u64]) -> Answer<Vec<u8>> {
    let (kind, word) = (facts[0], |value: u64| Ok(value.to_ne_bytes().into()));
    match attribute {
        1 => word(facts[1]),
        2 => Ok((kind as u32).to_ne_bytes().into()),
        3 => word(if kind == 0 { 0 } else { address }),
        HOST_POINTER => word(if is_host_memory(facts) { address } else { 0 }),
        8 => Ok((facts[4] as u32).to_ne_bytes().into()),
        9 => Ok(if kind == 0 { INVALID_DEVICE } else { 0 }.to_ne_bytes().into()),
        11 => word(facts[2]),
        12 => word(facts[3]),
        17 => word(facts[6]),
        other => Err(not_supported(&format!("pointer attribute {other}"))),
    }
}

/// Managed memory counts as the device's, though the host can reach it.
pub fn is_host_memory(facts: &[u64]) -> bool {
    facts[0] == ON_HOST || facts[4] != 0
}
