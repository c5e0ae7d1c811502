//! Events: a place in a stream, for which the host or another stream can wait.

use super::capture::Captured;
use super::order::Clock;
use super::{Session, check_flags};
use crate::protocol::{Answer, Handle, Refusal, code};

const KNOWN_FLAGS: u32 = 0b111;
const DISABLE_TIMING: u32 = 0b010;
const INTERPROCESS: u32 = 0b100;

pub struct Event {
    flags: u32,
    record: Record,
    /// The number of the record whose time was last refused as not ready.
    refused: Option<u64>,
}

#[derive(Clone)]
enum Record {
    Never,
    /// `number` is its place among the process's records.
    At {
        clock: Clock,
        number: u64,
    },
    Captured(Captured),
}

impl Session {
    pub(super) fn create_event(&mut self, flags: u32) -> Answer<Handle> {
        let context = self.working_context()?;
        check_flags(flags, KNOWN_FLAGS)?;
        if flags & (INTERPROCESS | DISABLE_TIMING) == INTERPROCESS {
            return Err(Refusal::invalid("an event between processes must have timing disabled"));
        }
        self.shared.ledger().unreleased.events += 1;
        Ok(self.events.add(context, Event { flags, record: Record::Never, refused: None }))
    }

    pub(super) fn destroy_event(&mut self, event: Handle) -> Answer<()> {
        let context = self.events.owner(event)?;
        self.events.remove(event)?;
        self.released(|objects| &mut objects.events);
        self.check_context(context)
    }

    pub(super) fn record_event(&mut self, event: Handle, stream: Handle) -> Answer<()> {
        // cudarc records events as part of a launch, sooner than a GPU hears of its fault.
        if self.contexts.is_fault_untold && self.check_context(self.events.owner(event)?).is_err() {
            return Ok(());
        }
        let stream = self.stream(stream)?;
        if self.streams.owner(stream)? != self.events.owner(event)? {
            return Err(Refusal::new(code::INVALID_HANDLE, "the event belongs to another context"));
        }
        self.is_capturing(stream)?;
        self.events.get_mut(event)?.record = match self.streams.get(stream)?.captured.clone() {
            Some(captured) => Record::Captured(captured),
            None => {
                let clock = self.position(stream)?;
                self.move_to(stream, clock.clone())?;
                self.records_made += 1;
                Record::At { clock, number: self.records_made }
            }
        };
        Ok(())
    }

    pub(super) fn wait_for_event(&mut self, event: Handle, stream: Handle) -> Answer<()> {
        let stream = self.stream(stream)?;
        match self.record_of(event)? {
            Record::Never => Ok(()),
            Record::Captured(captured) => self.join_capture(stream, captured),
            Record::At { .. } if self.is_capturing(stream)? => {
                let refusal = self.spoil_capture_in(stream, "waiting for an event from outside it");
                Err(Refusal { code: code::STREAM_CAPTURE_ISOLATION, ..refusal })
            }
            Record::At { mut clock, .. } => {
                clock.join(&self.position(stream)?);
                self.move_to(stream, clock)
            }
        }
    }

    pub(super) fn synchronize_event(&mut self, event: Handle, wait: bool) -> Answer<()> {
        match self.record_of(event)? {
            Record::Never => Ok(()),
            Record::At { clock, .. } => self.wait_or_query(&clock, wait),
            Record::Captured(captured) => {
                let refusal = self.captures.spoil(captured.graph, "waiting for one of its events");
                Err(Refusal { code: code::CAPTURED_EVENT, ..refusal })
            }
        }
    }

    /// The simulator has no clock, so each launch on the longest chain between the two counts 1.
    /// It is never 0 for two events, since a program would divide by it.
    pub(super) fn elapsed_milliseconds(&mut self, start: Handle, end: Handle) -> Answer<i64> {
        let record = |event| match self.record_of(event)? {
            Record::At { clock, number } if self.events.get(event)?.flags & DISABLE_TIMING == 0 => {
                Ok((clock, number))
            }
            _ => Err(Refusal::new(
                code::INVALID_HANDLE,
                "an event is not recorded, or has timing disabled",
            )),
        };
        let ((mut both, first), (ending, second)) = (record(start)?, record(end)?);
        let (from, to) = (both.depth as i64, ending.depth as i64);
        both.join(&ending);
        // A GPU may still be at work, which shows a forgotten wait. A host that polls asks again.
        if !self.timeline.is_awaited(&both)
            && self.events.get_mut(end)?.refused.replace(second) != Some(second)
        {
            return Err(Refusal::new(code::NOT_READY, "the host has not waited for both events"));
        }
        self.wait_or_query(&both, false)?;
        self.shared.ledger().event_times += 1;
        Ok(if to > from { to - from } else { second.cmp(&first) as i64 })
    }

    fn record_of(&self, event: Handle) -> Answer<Record> {
        self.check_context(self.events.owner(event)?)?;
        Ok(self.events.get(event)?.record.clone())
    }
}
