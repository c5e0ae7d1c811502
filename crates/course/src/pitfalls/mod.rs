//! The pitfalls: what each teaches, and how it and its fix are launched. The kernels are in
//! `kernels-gpu/pitfalls`.

mod barriers;
mod experiment;
pub mod gaps;
mod indexing;
mod speed;

pub use experiment::Experiment;

use serde::Serialize;
use warplab_grid::Dim3;

#[derive(Serialize)]
pub struct Pitfall {
    pub name: &'static str,
    pub title: &'static str,
    #[serde(flatten)]
    pub harm: Harm,
    pub why: &'static str,
    pub fix: &'static str,
    #[serde(skip)]
    pub experiment: fn(Setting) -> Experiment,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "kind", content = "measure", rename_all = "lowercase")]
pub enum Harm {
    Correctness,
    /// With the measure that shows it.
    Speed(Measure),
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    SmsWithWork,
    Occupancy,
    ActiveLanes,
    WarpInstructions,
    SectorsPerRequest,
    BankConflicts,
}

#[derive(Clone, Copy)]
pub struct Setting {
    pub fixed: bool,
    /// Enough elements to time on a GPU, rather than few enough to simulate at once.
    pub for_timing: bool,
    /// Threads that the whole device holds at once.
    pub resident_threads: u32,
    /// In place of the pitfall's own, unless its kernels are written for one size.
    pub size: Option<Dim3>,
    /// In place of the pitfall's own, unless its kernels are written for one block.
    pub block: Option<Dim3>,
}

impl Setting {
    /// The pitfall as it is told, small enough to simulate.
    pub fn new(fixed: bool, resident_threads: u32) -> Self {
        Self { fixed, for_timing: false, resident_threads, size: None, block: None }
    }

    fn pick<T>(self, faulty: T, fixed: T) -> T {
        if self.fixed { fixed } else { faulty }
    }

    fn scaled(self, simulated: u32, timed: u32) -> u32 {
        if self.for_timing { timed } else { simulated }
    }

    fn length(self, usual: u32) -> u32 {
        self.size.map_or(usual, |size| size.x)
    }

    fn matrix(self, width: u32, height: u32) -> (u32, u32) {
        self.size.map_or((width, height), |size| (size.x, size.y))
    }

    fn threads(self, usual: u32) -> u32 {
        self.block.map_or(usual, |block| block.x)
    }

    fn flat_block(self, x: u32, y: u32) -> Dim3 {
        self.block.map_or(Dim3::new(x, y, 1), |block| Dim3 { z: 1, ..block })
    }
}

/// In the order in which to meet them.
pub fn all() -> impl Iterator<Item = &'static Pitfall> {
    [indexing::PITFALLS, barriers::PITFALLS, speed::PITFALLS].into_iter().flatten()
}
