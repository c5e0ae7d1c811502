//! Work on its way from a call to the simulator: checked, put in order, held up if need be, and run.

use super::copy::{Copy, Fill};
use super::footprint::Footprint;
use super::launch::Prepared;
use super::order::{Clock, Lane, Stamp};
use super::table::new_handle;
use super::{BLOCKED, Session};
use crate::protocol::{Address, Answer, Handle, HostFunction, Message, Refusal, Task, code};
use crate::{Action, Operation};
use std::sync::Arc;

#[derive(Clone)]
pub enum Work {
    Nothing,
    Launch(Arc<Prepared>),
    Copy(Copy),
    Fill(Fill),
    Host(HostFunction),
    /// The memory is there already. This is when it may be used from.
    Allocate(Address),
    Free(Address),
}

impl Work {
    fn stays_on_device(&self) -> bool {
        match self {
            Self::Copy(copy) => copy.stays_on_device(),
            Self::Fill(fill) => fill.stays_on_device(),
            _ => false,
        }
    }
}

/// Where work is issued.
#[derive(Clone)]
pub struct Site {
    pub context: Handle,
    pub lane: Lane,
    /// The stream, in words.
    pub name: Arc<str>,
    /// The call returns only once the work is done.
    pub is_synchronous: bool,
}

pub struct Issued {
    pub stamp: Stamp,
    pub after: Clock,
    pub context: Handle,
    pub is_synchronous: bool,
    operation: Operation,
    work: Work,
}

impl Session {
    pub(super) fn prepare(&self, context: Handle, task: Task) -> Answer<Work> {
        Ok(match task {
            Task::Nothing {} => Work::Nothing,
            Task::Launch { function, shape, parameters } => {
                let prepared = self.prepare_launch(context, function, shape, parameters.0);
                Work::Launch(prepared.inspect_err(|_| self.note_refused_launch(function))?.into())
            }
            Task::Copy { to, from, size } => Work::Copy(self.prepare_copy(to, from, size)?),
            Task::Fill { to, pattern, count, rows } => {
                Work::Fill(self.prepare_fill(to, pattern.0, count, rows)?)
            }
            Task::Host { function } => Work::Host(function),
        })
    }

    pub(super) fn issue_task(&mut self, task: Task, stream: Handle, wait: bool) -> Answer<()> {
        let stream = self.stream(stream)?;
        let mut work = self.prepare(self.streams.owner(stream)?, task)?;
        if self.is_capturing(stream)? {
            return match work {
                _ if wait => Err(self.spoil_capture_in(stream, "a synchronous call")),
                Work::Host(HostFunction { is_callback: true, .. }) => {
                    Err(self.spoil_capture_in(stream, "a callback"))
                }
                _ => self.capture(stream, work),
            };
        }
        if wait && work.stays_on_device() {
            return self.issue_as_if_synchronous(stream, work);
        }
        if wait || matches!(&work, Work::Copy(copy) if copy.is_synchronous()) {
            return self.issue_and_wait(stream, work);
        }
        let position = self.position(stream)?;
        if let Work::Copy(copy) = &mut work
            && !self.timeline.has_run(&position)
        {
            self.stage(copy)?;
        }
        self.enqueue(stream, work)
    }

    /// Puts work at the end of a stream, or in the graph that the stream is capturing.
    pub(super) fn enqueue(&mut self, stream: Handle, work: Work) -> Answer<()> {
        if self.is_capturing(stream)? {
            return self.capture(stream, work);
        }
        let (site, position) = (self.site(stream)?, self.position(stream)?);
        let end = self.issue(site, position, work);
        self.move_to(stream, end)
    }

    pub(super) fn issue_and_wait(&mut self, stream: Handle, work: Work) -> Answer<()> {
        let (site, position) = (self.site(stream)?, self.position(stream)?);
        self.wait_for(&position)?;
        let end = self.issue(Site { is_synchronous: true, ..site }, position, work);
        self.wait_for(&end)?;
        self.move_to(stream, end)
    }

    /// A GPU does not wait for such work, whatever the call's name. Yet programs go on to use its
    /// result in any stream, so what follows is ordered after it alone, by a lane of its own.
    fn issue_as_if_synchronous(&mut self, stream: Handle, work: Work) -> Answer<()> {
        let (lane, position) = (new_handle(), self.position(stream)?);
        let end = self.issue(Site { lane, ..self.site(stream)? }, position, work);
        if self.timeline.has_run(&end) {
            self.wait_for(&end.only(lane))?;
        }
        self.move_to(stream, end)
    }

    /// Runs work if nothing holds it up, and gives the clock at its end.
    pub(super) fn issue(&mut self, site: Site, mut after: Clock, work: Work) -> Clock {
        let Site { context, lane, name, is_synchronous } = site;
        let stamp = self.timeline.stamp(lane, &mut after);
        let mut end = after.clone();
        end.add(stamp);
        end.depth += u64::from(matches!(work, Work::Launch(_)));
        let call = self.entry_point.clone();
        let operation = Operation { call, stream: name, kernel: None, launch: None };
        let issued =
            Issued { stamp, after: after.clone(), context, is_synchronous, operation, work };
        self.timeline.hold(stamp, after, issued);
        self.advance();
        end
    }

