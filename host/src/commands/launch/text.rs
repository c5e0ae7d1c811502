//! The report of the six launch commands.

use super::LaunchReport;
use crate::render::Report;
use crate::render::device::device_field;
use crate::render::observed::observed;
use crate::render::text::{BAD, GOOD, NOTICE, Page, bandwidth, bytes, microseconds, paint, plain};
use crate::workload::{GridRule, Layout, Outcome, Transfer, Verdict};
use warplab::internal::Timing;
use warplab_grid::{Axis, Dim3, Extent, counted, grouped};
use warplab_picture::Compared;

impl Report for LaunchReport {
    fn compared(&self) -> Vec<Compared> {
        vec![self.outcome.verdict.compared(self.outcome.result)]
    }

    fn render(&self, page: &mut Page) {
        let outcome = &self.outcome;
        page.heading(format_args!("{}: {}", outcome.kernel, self.task));
        device_field(page, &self.device);
        for notice in &self.notices {
            page.field("note", paint(NOTICE, plain(notice)));
        }
        if outcome.launches == 0 {
            page.field("launch", "none: there are no elements");
        } else {
            layout(page, outcome);
        }
        if let Some(sum) = self.sum {
            page.field("sum", number(sum.into()));
        }
        page.field("verdict", verdict(&outcome.verdict));
        if let Some(time) = &outcome.time {
            speed(page, time, outcome.bytes_moved);
        }
        if let Some(copies) = &outcome.transfer {
            page.field("transfer", transfer(copies, outcome.time));
        }
        match (&self.output_file, self.output_written) {
            (Some(path), true) => page.field("wrote", plain(path)),
            (Some(path), false) => {
                page.field("wrote", format_args!("nothing: {} is as it was", plain(path)))
            }
            (None, _) => {}
        }
        // Under `exec` nothing is counted here: it watches the launches, and reports on them.
        if outcome.observed.counters != Some(Default::default()) {
            observed(page, &outcome.observed);
        }
    }

    fn is_clean(&self) -> bool {
        self.outcome.is_clean()
    }
}

fn layout(page: &mut Page, outcome: &Outcome) {
    let Layout { launch, grid_rule, total_threads, idle_threads } = outcome.layout;
    let more = match outcome.launches {
        1 => String::new(),
        launches if outcome.graph => {
            format!(", the first of {} launches in a CUDA graph", grouped(launches as u64))
        }
        launches => format!(", the first of {} launches", grouped(launches as u64)),
    };
    page.field("launch", format_args!("{launch}{more}"));
    page.field("grid", grid_arithmetic(grid_rule, launch.grid, launch.block));
    page.field(
        "threads",
        format_args!(
            "{} x {} = {}, of which {} idle",
            grouped(launch.grid.count()),
            grouped(launch.block.count()),
            grouped(total_threads),
            grouped(idle_threads),
        ),
    );
}

fn grid_arithmetic(rule: GridRule, grid: Dim3, block: Dim3) -> String {
    match rule {
        GridRule::CoversData { size, per_block } => covering(size, per_block, grid, block),
        GridRule::FillsDevice { sms, blocks_per_sm } => {
            format!(
                "{sms} SMs x {blocks_per_sm} resident = {}; each thread loops",
                counted(grid.x, "block")
            )
        }
        GridRule::Given => format!("{}, as --grid says", counted(grid.x, "block")),
    }
}

fn covering(size: Extent, per_block: Dim3, grid: Dim3, block: Dim3) -> String {
    let needed = Dim3::covering(size, per_block);
    let rank = size.rank().max(Extent::from(per_block).rank());
    let line = |&axis: &Axis| {
        let name = if rank > 1 { format!("{axis}: ") } else { String::new() };
        let blocks = counted(needed[axis], "block");
        let mut line = format!(
            "{name}ceil({} / {}) = {blocks}",
            grouped(size[axis]),
            grouped(per_block[axis])
        );
        if needed[axis] > grid[axis].into() {
            line += &format!("; the limit is {}, so each block loops", grouped(grid[axis]));
        }
        line
    };
    let lines = Axis::ALL[..rank].iter().map(line).collect::<Vec<_>>().join("\n");
    match rank {
        _ if per_block == block => lines,
        1 => format!("{lines}, at {} elements a thread", per_block.x / block.x),
        _ => format!("{lines}\na block takes a tile of {per_block}"),
    }
}

