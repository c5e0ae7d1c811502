//! The report of `occupancy`.

use super::OccupancyReport;
use crate::render::Report;
use crate::render::device::device_field;
use crate::render::text::{BAD, GOOD, NOTICE, Page, bytes, paint, percent, plain};
use warplab_grid::{
    Alternative, Budget, Demand, Resource, WARP_SIZE, counted, grouped, registers_per_warp,
};

/// Characters in the bar of a full SM.
const BAR: u32 = 32;

impl Report for OccupancyReport {
    fn render(&self, page: &mut Page) {
        let found = &self.occupancy;
        page.heading(format_args!(
            "An {} SM holds {}: {} of {} warps, or {} occupancy",
            self.arch,
            counted(found.blocks_per_sm, "block"),
            found.warps_per_sm,
            found.max_warps_per_sm,
            percent(found.occupancy)
        ));
        self.given(page);
        page.blank();
        page.heading("What each resource allows; the tightest decides");
        let rows: Vec<_> = found.budgets.iter().map(|budget| self.budget_row(budget)).collect();
        page.table(&["resource", "an SM has", "a block takes", "blocks"], &rows, 4);
        page.line(format_args!("  {}", self.register_arithmetic()));
        page.blank();
        self.advice(page);
        page.blank();
        self.chart(page);
    }

    /// A difference from the driver is a wrong result.
    fn is_clean(&self) -> bool {
        self.driver_blocks_per_sm.is_none_or(|blocks| blocks == self.occupancy.blocks_per_sm)
    }
}

impl OccupancyReport {
    fn given(&self, page: &mut Page) {
        let Demand { threads, registers, shared_bytes } = self.demand;
        if let Some(device) = &self.device {
            device_field(page, device);
        }
        if let Some(kernel) = &self.kernel {
            page.field("kernel", plain(kernel));
        }
        page.field(
            "block",
            format_args!(
                "{}, or {}",
                counted(threads, "thread"),
                counted(threads.div_ceil(WARP_SIZE), "warp")
            ),
        );
        let assumed =
            if self.registers_assumed { " (assumed; give yours with --registers)" } else { "" };
        page.field("registers", format_args!("{registers} for each thread{assumed}"));
        let opt_in = if self.needs_shared_opt_in { ", which needs the opt-in" } else { "" };
        page.field("shared", format_args!("{} for each block{opt_in}", bytes(shared_bytes)));
        if let Some(blocks) = self.driver_blocks_per_sm {
            let verdict =
                if self.is_clean() { paint(GOOD, "the same") } else { paint(BAD, "NOT the same") };
            page.field("driver", format_args!("{}: {verdict}", counted(blocks, "block")));
        }
        if let Some(refusal) = &self.refusal {
            page.field(
                "launch",
                format_args!("{}: {}", paint(BAD, "refused"), refusal.replace(": ", ":\n")),
            );
        }
    }

    fn budget_row(&self, budget: &Budget) -> Vec<String> {
        let Budget { resource, per_sm, per_block, blocks } = *budget;
        let (name, has, takes) = match resource {
            Resource::Threads => ("threads", counted(per_sm, "warp"), counted(per_block, "warp")),
            Resource::Blocks => ("blocks", counted(per_sm, "slot"), counted(per_block, "slot")),
            Resource::Registers => (
                "registers",
                format!("enough for {}", counted(per_sm, "warp")),
                counted(per_block, "warp"),
            ),
            Resource::Shared => match self.arch.limits().shared_reserved_per_block {
                0 => ("shared", bytes(per_sm), bytes(per_block)),
                kept => (
                    "shared",
                    bytes(per_sm),
                    format!("{} ({} is the driver's)", bytes(per_block), bytes(kept)),
                ),
            },
        };
        let limit = if self.occupancy.limited_by.contains(&resource) {
            paint(NOTICE, "  <- the limit")
        } else {
            String::new()
        };
        vec![name.into(), has, takes, blocks.map_or("any".into(), grouped) + &limit]
    }

    fn register_arithmetic(&self) -> String {
        let (registers, all) = (self.demand.registers, self.arch.limits().registers_per_sm);
        let (per_warp, parts) = (registers_per_warp(registers), self.arch.register_partitions());
        format!(
            "A warp takes {registers} * {WARP_SIZE} registers, rounded up to a multiple of 256: {}.\n  \
             The SM's {} are in {parts} equal parts, and each part has enough for {}.",
            grouped(per_warp),
            grouped(all),
            counted(all / parts / per_warp, "warp"),
        )
    }

    fn advice(&self, page: &mut Page) {
        if self.improvements.is_empty() {
            let full = self.occupancy.warps_per_sm == self.occupancy.max_warps_per_sm;
            return page.line(if full {
                "The SM is full, so nothing can raise it."
            } else {
                "No block size or single cut raises it."
            });
        }
        page.heading("What would raise it");
        let row = |better: &Alternative| {
            vec![
                self.demand.change_to(better.demand),
                grouped(better.blocks_per_sm),
                percent(better.occupancy),
            ]
        };
        page.table(
            &["change", "blocks", "occupancy"],
            &self.improvements.iter().map(row).collect::<Vec<_>>(),
            1,
        );
        page.line(
            "  More warps hide more latency, but are not always faster: `warplab tune` measures.",
        );
    }

    fn chart(&self, page: &mut Page) {
        page.heading("The same registers and shared memory, in other blocks");
        let yours = self.demand.threads.next_multiple_of(WARP_SIZE);
        let row = |other: &Alternative| {
            let filled = (other.occupancy * f64::from(BAR)).round() as usize;
            let bar = format!(
                "{:.<width$} {:>4}",
                "#".repeat(filled),
                percent(other.occupancy),
                width = BAR as usize
            );
            let numbers = format!(
                "{:>7}  {:>6}  {:>5}",
                other.demand.threads, other.blocks_per_sm, other.warps_per_sm
            );
            match other.demand.threads == yours {
                true => paint(GOOD, format_args!("  {numbers}  {bar}  <- yours")),
                false => format!("  {numbers}  {bar}"),
            }
        };
        page.heading("  threads  blocks  warps  occupancy");
        let (fit, too_large): (Vec<_>, Vec<_>) =
            self.by_block_size.iter().partition(|other| other.blocks_per_sm > 0);
        fit.into_iter().for_each(|other| page.line(row(other)));
        if let Some(first) = too_large.first() {
            let mark =
                if self.refusal.is_some() { paint(BAD, "  <- yours") } else { String::new() };
            page.line(format_args!("  {:>7}  and up: no block fits{mark}", first.demand.threads));
        }
    }
}
