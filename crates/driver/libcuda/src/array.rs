//! CUDA arrays, and copies of a line of one.

use crate::copy::{any, copy, device};
use crate::entry::{Entry, entries};
use crate::pointer::{In, Out};
use crate::protocol::{Address, Answer, ArrayDescriptor, Handle, Refusal, Request::*, Side};

/// `CUDA_ARRAY_DESCRIPTOR`
#[repr(C)]
#[derive(Clone, Copy)]
struct Flat {
    width: u64,
    height: u64,
    format: u32,
    channels: u32,
}

entries! { call;
    cuArray3DCreate_v2(array: Out<Handle>, descriptor: In<ArrayDescriptor>) => {
        array.set(|| call.value(CreateArray { descriptor: descriptor.get()? }))
    };
    cuArrayCreate_v2(array: Out<Handle>, flat: In<Flat>) => {
        let Flat { width, height, format, channels } = flat.get()?;
        let descriptor = ArrayDescriptor { size: [width, height, 0], format, channels, flags: 0 };
        array.set(|| call.value(CreateArray { descriptor }))
    };
    cuArray3DGetDescriptor_v2(out: Out<ArrayDescriptor>, array: Handle) => out.set(|| Ok(Layout::of(call, array)?.descriptor));
    cuArrayGetDescriptor_v2(out: Out<Flat>, array: Handle) => {
        let ArrayDescriptor { size: [width, height, _], format, channels, .. } = Layout::of(call, array)?.descriptor;
        out.set(|| Ok(Flat { width, height, format, channels }))
    };
    cuArrayDestroy(array: Handle) => call.tell(DestroyArray { array });

    cuMemcpyHtoA_v2 | cuMemcpyHtoA_v2_ptds(to: Handle, at: u64, from: u64, bytes: u64) => {
        copy(call, line(call, to, at)?, any(from), bytes, None)
    };
    cuMemcpyAtoH_v2 | cuMemcpyAtoH_v2_ptds(to: u64, from: Handle, at: u64, bytes: u64) => {
        copy(call, any(to), line(call, from, at)?, bytes, None)
    };
    cuMemcpyDtoA_v2 | cuMemcpyDtoA_v2_ptds(to: Handle, at: u64, from: Address, bytes: u64) => {
        copy(call, line(call, to, at)?, device(from), bytes, None)
    };
    cuMemcpyAtoD_v2 | cuMemcpyAtoD_v2_ptds(to: Address, from: Handle, at: u64, bytes: u64) => {
        copy(call, device(to), line(call, from, at)?, bytes, None)
    };
    cuMemcpyAtoA_v2 | cuMemcpyAtoA_v2_ptds(to: Handle, to_at: u64, from: Handle, from_at: u64, bytes: u64) => {
        copy(call, line(call, to, to_at)?, line(call, from, from_at)?, bytes, None)
    };
    cuMemcpyHtoAAsync_v2 | cuMemcpyHtoAAsync_v2_ptsz(to: Handle, at: u64, from: u64, bytes: u64, stream: Handle) => {
        copy(call, line(call, to, at)?, any(from), bytes, Some(stream))
    };
    cuMemcpyAtoHAsync_v2 | cuMemcpyAtoHAsync_v2_ptsz(to: u64, from: Handle, at: u64, bytes: u64, stream: Handle) => {
        copy(call, any(to), line(call, from, at)?, bytes, Some(stream))
    };
}

pub struct Layout {
    pub address: Address,
    /// In bytes, rows and layers.
    pub size: [u64; 3],
    descriptor: ArrayDescriptor,
}

impl Layout {
    pub fn of(call: &Entry, array: Handle) -> Answer<Self> {
        let facts = call.ask(Array { array })?.values;
        let [address, element, x, y, z] = [0, 1, 2, 3, 4].map(|index| facts[index]);
        let [format, channels, flags] = [5, 6, 7].map(|index| facts[index] as u32);
        let descriptor = ArrayDescriptor { size: [x, y, z], format, channels, flags };
        Ok(Self { address, size: [x * element, y.max(1), z.max(1)], descriptor })
    }

    pub fn check(&self, corner: [u64; 3], size: [u64; 3]) -> Answer<()> {
        match (0..3).all(|axis| corner[axis].saturating_add(size[axis]) <= self.size[axis]) {
            true => Ok(()),
            false => Err(Refusal::invalid("the box passes the edge of the array")),
        }
    }
}

fn line(call: &Entry, array: Handle, offset: u64) -> Answer<Side> {
    let layout = Layout::of(call, array)?;
    layout.check([offset, 0, 0], [0; 3]).map(|()| device(layout.address + offset))
}