pub fn verdict(verdict: &Verdict) -> String {
    let Verdict { checked, wrong, first_wrong, not_finite, tolerance } = *verdict;
    if let Some(first) = first_wrong {
        let allowed =
            tolerance.map(|tolerance| format!(" within {tolerance:.2e}")).unwrap_or_default();
        return format!(
            "{}: {} of {} {} from the CPU's\nthe first is element {}: expected {}{allowed}, got {}",
            paint(BAD, "WRONG"),
            grouped(wrong),
            counted(checked, "result"),
            if wrong == 1 { "differs" } else { "differ" },
            grouped(first.index),
            number(first.expected),
            number(first.actual.into()),
        );
    }
    let how = match tolerance {
        None => format!("{}, equal to the CPU's bit for bit", counted(checked, "result")),
        Some(0.0) => "equal to the CPU's sum in f64".into(),
        Some(tolerance) => format!(
            "within {tolerance:.2e} of the CPU's sum in f64, the most that rounding can add"
        ),
    };
    let caveat = match not_finite {
        0 => String::new(),
        count => format!("\n{} infinite or NaN, on the CPU too", grouped(count)),
    };
    format!("{}: {how}{caveat}", paint(GOOD, "verified"))
}

/// A whole number in full, and any other with only the digits that its type has.
pub fn number(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        value.to_string()
    } else if f64::from(value as f32) == value {
        format!("{:?}", value as f32)
    } else {
        format!("{value:?}")
    }
}

fn speed(page: &mut Page, time: &Timing, bytes_moved: u64) {
    page.field(
        "time",
        format_args!(
            "{} (median of {} batches of {}; {} to {})",
            microseconds(time.median_us),
            time.batches,
            counted(time.runs_per_batch, "run"),
            microseconds(time.min_us),
            microseconds(time.max_us),
        ),
    );
    let rate = bandwidth(time.gigabytes_per_second(bytes_moved));
    page.field("bandwidth", format_args!("{rate}, for {} read and written", bytes(bytes_moved)));
}

fn transfer(copies: &Transfer, kernel: Option<Timing>) -> String {
    let Transfer { upload_bytes, upload_us, download_bytes, download_us } = *copies;
    let total = upload_us + download_us;
    let ratio = match kernel.map(|kernel| total / kernel.median_us) {
        Some(ratio @ 10.0..) => {
            format!(", {} times the kernel's time", grouped(ratio.round() as u64))
        }
        Some(ratio @ 1.0..) => format!(", {ratio:.1} times the kernel's time"),
        Some(ratio) => format!(", {:.1}% of the kernel's time", ratio * 100.0),
        None => String::new(),
    };
    format!(
        "{}{ratio}\n{} to the GPU in {}, and {} back in {}",
        microseconds(total),
        bytes(upload_bytes),
        microseconds(upload_us),
        bytes(download_bytes),
        microseconds(download_us),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_copies_are_held_against_the_kernel() {
        let copies = Transfer {
            upload_bytes: 2 << 30,
            upload_us: 40e3,
            download_bytes: 4,
            download_us: 10.0,
        };
        let beside = |median_us| {
            let time =
                Timing { median_us, min_us: 0.0, max_us: 0.0, batches: 7, runs_per_batch: 1 };
            transfer(&copies, Some(time))
        };
        assert_eq!(
            beside(500.0),
            "40.010 ms, 80 times the kernel's time\n2 GiB to the GPU in 40.000 ms, and 4 B back in 10.00 µs"
        );
        assert!(beside(16e3).contains(", 2.5 times the") && beside(8e5).contains(", 5.0% of the"));
    }
}
