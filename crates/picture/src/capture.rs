//! One launch, as it was recorded.

use std::collections::HashMap;
use warplab_grid::{Arch, Dim3, Launch, Shape, Waves};
use warplab_sim::counters::Profile;
use warplab_sim::finding::Finding;
use warplab_sim::trace::Trace;

/// Everything that a picture shows.
pub struct Capture {
    /// The kernel's name, unless the command gave another.
    pub title: String,
    pub arch: Arch,
    pub launch: Launch,
    pub waves: Waves,
    pub trace: Trace,
    pub findings: Vec<Finding>,
    /// `None` if only the window's blocks ran.
    pub counters: Option<Profile>,
    /// Empty if nothing says what the results should be.
    pub compared: Vec<Compared>,
    pub open_source: OpenSource,
    /// Of the buffers whose owner said, by address.
    pub shapes: HashMap<u64, Shape>,
    /// The block and the thread that the user asked about.
    pub focus: Option<(Dim3, Dim3)>,
    pub checked: bool,
    pub halted: bool,
}

/// A buffer, held against what it should hold after the launch.
#[derive(Default)]
pub struct Compared {
    /// The buffer's name.
    pub array: String,
    pub checked: u64,
    pub wrong: u64,
    /// The wrong elements, in order: all of them, or only the first few.
    pub places: Vec<u64>,
    /// What the first of them should be, and what it is. `None` where that is the user's own data.
    pub first_values: Option<[String; 2]>,
}

/// Finds a file that the trace names, if it is still there.
pub type OpenSource = Box<dyn Fn(&str) -> Option<SourceFile> + Send>;

pub struct SourceFile {
    /// The path to show.
    pub path: String,
    pub text: String,
}
