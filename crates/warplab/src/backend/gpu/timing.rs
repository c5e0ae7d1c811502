//! Times GPU work between two events, never with the host's clock and never on its first run.

use crate::backend::Timing;
use cust::error::CudaResult;
use cust::event::{Event, EventFlags};
use cust::stream::Stream;

const BATCHES: usize = 7;
/// Long enough to drown the events' own cost of a few microseconds.
const BATCH_MICROSECONDS: f64 = 10_000.0;
const MOST_RUNS_PER_BATCH: f64 = 1000.0;

/// `enqueue` puts one run of the work on `stream`.
pub fn measure(stream: &Stream, mut enqueue: impl FnMut() -> CudaResult<()>) -> CudaResult<Timing> {
    let (start, end) = (Event::new(EventFlags::DEFAULT)?, Event::new(EventFlags::DEFAULT)?);
    let mut microseconds_per_run = |runs: u32| -> CudaResult<f64> {
        start.record(stream)?;
        (0..runs).try_for_each(|_| enqueue())?;
        end.record(stream)?;
        end.synchronize()?;
        Ok(f64::from(end.elapsed_time_f32(&start)?) * 1e3 / f64::from(runs))
    };

    microseconds_per_run(1)?;
    let runs = (BATCH_MICROSECONDS / microseconds_per_run(1)?)
        .ceil()
        .clamp(1.0, MOST_RUNS_PER_BATCH) as u32;
    microseconds_per_run(runs)?; // Brings the clocks up.

    let mut times =
        (0..BATCHES).map(|_| microseconds_per_run(runs)).collect::<CudaResult<Vec<f64>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(Timing {
        median_us: times[BATCHES / 2],
        min_us: times[0],
        max_us: times[BATCHES - 1],
        batches: BATCHES,
        runs_per_batch: runs,
    })
}
