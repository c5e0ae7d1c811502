//! How checkers, counters and traces watch a launch. The interpreter knows none of them.
//!
//! A [`Watcher`] lives for one launch. The engine cuts the grid into batches of consecutive blocks
//! and asks the watcher for one [`Observer`] per batch, which sees its blocks one at a time, in
//! index order, on one host thread. [`Observer::finish`] is called in block order whatever the
//! order of execution, so an observer merges its results into its watcher there.

mod events;
mod pause;

pub use events::*;
pub use pause::*;

use crate::memory::Region;
use std::ops::ControlFlow;
use std::sync::Arc;
use warplab_grid::{Dim3, Launch};

/// An instruction of the kernel or of a function that it calls: an index into [`LaunchInfo::sites`].
pub type Site = u32;

/// Where an instruction is in its module. A function's sites are consecutive and in its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub function: usize,
    pub instruction: usize,
}

/// What stays the same through a launch.
#[derive(Clone, Debug)]
pub struct LaunchInfo {
    pub launch: Launch,
    pub module: Arc<warplab_ptx::Module>,
    /// The kernel's own instructions come first.
    pub sites: Arc<[Origin]>,
    /// The shared arrays, with dynamic shared memory last.
    pub shared: Vec<Region>,
    /// Shared memory per block, static and dynamic.
    pub shared_bytes: u64,
    /// The size of all live buffers and module variables together.
    pub buffer_bytes: u64,
}

impl LaunchInfo {
    #[inline]
    pub fn instruction(&self, site: Site) -> &warplab_ptx::Instruction {
        let Origin { function, instruction } = self.sites[site as usize];
        let body = self.module.functions[function].body.as_ref();
        &body.expect("only functions with a body have sites").instructions[instruction]
    }

    /// The instruction itself or, inside a library function, the user's call that led there.
    #[inline]
    pub fn user_site(&self, at: At) -> Site {
        if at.callers.is_empty() || self.module.files.is_empty() {
            return at.site;
        }
        let mut outwards = std::iter::once(&at.site).chain(at.callers.iter().rev()).copied();
        outwards.find(|&site| self.instruction(site).source.is_some()).unwrap_or(at.site)
    }
}

/// How the blocks of a launch run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Batches run at once on many host threads. A run in which blocks could signal each other, or
    /// that calls `malloc`, `free` or `printf`, is serial from the start or is made again as such.
    Parallel,
    /// One host thread runs the blocks in index order. A block that spins on global memory is set
    /// aside with its observer while later blocks run, so several observers can still be alive.
    Serial,
}

/// Watches one launch.
pub trait Watcher: Sync {
    /// The launch starts. A further call means that memory was put back and the launch starts
    /// over: everything seen so far must be forgotten.
    fn begin(&mut self, info: &LaunchInfo, order: Order);

    /// An observer for one batch of blocks.
    fn observer(&self) -> Box<dyn Observer + '_>;

    /// Whether [`Self::needs_serial`] can ever be true, so that memory must be restorable.
    fn may_need_serial(&self) -> bool {
        false
    }

    /// Whether the parallel run must be thrown away, as when two blocks touched one place. Asked
    /// after each batch finishes.
    fn needs_serial(&self) -> bool {
        false
    }
}

/// Watches consecutive blocks. Every event belongs to the block that began last.
#[allow(unused_variables)]
pub trait Observer: Send {
    /// `linear` is the block's place in index order, x fastest.
    fn block_begin(&mut self, linear: u64, index: Dim3) {}
    /// Every thread has exited. Not called for a block that is halted.
    fn block_end(&mut self) {}
    /// The lanes start on `count` consecutive instructions from `at.site`.
    fn instructions(&mut self, at: At, count: u32) {}
    /// A `bra` or `brx`, conditional or not; `divergent` if its lanes went different ways.
    fn branch(&mut self, at: At, divergent: bool) {}
    /// Sent before a load or store takes effect, and after an atomic has.
    fn access(&mut self, access: &Access) {}
    /// A store that [`Self::access`] gave as deferred is about to take effect. These come in their
    /// own order, once all earlier observers have finished, and without `at.callers`.
    fn deferred_store(&mut self, access: &Access) {}
    fn undefined_use(&mut self, undefined: &UndefinedUse) {}
    fn stray(&mut self, stray: &Stray) {}
    fn fence(&mut self, at: At, scope: Scope) {}
    /// The lanes commit or wait for asynchronous copies. The copies themselves are accesses.
    fn copy_group(&mut self, at: At, step: CopyGroup) {}
    fn barrier_arrive(&mut self, arrival: &Arrival) {}
    /// The barrier `id` completes for `warps` (bit `i` is warp `i`): those that wait go on.
    fn barrier_release(&mut self, id: u32, warps: u32) {}
    fn warp_sync(&mut self, sync: &WarpSync) {}
    /// The lanes end, by `ret` from the kernel or by `exit`.
    fn exit(&mut self, at: At) {}
    /// The lanes end by a trap, with no `exit` event. Other threads go on.
    fn trap(&mut self, at: At, trap: &Trap) {}
    /// The lanes call `printf` with a format for which a GPU prints junk.
    fn bad_format(&mut self, at: At, format: &BadFormat) {}
    /// A kernel's `malloc` made this region, uninitialised.
    fn heap_allocated(&mut self, region: &Region) {}
    fn heap_freed(&mut self, region: &Region) {}
    /// The work that watching has taken since this was last asked, in units of one plain instruction.
    /// It counts toward the limit that ends a loop.
    fn take_work(&mut self) -> u64 {
        0
    }
    /// The launch ends here, early. This is the last event.
    fn halt(&mut self, at: At, halt: Halt) {}
    /// The errors found since it was last asked. Asked only at a pause.
    fn take_alarms(&mut self) -> Vec<Alarm> {
        Vec::new()
    }
    /// Lanes are at an instruction that [asks for a pause](warplab_ptx::Pause), in a launch that is
    /// then [`Order::Serial`]. To break gives the launch up, a few events later.
    fn pause(&mut self, paused: &dyn Paused) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
    /// No more events. Called in block order, one observer at a time; an observer of a run that is
    /// thrown away may be dropped without it.
    fn finish(self: Box<Self>);
}
