//! Streams, and the order that the default stream gives.

use super::capture::Captured;
use super::order::Clock;
use super::work::Site;
use super::{Session, check_flags};
use crate::protocol::{Answer, Handle, PRIORITIES};
use std::collections::HashMap;
use std::sync::Arc;

const NULL: Handle = 0;
const LEGACY: Handle = 1;
const PER_THREAD: Handle = 2;
const NON_BLOCKING: u32 = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// The context's default stream. It waits for all blocking streams, and they wait for it.
    Legacy,
    Blocking,
    NonBlocking,
}

pub struct Stream {
    pub kind: Kind,
    pub name: Arc<str>,
    pub captured: Option<Captured>,
    priority: i32,
    end: Clock,
}

/// What a context knows of its streams, destroyed ones included.
#[derive(Default)]
pub struct ContextStreams {
    /// Made at their first use: the legacy stream, and one for each thread.
    defaults: HashMap<Option<u64>, Handle>,
    legacy: Clock,
    /// The legacy stream and the blocking ones.
    blocking: Clock,
    pub all: Clock,
}

impl Stream {
    fn new(kind: Kind, name: &str, priority: i32) -> Self {
        Self { kind, name: name.into(), captured: None, priority, end: Clock::default() }
    }
}

impl Session {
    /// The stream that a caller means by `handle`, if work can be given to it.
    pub(super) fn stream(&mut self, handle: Handle) -> Answer<Handle> {
        let per_thread = ["_ptsz", "_ptds"].iter().any(|end| self.entry_point.ends_with(end));
        let thread = match handle {
            NULL => per_thread.then_some(self.thread),
            LEGACY => None,
            PER_THREAD => Some(self.thread),
            _ => return self.check_context(self.streams.owner(handle)?).and(Ok(handle)),
        };
        let context = self.working_context()?;
        Ok(self.default_stream(context, thread))
    }

    pub(super) fn default_stream(&mut self, context: Handle, thread: Option<u64>) -> Handle {
        if let Some(&known) = self.streams_of(context).defaults.get(&thread) {
            return known;
        }
        let stream = match thread {
            None => Stream::new(Kind::Legacy, "the default stream", 0),
            Some(thread) => {
                Stream::new(Kind::Blocking, &format!("thread {thread}'s default stream"), 0)
            }
        };
        let handle = self.streams.add(context, stream);
        self.streams_of(context).defaults.insert(thread, handle);
        handle
    }

    pub(super) fn site(&self, stream: Handle) -> Answer<Site> {
        let (context, name) = (self.streams.owner(stream)?, self.streams.get(stream)?.name.clone());
        Ok(Site { context, lane: stream, name, is_synchronous: false })
    }

    /// All that the stream's next work comes after.
    pub(super) fn position(&mut self, stream: Handle) -> Answer<Clock> {
        let Stream { kind, ref end, .. } = *self.streams.get(stream)?;
        let mut position = end.clone();
        let others = self.streams_of(self.streams.owner(stream)?);
        match kind {
            Kind::Legacy => position.join(&others.blocking),
            Kind::Blocking => position.join(&others.legacy),
            Kind::NonBlocking => {}
        }
        Ok(position)
    }

    /// `end` covers the stream's position.
    pub(super) fn move_to(&mut self, stream: Handle, mut end: Clock) -> Answer<()> {
        let (context, kind) = (self.streams.owner(stream)?, self.streams.get(stream)?.kind);
        let mut others = std::mem::take(self.streams_of(context));
        let ContextStreams { legacy, blocking, all, .. } = &mut others;
        let clocks =
            [(legacy, kind == Kind::Legacy), (blocking, kind != Kind::NonBlocking), (all, true)];
        for (clock, _) in clocks.into_iter().filter(|clock| clock.1) {
            clock.join(&end);
            self.timeline.trim(clock);
        }
        *self.streams_of(context) = others;
        self.timeline.trim(&mut end);
        self.streams.get_mut(stream).map(|stream| stream.end = end)
    }

    pub(super) fn create_stream(&mut self, flags: u32, priority: i32) -> Answer<Handle> {
        let context = self.working_context()?;
        check_flags(flags, NON_BLOCKING)?;
        let kind = if flags == NON_BLOCKING { Kind::NonBlocking } else { Kind::Blocking };
        let priority = priority.clamp(*PRIORITIES.start(), *PRIORITIES.end());
        self.streams_made += 1;
        self.shared.ledger().unreleased.streams += 1;
        let stream = Stream::new(kind, &format!("stream {}", self.streams_made), priority);
        Ok(self.streams.add(context, stream))
    }

    /// Its work goes on, and nothing waits for it.
    pub(super) fn destroy_stream(&mut self, stream: Handle) -> Answer<()> {
        let context = self.streams.owner(stream)?;
        self.abandon_capture_from(stream);
        self.streams.remove(stream)?;
        self.released(|objects| &mut objects.streams);
        self.check_context(context)
    }

    pub(super) fn stream_facts(&mut self, stream: Handle) -> Answer<[u64; 4]> {
        let stream = self.stream(stream)?;
        let Stream { kind, priority, .. } = *self.streams.get(stream)?;
        Ok([
            (kind == Kind::NonBlocking).into(),
            priority as u64,
            self.streams.owner(stream)?,
            stream,
        ])
    }

    pub(super) fn synchronize_stream(&mut self, stream: Handle, wait: bool) -> Answer<()> {
        let stream = self.stream(stream)?;
        if self.is_capturing(stream)? {
            return Err(self.spoil_capture_in(stream, "waiting for the stream"));
        }
        let position = self.position(stream)?;
        self.wait_or_query(&position, wait)
    }

    pub(super) fn synchronize_context(&mut self, context: Handle) -> Answer<()> {
        let context = self.existing_context(context)?;
        self.check_outside_capture()?;
        let all = self.streams_of(context).all.clone();
        self.wait_for(&all).and(self.check_context(context))
    }
}
