//! Launches and occupancy.

use crate::entry::{Entry, entries, not_supported};
use crate::pointer::{Host, In, Out};
use crate::protocol::{Answer, Bytes, Handle, Refusal, Request::*, Shape, Task, code};

const WARP_SIZE: u64 = 32;

/// `CUlaunchConfig`
#[repr(C)]
#[derive(Clone, Copy)]
struct Config {
    grid: [u32; 3],
    block: [u32; 3],
    shared: u32,
    stream: Handle,
    attributes: In<Attribute>,
    attribute_count: u32,
}

/// `CUlaunchAttribute`
#[repr(C)]
#[derive(Clone, Copy)]
struct Attribute {
    id: u32,
    padding: u32,
    value: [u32; 16],
}

/// The dynamic shared memory that a block of some size needs.
type SharedFor = Option<extern "C" fn(i32) -> u64>;

entries! { call;
    cuLaunchKernel | cuLaunchKernel_ptsz(
        function: Handle, grid_x: u32, grid_y: u32, grid_z: u32, block_x: u32, block_y: u32, block_z: u32,
        shared: u32, stream: Handle, each: *const Host, extra: *const Host
    ) => {
        let shape = Shape { grid: [grid_x, grid_y, grid_z], block: [block_x, block_y, block_z], shared, cooperative: false };
        launch(call, function, shape, stream, Arguments { each, extra })
    };
    cuLaunchCooperativeKernel | cuLaunchCooperativeKernel_ptsz(
        function: Handle, grid_x: u32, grid_y: u32, grid_z: u32, block_x: u32, block_y: u32, block_z: u32,
        shared: u32, stream: Handle, each: *const Host
    ) => {
        let shape = Shape { grid: [grid_x, grid_y, grid_z], block: [block_x, block_y, block_z], shared, cooperative: true };
        launch(call, function, shape, stream, Arguments { each, extra: std::ptr::null() })
    };
    cuLaunchKernelEx | cuLaunchKernelEx_ptsz(config: In<Config>, function: Handle, each: *const Host, extra: *const Host) => {
        let Config { grid, block, shared, stream, attributes, attribute_count } = config.get()?;
        let cooperative = is_cooperative(&attributes.list(attribute_count as usize)?)?;
        launch(call, function, Shape { grid, block, shared, cooperative }, stream, Arguments { each, extra })
    };

    // The flags of the second names are about caches, and are left unread.
    cuOccupancyMaxActiveBlocksPerMultiprocessor | cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks: Out<u32>, function: Handle, threads: i32, shared: u64
    ) => blocks.set(|| Ok(call.value(ResidentBlocks { function, threads, shared })? as u32));
    cuOccupancyMaxPotentialBlockSize | cuOccupancyMaxPotentialBlockSizeWithFlags(
        grid: Out<u32>, block: Out<u32>, function: Handle, shared_for: SharedFor, shared: u64, limit: i32
    ) => {
        let shared = |threads| shared_for.map_or(shared, |shared_for| shared_for(threads));
        let (blocks, threads) = best_block(call, function, &shared, limit)?;
        grid.set(|| Ok(blocks as u32)).and(block.set(|| Ok(threads as u32)))
    };
    cuOccupancyAvailableDynamicSMemPerBlock(bytes: Out<u64>, function: Handle, blocks: i32, threads: i32) => {
        bytes.set(|| call.value(SharedBudget { function, blocks, threads }))
    };
}

/// The two ways to pass a kernel's arguments.
pub struct Arguments {
    /// A pointer to each.
    pub each: *const Host,
    /// Pairs of a key and a value, which name one packed buffer.
    pub extra: *const Host,
}

impl Arguments {
    pub fn task(&self, call: &Entry, function: Handle, shape: Shape) -> Answer<Task> {
        let parameters = Bytes(self.packed(&call.ask(Parameters { function })?.values)?);
        Ok(Task::Launch { function, shape, parameters })
    }

