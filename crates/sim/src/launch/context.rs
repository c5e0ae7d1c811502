//! Works out, once, what every block of a launch will need.

use crate::Config;
use crate::alu::lanes::{LANES, Row};
use crate::code::{Constant, Decoded};
use crate::exec::{Context, position};
use crate::memory::{Allocation, Region, RegionId, Space, Table, Words, address};
use crate::observe::LaunchInfo;
use crate::work;
use std::sync::{Arc, Mutex};
use warplab_grid::{Dim3, Launch, WARP_SIZE};

/// The state of the simulator that a launch runs against.
pub struct Machine<'a> {
    pub config: Config,
    pub buffers: &'a Table,
    pub heap: &'a Mutex<Table>,
    /// Counted from 1.
    pub launch_number: u64,
    pub residency: Residency,
    pub stack_bytes: u64,
}

/// How the blocks of a launch share the GPU.
#[derive(Clone, Copy, Debug, Default)]
pub struct Residency {
    pub blocks_per_sm: u32,
    /// Where a cooperative launch keeps the counter of `grid.sync()`.
    pub grid_workspace: Option<u64>,
}

pub fn context<'a>(
    machine: &Machine<'a>,
    program: &'a Decoded,
    launch: Launch,
    params: &[u8],
    max_steps: Option<u64>,
) -> Context<'a> {
    let words = Words::small(params.len() as u64);
    words.write(0, params);
    let info = info(machine, program, launch);
    let constant = |&constant| [evaluate(constant, machine, &info, &words); LANES];
    let constants = program.constants.iter().map(constant).collect();
    let (name, base, size) =
        ("the kernel's parameters".into(), address::PARAMS, params.len() as u64);
    let region = Region { id: RegionId::Params, space: Space::Param, name, base, size, start: 0 };
    let (sms, per_sm) = (machine.config.sms, machine.residency.blocks_per_sm);
    Context {
        program,
        info,
        constants,
        thread_indices: thread_indices(launch.block),
        params: Allocation { region, words: Some(words) },
        buffers: machine.buffers,
        heap: machine.heap,
        snapshot: None,
        claims: None,
        checks: false,
        output: Mutex::default(),
        sms: sms.max(1),
        resident_blocks: sms.saturating_mul(per_sm).max(1) as usize,
        stack_bytes: machine.stack_bytes,
        cooperative: machine.residency.grid_workspace.is_some(),
        max_steps,
        work_limit: work::BLOCK_LIMIT,
        max_work: None,
        work_done: 0.into(),
        halted: false.into(),
    }
}

fn info(machine: &Machine, program: &Decoded, launch: Launch) -> LaunchInfo {
    let mut shared = program.shared.regions.clone();
    let shared_bytes = shared.last_mut().map_or(0, |dynamic| {
        dynamic.size = launch.shared_bytes.into();
        dynamic.start + dynamic.size
    });
    LaunchInfo {
        launch,
        module: Arc::clone(&program.module),
        sites: Arc::clone(&program.sites),
        shared,
        shared_bytes,
        buffer_bytes: machine.buffers.in_use(),
    }
}

fn evaluate(constant: Constant, machine: &Machine, info: &LaunchInfo, params: &Words) -> u64 {
    let along = |shape: Dim3, axis: u8| <[u32; 3]>::from(shape)[usize::from(axis)].into();
    match constant {
        Constant::Bits(bits) => bits,
        Constant::Param { offset, size, extend } => extend.apply(params.load(offset.into(), size)),
        Constant::BlockDim(axis) => along(info.launch.block, axis),
        Constant::GridDim(axis) => along(info.launch.grid, axis),
        Constant::Sms => machine.config.sms.into(),
        Constant::WarpsPerSm => (machine.config.arch.limits().threads_per_sm / WARP_SIZE).into(),
        Constant::LaunchNumber => machine.launch_number,
        Constant::GridWorkspace { upper } => {
            let address = machine.residency.grid_workspace.unwrap_or(0);
            if upper { address >> 32 } else { address & u64::from(u32::MAX) }
        }
        Constant::DynamicShared => info.launch.shared_bytes.into(),
        Constant::TotalShared => info.shared_bytes,
    }
}

fn thread_indices(block: Dim3) -> Vec<[Row; 3]> {
    let mut warps = vec![[[0; LANES]; 3]; block.count().div_ceil(WARP_SIZE.into()) as usize];
    for thread in 0..block.count() as usize {
        let index: [u32; 3] = position(thread as u64, block).into();
        for (row, value) in warps[thread / LANES].iter_mut().zip(index) {
            row[thread % LANES] = value.into();
        }
    }
    warps
}
