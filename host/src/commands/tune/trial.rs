//! One block shape's result, and how it stands against the others.

use crate::failure::Failure;
use serde::Serialize;
use warplab::Kernel;
use warplab::internal::{Observed, Timing};
use warplab_grid::{Launch, WARP_SIZE};

/// Medians closer than this share are a tie, however steady the batches were: one run of the
/// program differs from the next by about as much.
const TIE: f64 = 0.01;

#[derive(Serialize)]
pub struct Trial {
    pub launch: Launch,
    pub verified: bool,
    /// Where the result first differs from the reference.
    pub difference: Option<String>,
    pub blocks_per_sm: u32,
    pub occupancy: f64,
    pub idle_lanes_per_block: u32,
    /// `None` on the simulator, and for a wrong result.
    pub time: Option<Timing>,
    pub gigabytes_per_second: Option<f64>,
    /// `None` without a time.
    pub standing: Option<Standing>,
    #[serde(flatten)]
    pub observed: Observed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Fastest,
    /// One of several that the measurement cannot tell apart, none of them beaten.
    Tied,
    Slower,
}

/// What running one shape gave.
pub struct Measured {
    pub launch: Launch,
    pub difference: Option<String>,
    pub time: Option<Timing>,
    pub bytes_moved: u64,
    pub observed: Observed,
}

impl Trial {
    pub fn new(kernel: &Kernel, measured: Measured) -> Result<Self, Failure> {
        let Measured { launch, difference, time, bytes_moved, observed } = measured;
        let blocks_per_sm =
            kernel.resident_blocks(launch.block.count() as u32, launch.shared_bytes)?;
        let most_warps = kernel.device().info().limits.threads_per_sm / WARP_SIZE;
        Ok(Self {
            launch,
            verified: difference.is_none(),
            difference,
            blocks_per_sm,
            occupancy: f64::from(blocks_per_sm * launch.warps_per_block()) / f64::from(most_warps),
            idle_lanes_per_block: launch.idle_lanes_per_block(),
            time,
            gigabytes_per_second: time.map(|time| time.gigabytes_per_second(bytes_moved)),
            standing: None,
            observed,
        })
    }

    pub fn is_clean(&self) -> bool {
        self.verified && !self.observed.has_errors()
    }
}

/// A shape ties with the best if their ranges of times overlap, or their medians are within [`TIE`].
pub fn standings(times: &[Option<Timing>]) -> Vec<Option<Standing>> {
    let best = times.iter().flatten().min_by(|a, b| a.median_us.total_cmp(&b.median_us));
    let ties = |time: &Timing| {
        best.is_some_and(|best| {
            time.min_us <= best.max_us || time.median_us <= best.median_us * (1.0 + TIE)
        })
    };
    let lead = if times.iter().flatten().filter(|time| ties(time)).count() > 1 {
        Standing::Tied
    } else {
        Standing::Fastest
    };
    times
        .iter()
        .map(|time| time.map(|time| if ties(&time) { lead } else { Standing::Slower }))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::Standing::*;
    use super::*;

    fn time(min_us: f64, median_us: f64, max_us: f64) -> Option<Timing> {
        Some(Timing { median_us, min_us, max_us, batches: 7, runs_per_batch: 1 })
    }

    #[test]
    fn a_winner_must_be_clear_of_the_noise() {
        let best = time(99.9, 100.0, 100.1);
        assert_eq!(
            standings(&[time(102.0, 103.0, 104.0), best, None]),
            [Some(Slower), Some(Fastest), None]
        );
        assert_eq!(standings(&[time(100.0, 103.0, 104.0), best]), [Some(Tied); 2]);
        assert_eq!(standings(&[time(100.8, 100.9, 101.0), best]), [Some(Tied); 2]);
        assert_eq!(standings(&[None, None]), [None, None]);
    }
}
