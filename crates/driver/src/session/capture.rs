//! Stream capture: work that is issued becomes a graph's nodes, and does not run.

use super::Session;
use super::stream::Kind;
use super::work::Work;
use crate::protocol::{Answer, Handle, Refusal, code};
use std::collections::{BTreeSet, HashMap};

/// `CUstreamCaptureMode`: whose captures forbid a thread the calls that could wait for the device.
const GLOBAL: u32 = 0;
const RELAXED: u32 = 2;

#[derive(Default)]
pub struct Captures {
    /// By the graph that each is filling.
    open: HashMap<Handle, Capture>,
    /// By thread.
    modes: HashMap<u64, u32>,
}

struct Capture {
    context: Handle,
    origin: Handle,
    thread: u64,
    mode: u32,
    /// A blocking stream takes part, so the default stream would have to wait for it.
    blocks: bool,
    /// What was done that a capture does not allow.
    spoilt_by: Option<&'static str>,
}

/// Where a stream or an event is in a capture.
#[derive(Clone)]
pub struct Captured {
    pub graph: Handle,
    after: BTreeSet<Handle>,
}

impl Captures {
    pub fn forget_those_of(&mut self, context: Handle) {
        self.open.retain(|_, capture| capture.context != context);
    }

    pub fn is_filling(&self, graph: Handle) -> bool {
        self.open.contains_key(&graph)
    }

    pub fn spoil(&mut self, graph: Handle, deed: &'static str) -> Refusal {
        if let Some(capture) = self.open.get_mut(&graph) {
            capture.spoilt_by.get_or_insert(deed);
        }
        Refusal::new(code::STREAM_CAPTURE_UNSUPPORTED, format!("a capture does not allow {deed}"))
    }

    fn check(&self, graph: Handle) -> Answer<()> {
        self.open[&graph].spoilt_by.map_or(Ok(()), |deed| {
            Err(Refusal::new(
                code::STREAM_CAPTURE_INVALIDATED,
                format!("the capture was ended by {deed}"),
            ))
        })
    }

    fn find(&self, wanted: impl Fn(&Capture) -> bool) -> Option<Handle> {
        self.open.iter().filter(|entry| wanted(entry.1)).map(|entry| *entry.0).min()
    }
}

impl Session {
    pub(super) fn begin_capture(&mut self, stream: Handle, mode: u32) -> Answer<()> {
        let origin = self.stream(stream)?;
        check_mode(mode)?;
        let (context, stream) = (self.streams.owner(origin)?, self.streams.get(origin)?);
        if stream.kind == Kind::Legacy {
            let why = "the default stream cannot be captured. Create a stream";
            return Err(Refusal::new(code::STREAM_CAPTURE_UNSUPPORTED, why));
        }
        if stream.captured.is_some() {
            return Err(Refusal::new(code::ILLEGAL_STATE, "the stream is capturing already"));
        }
        let (blocks, thread, graph) =
            (stream.kind == Kind::Blocking, self.thread, self.create_graph());
        self.captures
            .open
            .insert(graph, Capture { context, origin, thread, mode, blocks, spoilt_by: None });
        self.streams.get_mut(origin)?.captured = Some(Captured { graph, after: BTreeSet::new() });
        Ok(())
    }

    pub(super) fn end_capture(&mut self, stream: Handle) -> Answer<Handle> {
        let stream = self.stream(stream)?;
        let Some(Captured { graph, after }) = self.streams.get(stream)?.captured.clone() else {
            return Err(Refusal::new(code::ILLEGAL_STATE, "the stream is not capturing"));
        };
        let capture = &self.captures.open[&graph];
        if capture.origin != stream {
            return Err(Refusal::new(
                code::STREAM_CAPTURE_UNMATCHED,
                "the capture began in another stream",
            ));
        }
        if capture.thread != self.thread && capture.mode != RELAXED {
            return Err(Refusal::new(
                code::STREAM_CAPTURE_WRONG_THREAD,
                "the capture began on another thread",
            ));
        }
        let (joined, verdict) =
            (self.graphs.get(graph)?.with_ancestors(after), self.captures.check(graph));
        let verdict = match self.close_capture(graph).is_subset(&joined) {
            true => verdict,
            false => verdict.and(Err(Refusal::new(
                code::STREAM_CAPTURE_UNJOINED,
                "another stream's captured work is not joined. Make this stream wait for an event of it",
            ))),
        };
        verdict.inspect_err(|_| drop(self.graphs.remove(graph))).and(Ok(graph))
    }

