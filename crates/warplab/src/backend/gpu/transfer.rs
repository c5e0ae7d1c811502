//! Copies through page-locked memory, which the GPU reaches without the CPU's help.
//!
//! Each core has a stream and a piece of such memory. While one core's piece is on the bus, the
//! others are reading, verifying or writing theirs.

use super::error::checked;
use crate::backend::pieces::{Direction, PIECE, Transfer};
use crate::error::Result;
use cust::context::{Context, CurrentContext};
use cust::error::CudaResult;
use cust::event::{Event, EventFlags};
use cust::memory::LockedBuffer;
use cust::stream::{Stream, StreamFlags};
use cust::sys::{cuMemcpyDtoHAsync_v2, cuMemcpyHtoDAsync_v2};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// What one core copies with. Locking pages is slow, so a device keeps these.
pub struct Channel {
    piece: LockedBuffer<f32>,
    stream: Stream,
    start: Event,
    end: Event,
}

/// When a copy was in flight, in milliseconds from an event.
type Span = Range<f32>;

/// Gives the microseconds in which at least one copy was in flight, if the device has a clock.
pub fn run(
    transfer: Transfer,
    context: &Context,
    channels: &mut Vec<Channel>,
    has_clock: bool,
) -> Result<Option<f64>> {
    let count = transfer.pieces_at_once();
    let origin = checked("setting up copies", || {
        while channels.len() < count {
            channels.push(Channel::new()?);
        }
        let Some(first) = channels.first().filter(|_| has_clock) else { return Ok(None) };
        let origin = Event::new(EventFlags::DEFAULT)?;
        origin.record(&first.stream)?;
        origin.synchronize().map(|()| Some(origin))
    })?;

    let next = AtomicUsize::new(0);
    let spans: Result<Vec<Vec<Span>>> = (channels[..count].par_iter_mut().with_max_len(1))
        .map(|channel| {
            checked("setting up copies", || CurrentContext::set_current(context))?;
            let spans = channel.work(transfer, &next, origin.as_ref());
            // Whether it ran out of pieces or failed, the others are to take no more.
            next.fetch_max(transfer.len, Relaxed);
            spans
        })
        .collect();
    let milliseconds = covered(spans?.concat());
    Ok(has_clock.then_some(milliseconds * 1e3))
}

impl Channel {
    fn new() -> CudaResult<Self> {
        Ok(Self {
            piece: LockedBuffer::new(&0.0, PIECE)?,
            stream: Stream::new(StreamFlags::DEFAULT, None)?,
            start: Event::new(EventFlags::DEFAULT)?,
            end: Event::new(EventFlags::DEFAULT)?,
        })
    }

    /// Takes the next piece, until there are no more.
    fn work(
        &mut self,
        transfer: Transfer,
        next: &AtomicUsize,
        origin: Option<&Event>,
    ) -> Result<Vec<Span>> {
        let mut spans = Vec::new();
        loop {
            let first = next.fetch_add(PIECE, Relaxed);
            if first >= transfer.len {
                return Ok(spans);
            }
            let stretch = first..transfer.len.min(first + PIECE);
            if transfer.direction == Direction::Download {
                spans.extend(self.copy(transfer, &stretch, origin)?);
            }
            if (transfer.each)(first, &mut self.piece[..stretch.len()]).is_break() {
                return Ok(spans);
            }
            if transfer.direction == Direction::Upload {
                spans.extend(self.copy(transfer, &stretch, origin)?);
            }
        }
    }

    fn copy(
        &mut self,
        transfer: Transfer,
        stretch: &Range<usize>,
        origin: Option<&Event>,
    ) -> Result<Option<Span>> {
        let Self { piece, stream, start, end } = self;
        let piece = &mut piece[..stretch.len()];
        let (host, bytes) = (piece.as_mut_ptr().cast(), size_of_val(piece));
        let (device, queue) = (transfer.address_of(stretch.start), stream.as_inner());
        let doing = match transfer.direction {
            Direction::Upload => "copying to the GPU",
            Direction::Download => "copying from the GPU",
        };
        checked(doing, || {
            start.record(stream)?;
            // SAFETY: both ends hold `bytes`, and the piece stays borrowed until the wait below.
            // `checked` sees a failure.
            unsafe {
                match transfer.direction {
                    Direction::Upload => cuMemcpyHtoDAsync_v2(device, host, bytes, queue),
                    Direction::Download => cuMemcpyDtoHAsync_v2(host, device, bytes, queue),
                }
            };
            end.record(stream).and(stream.synchronize())?;
            let Some(origin) = origin else { return Ok(None) };
            Ok(Some(start.elapsed_time_f32(origin)?..end.elapsed_time_f32(origin)?))
        })
    }
}

/// The length of their union. Streams queue for the one bus, so their sum would count waits too.
fn covered(mut spans: Vec<Span>) -> f64 {
    spans.sort_by(|a, b| a.start.total_cmp(&b.start));
    let (mut total, mut reached) = (0.0, f32::MIN);
    for span in spans {
        total += f64::from((span.end - span.start.max(reached)).max(0.0));
        reached = reached.max(span.end);
    }
    total
}

#[cfg(test)]
mod tests {
    #[test]
    fn time_on_the_bus_counts_an_overlap_once_and_a_gap_never() {
        assert_eq!(super::covered(vec![10.0..11.0, 1.0..4.0, 2.0..3.0, 3.5..5.0]), 5.0);
    }
}
