//! The atomics and flag stores of a batch that runs in parallel, kept until its turn comes.

use super::transfer::{Part, updated};
use super::{Context, Observers};
use crate::alu::lanes::{LANES, Mask, Row, lanes_of};
use crate::code::{Atomic, MemoryOp};
use crate::memory::{Sharing, Span};
use crate::observe::{Access, AccessKind, At, Ordering, Scope, Site};
use warplab_ptx as ptx;

/// A batch whose log takes this many bytes waits for its turn before it goes on.
const MOST_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Log {
    entries: Vec<Entry>,
    /// The position and operand of each lane of each atomic.
    updates: Vec<[u64; 2]>,
}

struct Entry {
    buffer: u32,
    span: Span,
    lanes: Mask,
    size: u32,
    write: Write,
}

enum Write {
    Atomic { op: ptx::AtomicOp, ty: ptx::Type },
    Flag { warp: u32, site: Site, ordering: Ordering, scope: Scope, value: u64 },
}

impl Log {
    pub fn is_full(&self) -> bool {
        size_of_val(&self.entries[..]) + size_of_val(&self.updates[..]) >= MOST_BYTES
    }

    pub fn atomic(
        &mut self,
        buffer: u32,
        part: &Part,
        op: &MemoryOp,
        atomic: &Atomic,
        values: &Row,
    ) {
        let update = |lane: usize| [part.position(lane), values[lane]];
        match part.lanes {
            Mask::MAX => self.updates.extend((0..LANES).map(update)),
            lanes => self.updates.extend(lanes_of(lanes).map(update)),
        }
        self.push(buffer, part, op, Write::Atomic { op: atomic.op, ty: atomic.ty });
    }

    pub fn flag(&mut self, buffer: u32, part: &Part, op: &MemoryOp, warp: u32, value: u64) {
        let MemoryOp { site, ordering, scope, .. } = *op;
        self.push(buffer, part, op, Write::Flag { warp, site, ordering, scope, value });
    }

    fn push(&mut self, buffer: u32, part: &Part, op: &MemoryOp, write: Write) {
        self.entries.push(Entry {
            buffer,
            span: part.span,
            lanes: part.lanes,
            size: op.size,
            write,
        });
    }

    /// Makes the writes, in their order. All earlier batches must have made theirs.
    pub fn apply(&mut self, cx: &Context, observers: &mut Observers) {
        let mut rest = &self.updates[..];
        for Entry { buffer, span, lanes, size, write } in self.entries.drain(..) {
            let allocation = &cx.buffers.all()[buffer as usize];
            let Some(words) = &allocation.words else { continue };
            match write {
                Write::Atomic { op, ty } => {
                    let (updates, view);
                    (updates, rest) = rest.split_at(lanes.count_ones() as usize);
                    cx.preserve(buffer, words, span, updates.iter().map(|update| update[0]));
                    view = words.view();
                    for &[position, value] in updates {
                        let old = view.load(position, size);
                        view.store(
                            position,
                            size,
                            updated(op, ty, ptx::Space::Global, old, value, 0),
                        );
                    }
                }
                Write::Flag { warp, site, ordering, scope, value } => {
                    let access = Access {
                        at: At { warp, lanes, site, callers: &[] },
                        kind: AccessKind::Store,
                        ordering,
                        scope,
                        region: &allocation.region,
                        addresses: &[allocation.region.base + span.start; LANES],
                        span,
                        width: size,
                        consecutive: false,
                        sharing: Sharing::Deferred,
                        request: 0,
                        values: &[&[value; LANES]],
                        writers: lanes,
                        contents: words,
                    };
                    observers.tell(|observer| observer.deferred_store(&access));
                    cx.preserve(buffer, words, span, [span.start].into_iter());
                    words.view().store(span.start, size, value);
                    words.written.add(span.into());
                }
            }
        }
        self.updates.clear();
    }
}