    pub(super) fn abandon_capture_from(&mut self, stream: Handle) {
        if let Some(graph) = self.captures.find(|capture| capture.origin == stream) {
            self.close_capture(graph);
            drop(self.graphs.remove(graph));
        }
    }

    pub(super) fn capture_status(&mut self, stream: Handle) -> Answer<Vec<u64>> {
        let stream = self.stream(stream)?;
        let Some(Captured { graph, after }) = &self.streams.get(stream)?.captured else {
            return Ok(vec![0, 0]);
        };
        let status = if self.captures.check(*graph).is_ok() { 1 } else { 2 };
        Ok([status, *graph].iter().chain(after).copied().collect())
    }

    pub(super) fn exchange_capture_mode(&mut self, mode: u32) -> Answer<u64> {
        check_mode(mode)
            .map(|()| self.captures.modes.insert(self.thread, mode).unwrap_or(GLOBAL).into())
    }

    /// Fails for the default stream while a stream that it would wait for is capturing.
    pub(super) fn is_capturing(&mut self, stream: Handle) -> Answer<bool> {
        let (context, stream) = (self.streams.owner(stream)?, self.streams.get(stream)?);
        if stream.kind == Kind::Legacy
            && let Some(graph) =
                self.captures.find(|capture| capture.blocks && capture.context == context)
        {
            let refusal = self.captures.spoil(graph, "use of the default stream");
            return Err(Refusal { code: code::STREAM_CAPTURE_IMPLICIT, ..refusal });
        }
        Ok(stream.captured.is_some())
    }

    pub(super) fn capture(&mut self, stream: Handle, work: Work) -> Answer<()> {
        let captured = self.streams.get_mut(stream)?.captured.as_mut().expect("it is capturing");
        self.captures.check(captured.graph)?;
        if !matches!(work, Work::Nothing) {
            let node = self.graphs.get_mut(captured.graph)?.add(captured.after.clone(), work);
            captured.after = [node].into();
        }
        Ok(())
    }

    /// A stream waits for an event that was recorded in a capture.
    pub(super) fn join_capture(&mut self, stream: Handle, event: Captured) -> Answer<()> {
        let stream = self.streams.get_mut(stream)?;
        let Some(capture) = self.captures.open.get_mut(&event.graph) else {
            return Err(Refusal::invalid("the event was recorded in a capture that has ended"));
        };
        let (code, deed) = match &mut stream.captured {
            None if stream.kind == Kind::Legacy => {
                (code::STREAM_CAPTURE_IMPLICIT, "use of the default stream")
            }
            Some(own) if own.graph != event.graph => {
                (code::STREAM_CAPTURE_MERGE, "joining another capture")
            }
            Some(own) => {
                own.after.extend(event.after);
                return Ok(());
            }
            None => {
                capture.blocks |= stream.kind == Kind::Blocking;
                stream.captured = Some(event);
                return Ok(());
            }
        };
        Err(Refusal { code, ..self.captures.spoil(event.graph, deed) })
    }

    pub(super) fn spoil_capture_in(&mut self, stream: Handle, deed: &'static str) -> Refusal {
        let captured = self.streams.get(stream).ok().and_then(|stream| stream.captured.as_ref());
        self.captures.spoil(captured.map_or(0, |captured| captured.graph), deed)
    }

    /// For a call that a graph could not repeat, such as an allocation.
    pub(super) fn check_outside_capture(&mut self) -> Answer<()> {
        let mode = self.captures.modes.get(&self.thread).copied().unwrap_or(GLOBAL);
        let forbids = |capture: &Capture| match capture.thread == self.thread {
            true => mode != RELAXED && capture.mode != RELAXED,
            false => mode == GLOBAL && capture.mode == GLOBAL,
        };
        let graph = self.captures.find(forbids);
        graph.map_or(Ok(()), |graph| {
            Err(self.captures.spoil(graph, "allocating, freeing or waiting outside a stream"))
        })
    }

    /// Gives the last nodes of all its streams.
    fn close_capture(&mut self, graph: Handle) -> BTreeSet<Handle> {
        self.captures.open.remove(&graph);
        let streams = self.streams.iter_mut();
        let parts =
            streams.filter_map(|(_, stream)| stream.captured.take_if(|own| own.graph == graph));
        parts.flat_map(|captured| captured.after).collect()
    }
}

fn check_mode(mode: u32) -> Answer<()> {
    if mode > RELAXED {
        Err(Refusal::invalid(format!("{mode} is not a capture mode")))
    } else {
        Ok(())
    }
}
