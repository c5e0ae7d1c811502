//! Copies of a rectangle or a box.

use crate::array::Layout;
use crate::copy::issue;
use crate::entry::{Entry, entries};
use crate::pointer::In;
use crate::protocol::{Address, Answer, Handle, Refusal, Side, Task};

#[repr(C)]
#[derive(Clone, Copy)]
struct Memory {
    kind: u32,
    host: u64,
    device: Address,
    array: Handle,
}

/// Half of `CUDA_MEMCPY2D`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Plane {
    x: u64,
    y: u64,
    memory: Memory,
    pitch: u64,
}

/// Half of `CUDA_MEMCPY3D`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Volume {
    x: u64,
    y: u64,
    z: u64,
    level: u64,
    memory: Memory,
    reserved: usize,
    pitch: u64,
    rows: u64,
}

/// The size is in bytes, rows and layers.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Transfer<Half, const AXES: usize> {
    from: Half,
    to: Half,
    size: [u64; AXES],
}

entries! { call;
    cuMemcpy2D_v2 | cuMemcpy2D_v2_ptds | cuMemcpy2DUnaligned_v2 | cuMemcpy2DUnaligned_v2_ptds(
        what: In<Transfer<Plane, 2>>
    ) => copy_rows(call, one_layer(what.get()?), None);
    cuMemcpy2DAsync_v2 | cuMemcpy2DAsync_v2_ptsz(what: In<Transfer<Plane, 2>>, stream: Handle) => {
        copy_rows(call, one_layer(what.get()?), Some(stream))
    };
    cuMemcpy3D_v2 | cuMemcpy3D_v2_ptds(what: In<Transfer<Volume, 3>>) => copy_rows(call, what.get()?, None);
    cuMemcpy3DAsync_v2 | cuMemcpy3DAsync_v2_ptsz(what: In<Transfer<Volume, 3>>, stream: Handle) => {
        copy_rows(call, what.get()?, Some(stream))
    };
}

fn one_layer(
    Transfer { from, to, size: [width, height] }: Transfer<Plane, 2>,
) -> Transfer<Volume, 3> {
    let volume = |Plane { x, y, memory, pitch }| Volume {
        x,
        y,
        z: 0,
        level: 0,
        memory,
        reserved: 0,
        pitch,
        rows: 0,
    };
    Transfer { from: volume(from), to: volume(to), size: [width, height, 1] }
}

fn copy_rows(call: &Entry, what: Transfer<Volume, 3>, stream: Option<Handle>) -> Answer<()> {
    issue(call, copy_task(call, what)?, stream)
}

pub fn copy_task(call: &Entry, Transfer { from, to, size }: Transfer<Volume, 3>) -> Answer<Task> {
    Ok(Task::Copy { to: side(call, to, size)?, from: side(call, from, size)?, size })
}

fn side(call: &Entry, volume: Volume, size @ [width, height, depth]: [u64; 3]) -> Answer<Side> {
    let Volume { x, y, z, memory, pitch, rows, .. } = volume;
    let (start, on_device, row_pitch, rows) = match memory.kind {
        1 => (memory.host, false, pitch, rows),
        2 => (memory.device, true, pitch, rows),
        3 => {
            let array = Layout::of(call, memory.array)?;
            array.check([x, y, z], size)?;
            (array.address, true, array.size[0], array.size[1])
        }
        4 => (memory.device, false, pitch, rows),
        other => return Err(Refusal::invalid(format!("{other} is not a memory type"))),
    };
    if (height > 1 || depth > 1) && row_pitch < x.saturating_add(width) {
        return Err(Refusal::invalid(format!(
            "the row passes the end of its pitch of {row_pitch} bytes"
        )));
    }
    if depth > 1 && rows < y.saturating_add(height) {
        return Err(Refusal::invalid(format!("the box is taller than a layer of {rows} rows")));
    }
    let layer_pitch = row_pitch.saturating_mul(rows);
    let offsets = [x, y.saturating_mul(row_pitch), z.saturating_mul(layer_pitch)];
    let address = if start == 0 { 0 } else { offsets.into_iter().fold(start, u64::saturating_add) };
    Ok(Side { address, row_pitch, layer_pitch, on_device })
}
