//! The driver as one process sees it.

mod attributes;
mod context;
mod dispatch;
mod launch;
mod memory;
mod module;
mod pinned;
mod stream;
mod table;

use crate::image::PtxImages;
use crate::protocol::{Address, Answer, Call, Handle, Refusal, code};
use crate::{Ledger, Objects, Settings};
use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use table::Table;
use warplab_grid::Violation;
use warplab_sim::{Error, Simulator};

/// What all sessions have in common.
pub struct Shared {
    settings: Settings,
    programs: Mutex<PtxImages>,
    ledger: Mutex<Ledger>,
}

impl Shared {
    pub fn new(settings: Settings) -> Self {
        Self { settings, programs: Mutex::default(), ledger: Mutex::default() }
    }

    pub fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Session {
    shared: Arc<Shared>,
    simulator: Simulator,
    initialized: bool,
    /// The thread whose call is being answered.
    thread: u64,
    /// Requests so far from the function that is to fail.
    doomed_requests: u64,

    contexts: context::Contexts,
    modules: Table<module::Loaded>,
    functions: Table<module::Function>,
    streams: Table<stream::Stream>,
    events: Table<stream::Event>,
    /// Each allocation's context.
    allocations: HashMap<Address, Handle>,
    allocations_made: u64,
    /// By its first address.
    pinned: BTreeMap<u64, pinned::Pinned>,
    records_made: u64,
}

impl Session {
    pub fn new(shared: Arc<Shared>) -> Self {
        shared.ledger().processes += 1;
        Self {
            simulator: Simulator::new(shared.settings.device),
            shared,
            initialized: false,
            thread: 0,
            doomed_requests: 0,
            contexts: context::Contexts::default(),
            modules: Table::new("module"),
            functions: Table::new("function"),
            streams: Table::new("stream"),
            events: Table::new("event"),
            allocations: HashMap::new(),
            allocations_made: 0,
            pinned: BTreeMap::new(),
            records_made: 0,
        }
    }

    pub fn answer(&mut self, Call { function, thread, request }: Call) -> Answer {
        self.thread = thread;
        let attempt = || self.inject(&function).and_then(|()| self.dispatch(request));
        let answer = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| {
            self.shared.ledger().crashed = true;
            Err(Refusal::new(code::UNKNOWN, "the simulator panicked"))
        });
        answer.inspect_err(|refusal| self.shared.ledger().refused(&function, refusal))
    }

    /// Counts an object that the program itself has released.
    fn released(&self, kind: fn(&mut Objects) -> &mut u64) {
        let mut ledger = self.shared.ledger();
        let count = kind(&mut ledger.unreleased);
        // A process that outlives the run finds the ledger emptied.
        *count = count.saturating_sub(1);
    }

    fn inject(&mut self, function: &str) -> Answer<()> {
        let fault = self.shared.settings.fault.as_ref();
        let Some(fault) = fault.filter(|fault| fault.function == function) else { return Ok(()) };
        self.doomed_requests += 1;
        if self.doomed_requests < fault.from {
            return Ok(());
        }
        Err(Refusal::new(fault.code, "the fault was injected"))
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let code = match &error {
            Error::Parse(_) | Error::Target { .. } | Error::TooLarge { .. } => code::INVALID_PTX,
            Error::Unsupported(_) => code::NOT_SUPPORTED,
            Error::NotResident(_) => code::COOPERATIVE_LAUNCH_TOO_LARGE,
            Error::NoSuchKernel(_) => code::NOT_FOUND,
            Error::OutOfMemory { .. } => code::OUT_OF_MEMORY,
            Error::Launch(error)
                if matches!(error.violation, Violation::RegistersPerBlock { .. }) =>
            {
                code::LAUNCH_OUT_OF_RESOURCES
            }
            _ => code::INVALID_VALUE,
        };
        Self::new(code, error.to_string())
    }
}

fn check_flags(flags: u32, known: u32) -> Answer<()> {
    match flags & !known {
        0 => Ok(()),
        unknown => Err(Refusal::invalid(format!("{unknown:#x} is not a flag"))),
    }
}
