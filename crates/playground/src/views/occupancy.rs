//! The view of how many blocks an SM holds.

use super::{Job, Screen, shapes};
use crate::form::{Choice, Form};
use serde::Serialize;
use warplab_grid::{
    Alternative, Arch, Budget, Demand, Dim3, KernelNeeds, REGISTERS_PER_THREAD, Resource,
    WARP_SIZE, counted, grouped, parse,
};

/// Only suggestions: any name that the driver gives a card will do.
const CARDS: [&str; 12] = [
    "GTX 1080", "V100", "T4", "RTX 2080", "A100", "RTX 3090", "RTX 4090", "L4", "H100", "H200",
    "B200", "RTX 5090",
];

#[derive(Serialize)]
pub struct Report {
    pub headline: String,
    /// Why no block fits, if none does.
    refusal: Option<String>,
    /// For each warp that the SM can hold, the block that has it.
    slots: Vec<Option<u32>>,
    limits: Vec<Limit>,
    advice: Vec<String>,
    bars: Vec<Bar>,
}

#[derive(Serialize)]
struct Limit {
    /// The resource, what an SM has, what a block takes, and the blocks that this allows.
    cells: [String; 4],
    decides: bool,
}

#[derive(Serialize)]
struct Bar {
    threads: u32,
    share: f64,
    label: String,
    chosen: bool,
}

pub fn open(form: &mut Form, screen: &mut Screen) -> Option<Job> {
    screen.title = "Occupancy".into();
    let about = "An SM holds as many blocks at once as its scarcest resource allows. More warps \
                 hide more of the wait for memory, but are not always faster.";
    screen.prose.push(("", about.into()));

    form.group("Card");
    let named =
        |text: &str| text.parse::<Arch>().map(|_| text.to_owned()).map_err(|it| it.to_string());
    let card = form.text("card", "Card or architecture", "RTX 4090".to_owned(), named);
    let arch: Arch = card.parse().ok()?;
    let cards = CARDS.map(|card| Choice::new(card, ""));
    form.last().options =
        cards.into_iter().chain(Arch::ALL.map(|it| Choice::new(it, ""))).collect();

    form.group("Block");
    let limits = arch.limits();
    let legal = |text: &str| {
        let block = shapes::dim(3)(text)?;
        limits.check_block(block, 0, &KernelNeeds::default()).map_err(|it| it.to_string())?;
        Ok(block)
    };
    let block = form.text("block", "Threads", Dim3::line(256), legal);
    let registers = form.text("registers", "Registers each", 48, |text| {
        let count =
            Some(parse::count_u32(text)?).filter(|n| (1..=REGISTERS_PER_THREAD).contains(n));
        count.ok_or(format!("a thread has from 1 to {REGISTERS_PER_THREAD} registers"))
    });
    let shared_bytes = form.text("shared", "Shared bytes", 0, parse::bytes);

    let needs = KernelNeeds { registers: Some(registers), ..KernelNeeds::default() };
    let refusal = limits.check_block(block, shared_bytes, &needs).err().map(|it| it.cause());
    let demand = Demand { threads: block.count() as u32, registers, shared_bytes };
    screen.occupancy = form.is_sound().then(|| report(arch, demand, refusal));
    None
}

fn report(arch: Arch, demand: Demand, refusal: Option<String>) -> Report {
    let (found, most_threads) = (demand.occupancy(arch), arch.limits().threads_per_block);
    let limit = |budget: &Budget| Limit {
        cells: cells(arch, budget),
        decides: found.limited_by.contains(&budget.resource),
    };
    let bar = |other: Alternative| Bar {
        threads: other.demand.threads,
        share: other.occupancy,
        label: format!("{}: {}", counted(other.demand.threads, "thread"), result(other)),
        chosen: other.demand.threads == demand.threads.next_multiple_of(WARP_SIZE),
    };
    let block_of =
        |warp| (warp < found.warps_per_sm).then(|| warp / demand.threads.div_ceil(WARP_SIZE));
    let better = demand.improvements(arch, most_threads).into_iter();
    Report {
        headline: format!(
            "An {arch} SM holds {}: {} of {} warps, or {:.0}% occupancy",
            counted(found.blocks_per_sm, "block"),
            found.warps_per_sm,
            found.max_warps_per_sm,
            found.occupancy * 100.0
        ),
        refusal,
        slots: (0..found.max_warps_per_sm).map(block_of).collect(),
        limits: found.budgets.iter().map(limit).collect(),
        advice: better
            .map(|it| format!("With {}: {}.", demand.change_to(it.demand), result(it)))
            .collect(),
        bars: demand.by_block_size(arch, most_threads).into_iter().map(bar).collect(),
    }
}

fn result(of: Alternative) -> String {
    format!("{}, {:.0}%", counted(of.blocks_per_sm, "block"), of.occupancy * 100.0)
}

fn cells(arch: Arch, &Budget { resource, per_sm, per_block, blocks }: &Budget) -> [String; 4] {
    let (name, unit) = match resource {
        Resource::Threads => ("Threads", "warp"),
        Resource::Blocks => ("Blocks", "slot"),
        Resource::Registers => ("Registers", "warp"),
        Resource::Shared => ("Shared memory", "byte"),
    };
    let (mut has, mut takes) = (counted(per_sm, unit), counted(per_block, unit));
    match (resource, arch.limits().shared_reserved_per_block) {
        (Resource::Registers, _) => has.insert_str(0, "enough for "),
        (Resource::Shared, kept @ 1..) if per_block == u64::from(kept) => {
            takes += ", all kept by the driver"
        }
        (Resource::Shared, kept @ 1..) => {
            takes += &format!(", of which the driver keeps {}", grouped(kept))
        }
        _ => {}
    }
    [name.into(), has, takes, blocks.map_or("any".into(), grouped)]
}
