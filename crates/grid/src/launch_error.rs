//! Why a launch is illegal, and the words for it.

use crate::{Axis, Extent, Indexing, Launch, REGISTERS_PER_THREAD, grouped};
use std::fmt;

/// A launch that the driver would refuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaunchError {
    pub launch: Launch,
    pub violation: Violation,
    /// A legal launch close to it; `None` when the kernel itself must change.
    pub nearest: Option<Launch>,
    /// The threads that were wanted along each axis. If `nearest` has fewer, the kernel must loop.
    /// `None` when only the block was in question.
    pub(crate) reach: Option<Extent>,
    pub(crate) indexing: Option<Indexing>,
}

/// The limit that a launch passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Violation {
    EmptyBlock { axis: Axis },
    EmptyGrid { axis: Axis },
    BlockAxis { axis: Axis, limit: u32 },
    GridAxis { axis: Axis, blocks: u64, limit: u32 },
    ThreadsPerBlock { limit: u32 },
    LaunchBound { limit: u32 },
    RegistersPerThread { registers: u32 },
    RegistersPerBlock { registers: u32, limit: u32, most_threads: u32 },
    StaticShared { static_bytes: u32, limit: u32 },
    Shared { static_bytes: u32, limit: u32 },
}

impl LaunchError {
    /// The limit and the value that passes it, without the remedy.
    pub fn cause(&self) -> String {
        let Launch { grid, block, shared_bytes } = self.launch;
        let threads = grouped(block.count());
        match self.violation {
            Violation::EmptyBlock { axis } => {
                format!(
                    "block {block} has no threads: its {axis} is 0, and each axis needs at least 1"
                )
            }
            Violation::EmptyGrid { axis } => format!(
                "grid {grid} has no blocks: its {axis} is 0. Dividing the size by the block rounds \
                 down; round up with `size.div_ceil(block)`"
            ),
            Violation::BlockAxis { axis, limit } => format!(
                "block {axis} is {}, over the limit of {} threads along {axis}",
                grouped(block[axis]),
                grouped(limit)
            ),
            Violation::GridAxis { axis, blocks, limit } => format!(
                "grid {axis} is {}, over the limit of {} blocks along {axis}",
                grouped(blocks),
                grouped(limit)
            ),
            Violation::ThreadsPerBlock { limit } => format!(
                "block {block} has {threads} threads, over the limit of {} threads per block",
                grouped(limit)
            ),
            Violation::LaunchBound { limit } => format!(
                "block {block} has {threads} threads, over the kernel's launch bound of {}",
                grouped(limit)
            ),
            Violation::RegistersPerThread { registers } => format!(
                "{} registers are over the limit of {REGISTERS_PER_THREAD} per thread",
                grouped(registers)
            ),
            Violation::RegistersPerBlock { registers, limit, most_threads } => format!(
                "block {block} does not fit the limit of {} registers per block: at {registers} \
                 registers a thread, the largest block that fits has {} threads",
                grouped(limit),
                grouped(most_threads)
            ),
            Violation::StaticShared { static_bytes, limit } => format!(
                "the kernel has {} bytes of static shared memory, over the limit of {}; only \
                 dynamic shared memory can go higher",
                grouped(static_bytes),
                grouped(limit)
            ),
            Violation::Shared { static_bytes, limit } => format!(
                "{} bytes of dynamic shared memory{} are over the limit of {} per block, even with \
                 the opt-in",
                grouped(shared_bytes),
                match static_bytes {
                    0 => String::new(),
                    _ => format!(" and {} of static", grouped(static_bytes)),
                },
                grouped(limit)
            ),
        }
    }

    /// Says that `nearest` "works" only of a kernel that is known to take blocks of any shape.
    fn remedy(&self, nearest: Launch) -> String {
        if let Violation::Shared { .. } = self.violation {
            return format!("Up to {} dynamic bytes fit", grouped(nearest.shared_bytes));
        }
        let verdict = if self.indexing.is_some() { "is legal" } else { "works" };
        let Some(reach) = self.reach else { return format!("Block {} {verdict}", nearest.block) };
        let offer = format!("Grid {} with block {} {verdict}", nearest.grid_text(), nearest.block);
        let short = Axis::ALL.into_iter().find(|&axis| nearest.threads()[axis] < reach[axis]);
        let looping = short.map(|axis| format!("loops along {axis} (a grid-stride loop)"));
        let Some(indexing) = self.indexing else {
            return offer + &looping.map_or_else(String::new, |it| format!(", if the kernel {it}"));
        };
        let is_resized = |&axis: &Axis| nearest.block[axis] != self.launch.block[axis].max(1);
        let mut resized = Axis::ALL.into_iter().filter(is_resized);
        if let Some((axis, part)) = resized.clone().find_map(|a| Some((a, indexing.ignored(a)?))) {
            let instead = match self.violation {
                Violation::GridAxis { axis: Axis::Y | Axis::Z, .. } => {
                    "Number these blocks along x, whose limit is far higher, or make each loop"
                }
                _ => "Change its indexing, or make each thread loop",
            };
            return format!(
                "The kernel never reads {part} along {axis}, so blocks of another size would not \
                 cover the same elements. {instead}"
            );
        }
        let global_index = resized.next().map(|_| {
            "finds them by `block_idx * block_dim + thread_idx`, under a guard, and assumes no \
             block size"
                .to_owned()
        });
        match global_index.into_iter().chain(looping).collect::<Vec<_>>().join(", and ") {
            provisos if provisos.is_empty() => offer,
            provisos => format!("{offer}. It covers the same elements if the kernel {provisos}"),
        }
    }
}

impl fmt::Display for LaunchError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause())?;
        self.nearest.map_or(Ok(()), |nearest| write!(f, ". {}", self.remedy(nearest)))
    }
}

impl std::error::Error for LaunchError {}