    /// `layout` holds the offset and the size of each parameter.
    fn packed(&self, layout: &[u64]) -> Answer<Vec<u8>> {
        match (self.each.is_null(), self.extra.is_null()) {
            (false, false) => Err(Refusal::invalid("give kernelParams or extra, not both")),
            (true, false) => {
                self.buffer(layout.last_chunk().map_or(0, |[offset, size]| offset + size))
            }
            (true, true) => Ok(Vec::new()),
            (false, true) => {
                let mut packed = Vec::new();
                for (index, parameter) in layout.chunks(2).enumerate() {
                    packed.resize(parameter[0] as usize, 0);
                    // SAFETY: the caller gives a pointer for each of the kernel's parameters.
                    packed.extend(unsafe { *self.each.add(index) }.read(parameter[1])?);
                }
                Ok(packed)
            }
        }
    }

    /// A GPU refuses a buffer of more than the parameters' `bytes`, and takes a shorter one.
    fn buffer(&self, bytes: u64) -> Answer<Vec<u8>> {
        const END: usize = 0;
        const POINTER: usize = 1;
        const SIZE: usize = 2;
        // SAFETY: a key is followed by its value, and the list goes on until `END`.
        let word = |index: usize| unsafe { *self.extra.add(index) };
        let (mut buffer, mut size) = (None, 0);
        for at in (0..).step_by(2) {
            match word(at).0 as usize {
                END => break,
                POINTER => buffer = Some(word(at + 1)),
                SIZE => size = word(at + 1).read(8)?.try_into().map_or(0, u64::from_ne_bytes),
                key => return Err(Refusal::invalid(format!("{key} is not a key of `extra`"))),
            }
        }
        let Some(buffer) = buffer else { return Ok(Vec::new()) };
        if size > bytes {
            let why = format!(
                "the kernel takes {bytes} bytes of parameters, not {size}. Leave out a struct's final padding"
            );
            return Err(Refusal::new(code::LAUNCH_OUT_OF_RESOURCES, why));
        }
        let mut packed = buffer.read(size)?;
        packed.resize(bytes as usize, 0);
        Ok(packed)
    }
}

fn launch(
    call: &Entry,
    function: Handle,
    shape: Shape,
    stream: Handle,
    arguments: Arguments,
) -> Answer<()> {
    call.tell(Issue { task: arguments.task(call, function, shape)?, stream, wait: false })
}

fn is_cooperative(attributes: &[Attribute]) -> Answer<bool> {
    attributes.iter().try_fold(false, |cooperative, attribute| match attribute.id {
        2 => Ok(attribute.value[0] != 0),
        // Hints that change no result: nothing, a cache window, a priority, a carve-out.
        0 | 1 | 8 | 14 => Ok(cooperative),
        other => Err(not_supported(&format!("launch attribute {other}"))),
    })
}

/// The largest block that keeps the most threads resident, and the grid that fills the device.
fn best_block(
    call: &Entry,
    function: Handle,
    shared: &dyn Fn(i32) -> u64,
    limit: i32,
) -> Answer<(u64, u64)> {
    let limit = u64::try_from(limit).map_err(|_| Refusal::invalid("the limit is negative"))?;
    let room = call.ask(BlockLimit { function })?.values;
    let largest = if limit == 0 { room[0] } else { room[0].min(limit) };
    let (mut best_blocks, mut best_threads) = (0, 0);
    for warps in (1..=largest.div_ceil(WARP_SIZE)).rev() {
        let threads = largest.min(warps * WARP_SIZE);
        let asked =
            ResidentBlocks { function, threads: threads as i32, shared: shared(threads as i32) };
        let blocks = call.value(asked)?;
        if blocks * threads > best_blocks * best_threads {
            (best_blocks, best_threads) = (blocks, threads);
        }
    }
    Ok((best_blocks * room[1], best_threads))
}