    /// The function may have waited for any thread, and so for all that the host has waited for.
    pub(super) fn host_function_returned(&mut self, lane: Lane) {
        self.timeline.pass_on_awaited(lane, |issued| &mut issued.after);
        self.timeline.finish(lane);
        self.advance();
    }

    /// The host waits until the work of `clock` is done, and from then on sees its results.
    pub(super) fn wait_for(&mut self, clock: &Clock) -> Answer<()> {
        if !self.timeline.has_run(clock) {
            return Err(Refusal::new(BLOCKED, ""));
        }
        if let Some(settled) = self.timeline.awaited(clock) {
            self.history.forget(&settled);
        }
        self.kept.deliver(clock, &mut self.client)
    }

    /// Like [`Self::wait_for`], but without `wait` it is a query.
    pub(super) fn wait_or_query(&mut self, clock: &Clock, wait: bool) -> Answer<()> {
        if !wait && !self.timeline.has_run(clock) {
            return Err(Refusal::new(code::NOT_READY, "a host function holds up the work"));
        }
        self.wait_for(clock)
    }

    /// Waits until no work of the context is held up, so that what it uses can go. It orders nothing.
    pub(super) fn drain(&mut self, context: Handle) -> Answer<()> {
        let is_drained = match context {
            super::module::EVERY_CONTEXT => self.timeline.is_idle(),
            _ => {
                let all = self.streams_of(context).all.clone();
                self.timeline.has_run(&all)
            }
        };
        if is_drained { Ok(()) } else { Err(Refusal::new(BLOCKED, "")) }
    }

    fn advance(&mut self) {
        while let Some(issued) = self.timeline.start_next() {
            let result = match issued.work {
                Work::Host(function) => self.start_host_function(function, &issued),
                _ => self.run(&issued).map(|()| false),
            };
            if !matches!(result, Ok(true)) {
                self.timeline.finish(issued.stamp.lane);
            }
            // The call that issued it may be long over, so as on a GPU the next ones hear of it.
            if let Err(Refusal { why, .. }) = result {
                let why = format!("the work of {} failed: {why}", issued.operation.call);
                self.break_context(issued.context, code::ILLEGAL_ADDRESS, why);
            }
        }
    }

    /// Gives whether it started. After a fault only callbacks do, to be told of it.
    fn start_host_function(&mut self, function: HostFunction, issued: &Issued) -> Answer<bool> {
        let status = self.check_context(issued.context).map_or_else(|fault| fault.code, |()| 0);
        if status != code::SUCCESS && !function.is_callback {
            return Ok(false);
        }
        // It reads the results so far, and may tell any thread that they are there.
        self.wait_for(&issued.after)?;
        self.client
            .tell(&Message::Start { function, status, lane: issued.stamp.lane })
            .and(Ok(true))
    }

    fn run(&mut self, issued: &Issued) -> Answer<()> {
        let mut operation = issued.operation.clone();
        let has_faulted = self.check_context(issued.context).is_err();
        let footprint = match &issued.work {
            // A fault ends all work, so none is left to race with.
            Work::Free(address) if has_faulted => return self.discard(*address),
            _ if has_faulted => return Ok(()),
            Work::Free(address) => self.whole(*address, Action::Free),
            Work::Nothing | Work::Host(_) => return Ok(()),
            Work::Allocate(address) => self.whole(*address, Action::Allocate),
            Work::Copy(copy) => self.run_copy(copy, issued)?,
            Work::Fill(fill) => self.run_fill(fill, issued)?,
            Work::Launch(prepared) => {
                let (launch, footprint) = self.run_launch(prepared, issued)?;
                (operation.kernel, operation.launch) = (Some(launch.kernel.clone()), Some(launch));
                footprint
            }
        };
        let (signals, is_fenced) = (self.signals_host(&footprint), footprint.is_fenced);
        if self.shared.settings.checks {
            self.check_races(issued, operation, footprint);
        }
        match issued.work {
            Work::Free(address) => self.discard(address),
            // The host may be polling for the signal, with no call that would deliver it.
            _ if signals => {
                let mut end = issued.after.clone();
                end.add(issued.stamp);
                // With no fence, the signal says only that the kernel has begun.
                self.timeline.awaited(if is_fenced { &end } else { &issued.after });
                self.kept.deliver(&end, &mut self.client)
            }
            _ => Ok(()),
        }
    }

    fn whole(&self, address: Address, action: Action) -> Footprint {
        let mut footprint = Footprint::default();
        if let Some((base, bytes)) = self.buffer_at(address) {
            footprint.add(base, action, std::iter::once(0..bytes));
        }
        footprint
    }
}
