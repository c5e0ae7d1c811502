//! What a picture says of the whole launch.

use crate::capture::Capture;
use crate::scene::Scene;
use crate::words::shown;
use warplab_grid::counted;
use warplab_sim::finding::Finding;

/// More findings than this are only counted.
pub const MOST_FINDINGS: usize = 12;

/// The launch in one line.
pub fn summary(capture: &Capture) -> String {
    let launch = capture.launch;
    format!(
        "Grid {}, block {}: {}, simulated as {}.",
        shown(launch.grid.into()),
        shown(launch.block.into()),
        counted(launch.total_threads(), "thread"),
        capture.arch
    )
}

/// How often a fault happened, if more than once.
pub fn times(finding: &Finding) -> Option<String> {
    (finding.count > 1).then(|| counted(finding.count, "time"))
}

/// What the picture leaves out.
pub fn caveats(scene: &Scene) -> Vec<String> {
    let capture = scene.capture;
    let is_cut = capture.trace.blocks.iter().flat_map(|block| &block.warps).any(|warp| warp.cut);
    let more_findings = capture.findings.len().saturating_sub(MOST_FINDINGS) as u64;
    [
        (more_findings > 0, format!("The report has {}.", counted(more_findings, "more finding"))),
        (
            capture.counters.is_none(),
            "The launch is large, so only the window's blocks were run.".into(),
        ),
        (!capture.checked && capture.counters.is_some(), "The checks were off.".into()),
        (capture.halted, "The launch was ended early, so some threads never ran.".into()),
        (
            is_cut,
            "Some warps ran too long to record whole: what they touched later is grey.".into(),
        ),
        (
            scene.arrays_left_out > 0,
            format!("Not drawn: {}.", counted(scene.arrays_left_out as u64, "more array")),
        ),
    ]
    .into_iter()
    .filter_map(|(applies, caveat)| applies.then_some(caveat))
    .collect()
}
