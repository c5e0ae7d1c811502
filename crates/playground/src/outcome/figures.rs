//! The counters of a launch, as the few figures that tell most.

use serde::Serialize;
use warplab_course::pitfalls::Measure;
use warplab_grid::{KernelNeeds, Launch, counted, grouped, occupancy};
use warplab_sim::counters::Counters;
use warplab_sim::{ASSUMED_REGISTERS, Config};

#[derive(Serialize)]
pub struct Figure {
    #[serde(skip)]
    pub measure: Measure,
    pub name: &'static str,
    pub value: String,
    pub note: String,
    /// It is the one that shows a pitfall's cost.
    pub telling: bool,
}

pub fn figures(launch: Launch, needs: KernelNeeds, counters: &Counters) -> Vec<Figure> {
    let (c, Config { arch, sms, .. }) = (counters, Config::default());
    let ratio = |part: u64, whole: u64| {
        // Rounded down, so that 32.0 lanes means that none was ever idle.
        let tenths = part * 10 / whole.max(1);
        format!("{}.{}", tenths / 10, tenths % 10)
    };
    let requests = c.global_load_requests + c.global_store_requests;
    let shared_requests = c.shared_load_requests + c.shared_store_requests;
    let resident = occupancy(
        arch,
        launch.block.count() as u32,
        needs.registers.unwrap_or(ASSUMED_REGISTERS),
        needs.static_shared + launch.shared_bytes,
    );
    let figure = |measure, name, value, note| Figure { measure, name, value, note, telling: false };
    vec![
        figure(
            Measure::ActiveLanes,
            "Active lanes",
            ratio(c.thread_instructions, c.warp_instructions),
            "of 32, on average".into(),
        ),
        figure(
            Measure::SectorsPerRequest,
            "Sectors a request",
            ratio(c.global_load_sectors + c.global_store_sectors, requests),
            format!("over {}", counted(requests, "request")),
        ),
        figure(
            Measure::BankConflicts,
            "Bank conflicts",
            grouped(c.shared_load_conflicts + c.shared_store_conflicts),
            match shared_requests {
                0 => "no shared memory".into(),
                requests => format!("over {}", counted(requests, "request")),
            },
        ),
        figure(
            Measure::WarpInstructions,
            "Warp instructions",
            grouped(c.warp_instructions),
            format!("divergent branches: {}", grouped(c.divergent_branches)),
        ),
        figure(
            Measure::Occupancy,
            "Occupancy",
            format!("{:.0}%", resident.occupancy * 100.0),
            format!("{} an SM", counted(resident.blocks_per_sm, "block")),
        ),
        figure(
            Measure::SmsWithWork,
            "SMs with a block",
            grouped(launch.grid.count().min(sms.into())),
            format!("of {sms}, on {arch}"),
        ),
    ]
}
