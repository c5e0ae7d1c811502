//! What came of a job.

use super::{Layout, Verdict};
use serde::Serialize;
use warplab::internal::{Observed, Timing};

#[derive(Debug, Serialize)]
pub struct Outcome {
    pub kernel: &'static str,
    pub elements: u64,
    #[serde(flatten)]
    pub layout: Layout,
    pub launches: usize,
    /// The launches ran as a CUDA graph.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub graph: bool,
    pub verified: bool,
    pub verdict: Verdict,
    /// The buffer that the verdict is on.
    #[serde(skip)]
    pub result: &'static str,
    /// The terms of a sum are so large that some order of adding them may pass the largest `f32`.
    #[serde(skip)]
    pub may_overflow: bool,
    pub bytes_moved: u64,
    /// Of all the launches together. `None` on the simulator, and for a wrong result.
    pub time: Option<Timing>,
    pub gigabytes_per_second: Option<f64>,
    /// Only a GPU has a bus.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transfer: Option<Transfer>,
    #[serde(flatten)]
    pub observed: Observed,
}

/// The copies between host and GPU. A time is that in which at least one piece was in flight, so it
/// leaves out reading, verifying and writing.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Transfer {
    pub upload_bytes: u64,
    pub upload_us: f64,
    pub download_bytes: u64,
    pub download_us: f64,
}

impl Outcome {
    pub fn is_clean(&self) -> bool {
        self.verified && !self.observed.has_errors()
    }
}
