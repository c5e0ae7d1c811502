//! The interpreter: runs one block of a launch, warp by warp.

mod access;
mod barrier;
mod block;
mod call;
mod collective;
mod deferred;
mod local;
mod path;
mod pause;
mod printf;
mod schedule;
mod stack;
mod step;
mod system;
mod transfer;
mod undefined;
mod watchdog;

pub use block::{Block, Outcome, position};
pub use deferred::Log;
pub use system::Output;

use crate::alu::lanes::Row;
use crate::code::Decoded;
use crate::memory::{Allocation, Claims, Snapshot, Table};
use crate::observe::{LaunchInfo, Observer};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What all the blocks of a launch share.
pub struct Context<'a> {
    pub program: &'a Decoded,
    pub info: LaunchInfo,
    pub constants: Vec<Row>,
    /// For each warp of a block, its threads' x, y and z.
    pub thread_indices: Vec<[Row; 3]>,
    pub params: Allocation,
    pub buffers: &'a Table,
    pub heap: &'a Mutex<Table>,
    pub snapshot: Option<Snapshot>,
    /// Present in a parallel run that can be undone.
    pub claims: Option<Claims>,
    /// Whether undefined values are followed.
    pub checks: bool,
    pub output: Mutex<Output>,
    pub sms: u32,
    /// How many blocks the GPU would hold at once.
    pub resident_blocks: usize,
    /// They are all resident, and have a workspace for `grid.sync()`.
    pub cooperative: bool,
    /// For each thread, if the kernel can recurse.
    pub stack_bytes: u64,
    pub max_steps: Option<u64>,
    /// What one block may do, if there is no `max_steps`.
    pub work_limit: u64,
    /// What all blocks may do between them.
    pub max_work: Option<u64>,
    /// Counted only under `max_work`.
    pub work_done: AtomicU64,
    /// Set when a block halts, so that blocks on other host threads stop too.
    pub halted: AtomicBool,
}

/// The launch has ended early.
pub struct Halted;

/// The observers of one batch of blocks.
pub struct Observers<'a>(pub Vec<Box<dyn Observer + 'a>>);

impl Observers<'_> {
    #[inline]
    fn tell(&mut self, event: impl Fn(&mut dyn Observer)) {
        self.0.iter_mut().for_each(|observer| event(observer.as_mut()));
    }

    pub fn finish(self) {
        self.0.into_iter().for_each(Observer::finish);
    }
}

/// A panic on another thread is already on its way up, so poison adds nothing.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
