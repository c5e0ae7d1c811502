//! The driver as one process sees it.

mod arguments;
mod array;
mod attributes;
mod capture;
mod client;
mod context;
mod copy;
mod dispatch;
mod event;
mod footprint;
mod graph;
mod history;
mod host_memory;
mod kept;
mod launch;
mod memory;
mod module;
mod occupancy;
mod order;
mod pool;
mod stream;
mod table;
mod work;

pub use client::Client;

use crate::image::PtxImages;
use crate::protocol::{Address, Answer, Call, Message, Refusal, code};
use crate::{Ledger, Objects, Progress, Settings};
use std::collections::HashMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use table::Table;
use warplab_grid::Violation;
use warplab_sim::{Error, Simulator};

/// No result code: the call must wait for a host function, and has changed nothing so far.
const BLOCKED: u32 = u32::MAX;

/// What all sessions have in common.
pub struct Shared {
    settings: Settings,
    programs: Mutex<PtxImages>,
    ledger: Mutex<Ledger>,
    progress: Mutex<Progress>,
}

impl Shared {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            programs: Mutex::default(),
            ledger: Mutex::default(),
            progress: Mutex::default(),
        }
    }

    pub fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Session {
    shared: Arc<Shared>,
    client: Client,
    simulator: Simulator,
    initialized: bool,
    /// The thread whose call is being answered, and the entry point that it called.
    thread: u64,
    entry_point: Arc<str>,
    /// Requests so far from the function that is to fail.
    doomed_requests: u64,

    contexts: context::Contexts,
    modules: Table<module::Loaded>,
    functions: Table<module::Function>,
    streams: Table<stream::Stream>,
    events: Table<event::Event>,
    streams_made: u64,
    records_made: u64,

    allocations: HashMap<Address, memory::Allocation>,
    allocations_made: u64,
    host_memory: host_memory::HostMemory,
    kept: kept::Kept,
    pools: pool::Pools,
    arrays: Table<array::Array>,

    timeline: order::Timeline<work::Issued>,
    history: history::History,
    graphs: Table<graph::Graph>,
    executables: Table<graph::Executable>,
    captures: capture::Captures,
}

impl Session {
    pub fn new(shared: Arc<Shared>, client: Client) -> Self {
        shared.ledger().processes += 1;
        Self {
            simulator: Simulator::new(shared.settings.device),
            shared,
            client,
            initialized: false,
            thread: 0,
            entry_point: "".into(),
            doomed_requests: 0,
            contexts: context::Contexts::default(),
            modules: Table::new("module"),
            functions: Table::new("function"),
            streams: Table::new("stream"),
            events: Table::new("event"),
            allocations: HashMap::new(),
            allocations_made: 0,
            streams_made: 0,
            records_made: 0,
            host_memory: host_memory::HostMemory::default(),
            kept: kept::Kept::default(),
            pools: pool::Pools::default(),
            arrays: Table::new("array"),
            timeline: order::Timeline::default(),
            history: history::History::default(),
            graphs: Table::new("graph"),
            executables: Table::new("executable graph"),
            captures: capture::Captures::default(),
        }
    }

    /// Ends with an error when the process does.
    pub fn serve(mut self) -> io::Result<()> {
        loop {
            let is_keeping = u64::from(!self.kept.is_empty());
            self.shared.progress().keeping_results += is_keeping;
            let call = self.client.next_call();
            let mut progress = self.shared.progress();
            progress.keeping_results -= is_keeping;
            progress.calls += 1;
            drop(progress);
            let last = match self.answer(call?) {
                Err(Refusal { code: BLOCKED, .. }) => Message::Blocked {},
                answer => Message::Done { answer },
            };
            self.client.finish(&last)?;
        }
    }

    fn answer(&mut self, Call { function, thread, request }: Call) -> Answer {
        (self.thread, self.entry_point) = (thread, (*function).into());
        let attempt = || self.inject(&function).and_then(|()| self.dispatch(request));
        let answer = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| {
            self.shared.ledger().crashed = true;
            Err(Refusal::new(code::UNKNOWN, "the simulator panicked"))
        });
        if let Err(refusal) = &answer
            && ![BLOCKED, code::NOT_READY].contains(&refusal.code)
        {
            self.contexts.is_fault_untold = false;
            self.shared.ledger().refused(&function, refusal);
        }
        answer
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
