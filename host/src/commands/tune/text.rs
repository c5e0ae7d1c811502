//! The report of `tune`: times on a GPU, and counts on the simulator.

use super::{Standing, Trial, TuneReport};
use crate::render::Report;
use crate::render::device::device_field;
use crate::render::findings::{findings, tally};
use crate::render::text::{
    BAD, GOOD, Page, amount, bandwidth, microseconds, paint, percent, plain,
};
use warplab::internal::DeviceKind;
use warplab_grid::{Launch, grouped};
use warplab_sim::finding::{Fault, Finding, Stop};

/// The columns that depend on the device.
type Cells = fn(&Trial) -> Vec<String>;

impl Report for TuneReport {
    fn render(&self, page: &mut Page) {
        page.heading(format_args!(
            "{}: block shapes for {}",
            plain(&self.kernel),
            amount(self.size, "element")
        ));
        device_field(page, &self.device);
        self.notices.iter().for_each(|notice| page.field("note", plain(notice)));
        page.blank();
        self.table(page);
        page.blank();
        for skipped in &self.skipped {
            page.field("skipped", format_args!("{}: {}", skipped.block, plain(&skipped.reason)));
        }
        for trial in self.trials.iter().filter(|trial| !trial.verified) {
            let difference = plain(trial.difference.as_deref().unwrap_or_default());
            page.field("wrong", format_args!("{}: {difference}", trial.launch.block));
        }
        page.field("verdict", self.verdict());
        // The shapes mostly share their faults, so one shape's are enough.
        let with_findings =
            || self.trials.iter().filter(|trial| !trial.observed.findings.is_empty());
        let worst =
            with_findings().find(|trial| trial.observed.has_errors()).or(with_findings().next());
        if let Some(Trial { launch, observed, .. }) = worst {
            page.field(
                "checks",
                format_args!("with block {}: {}", launch.block, tally(&observed.findings)),
            );
            let has_spoken = |it: &Finding| matches!(it.fault, Fault::Trap(Stop::Panicked { .. }));
            if observed.findings.iter().any(has_spoken) {
                let Launch { grid, block, shared_bytes } = launch;
                let launch = format!("--grid {grid} --block {block} --shared {shared_bytes}");
                page.field("debug", format_args!("this shape's arguments are {launch}"));
            }
            findings(page, &observed.findings, observed.sources.as_deref());
        }
    }

    fn is_clean(&self) -> bool {
        self.trials.iter().all(Trial::is_clean)
    }
}

impl TuneReport {
    fn table(&self, page: &mut Page) {
        let (titles, cells): (&[&str], Cells) = match self.device.kind {
            DeviceKind::Gpu => (&["median", "spread", "bandwidth", "standing"], timed),
            DeviceKind::Sim => (&["idle lanes", "requests", "sectors", "bank conflicts"], counted),
        };
        let row = |trial: &Trial| {
            let result = match (trial.verified, trial.is_clean()) {
                (false, _) => paint(BAD, "WRONG"),
                (true, false) => paint(BAD, "FAULTY"),
                (true, true) => "right".into(),
            };
            let shape = [
                trial.launch.block.to_string(),
                trial.launch.grid_text(),
                result,
                percent(trial.occupancy),
            ];
            shape.into_iter().chain(cells(trial)).collect()
        };
        let header = [&["block", "grid", "result", "occupancy"], titles].concat();
        page.table(&header, &self.trials.iter().map(row).collect::<Vec<_>>(), 3);
    }

    fn verdict(&self) -> String {
        let leaders = self
            .trials
            .iter()
            .filter(|trial| matches!(trial.standing, Some(Standing::Fastest | Standing::Tied)));
        let blocks: Vec<_> = leaders.map(|trial| trial.launch.block.to_string()).collect();
        match (self.device.kind, &blocks[..]) {
            (DeviceKind::Sim, _) => "the simulator has no clock, so it names no fastest shape\n\
                 look for high occupancy, no idle lanes and few sectors; then measure on a GPU"
                .into(),
            (_, []) => {
                "nothing was timed: a shape must give the right result, and print nothing".into()
            }
            (_, [block]) => format!("block {} is the fastest", paint(GOOD, block)),
            (_, blocks) => format!(
                "a tie: the times cannot tell blocks {} apart",
                paint(GOOD, blocks.join(", "))
            ),
        }
    }
}

fn timed(trial: &Trial) -> Vec<String> {
    let Some(time) = trial.time else { return Vec::new() };
    let standing = match trial.standing {
        Some(Standing::Fastest) => paint(GOOD, "fastest"),
        Some(Standing::Tied) => paint(GOOD, "tied"),
        _ => "slower".into(),
    };
    let spread = format!("{:.1}%", (time.max_us - time.min_us) / time.median_us * 100.0);
    vec![
        microseconds(time.median_us),
        spread,
        trial.gigabytes_per_second.map(bandwidth).unwrap_or_default(),
        standing,
    ]
}

fn counted(trial: &Trial) -> Vec<String> {
    let mut cells = vec![trial.idle_lanes_per_block.to_string()];
    if let Some(counters) = trial.observed.counters.as_ref().map(|profile| &profile.total) {
        let sectors = counters.global_load_sectors + counters.global_store_sectors;
        let requests = counters.global_load_requests + counters.global_store_requests;
        cells.extend([
            grouped(requests),
            grouped(sectors),
            grouped(counters.shared_load_conflicts + counters.shared_store_conflicts),
        ]);
    }
    cells
}
