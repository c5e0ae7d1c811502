//! What the simulator counted: a summary, and the source annotated line by line.

use super::text::{Page, plain};
use warplab::internal::Sources;
use warplab_grid::{counted, grouped};
use warplab_sim::counters::sectors::SECTOR_BYTES;
use warplab_sim::counters::{Counters, LineCounters, Profile};

pub fn summary(page: &mut Page, counters: &Counters) {
    let c = counters;
    let global = [
        traffic("loads", c.global_load_requests, c.global_load_sectors, c.global_load_bytes),
        traffic("stores", c.global_store_requests, c.global_store_sectors, c.global_store_bytes),
        requests("atomics", c.global_atomic_requests),
    ];
    let banked = |what, count, conflicts| {
        Some(format!("{}, {}", requests(what, count)?, counted(conflicts, "bank conflict")))
    };
    let shared = [
        banked("loads", c.shared_load_requests, c.shared_load_conflicts),
        banked("stores", c.shared_store_requests, c.shared_store_conflicts),
        requests("atomics", c.shared_atomic_requests),
    ];
    for (space, lines) in [("global", global), ("shared", shared)] {
        page.field(space, lines.into_iter().flatten().collect::<Vec<_>>().join("\n"));
    }
    if c.branches > 0 {
        let (all, divergent) = (grouped(c.branches), grouped(c.divergent_branches));
        page.field("branches", format_args!("{all}, of which {divergent} divergent"));
    }
    if c.warp_instructions > 0 {
        let instructions = counted(c.warp_instructions, "warp instruction");
        page.field("lanes", format_args!("{} of 32 active, over {instructions}", active_lanes(c)));
    }
}

fn requests(what: &str, count: u64) -> Option<String> {
    (count > 0).then(|| format!("{what}: {}", counted(count, "request")))
}

fn traffic(what: &str, count: u64, sectors: u64, bytes: u64) -> Option<String> {
    let requests = requests(what, count)?;
    // Lanes that share an address ask for more bytes than move.
    let used = (bytes * 100 / (sectors * SECTOR_BYTES)).min(100);
    Some(format!("{requests}, {}, {used}% of their bytes used", counted(sectors, "sector")))
}

/// Rounded down, so that 32.0 means that no lane was ever idle.
pub fn active_lanes(counters: &Counters) -> String {
    let tenths = counters.thread_instructions * 10 / counters.warp_instructions.max(1);
    format!("{}.{}", tenths / 10, tenths % 10)
}

type Column = (&'static str, fn(&Counters) -> Option<String>);

/// A cell is empty where the line does nothing of the kind, and 0 where it does it well.
const COLUMNS: [Column; 7] = [
    ("instructions", |c| cell(c.warp_instructions, c.warp_instructions)),
    ("lanes", |c| (c.warp_instructions > 0).then(|| active_lanes(c))),
    ("requests", |c| {
        let requests = c.global_load_requests + c.global_store_requests;
        cell(requests, requests)
    }),
    ("sectors", |c| {
        let sectors = c.global_load_sectors + c.global_store_sectors;
        cell(sectors, sectors)
    }),
    ("conflicts", |c| {
        let conflicts = c.shared_load_conflicts + c.shared_store_conflicts;
        cell(c.shared_load_requests + c.shared_store_requests, conflicts)
    }),
    ("atomics", |c| {
        let requests = c.global_atomic_requests + c.shared_atomic_requests;
        cell(requests, requests)
    }),
    ("divergent", |c| cell(c.branches, c.divergent_branches)),
];

fn cell(occasions: u64, count: u64) -> Option<String> {
    (occasions > 0).then(|| grouped(count))
}

/// Lines that did not run are shown too, when no more than this many lie between two that did.
const LONGEST_GAP: u32 = 4;

/// Each source file that ran, with its counters in the margin.
pub fn profile(page: &mut Page, profile: &Profile, sources: Option<&Sources>) {
    for lines in profile.lines.chunk_by(|a, b| a.file == b.file) {
        let file = sources.and_then(|sources| sources.open(&lines[0].file));
        let text: Vec<&str> = file.iter().flat_map(|file| file.text.lines()).collect();
        page.blank();
        page.heading(plain(file.as_ref().map_or(&lines[0].file, |file| &file.path)));
        annotate(page, lines, &text);
    }
}

fn annotate(page: &mut Page, lines: &[LineCounters], text: &[&str]) {
    let used = |(_, cell): &&Column| lines.iter().any(|line| cell(&line.counters).is_some());
    let columns: Vec<&Column> = COLUMNS.iter().filter(used).collect();
    let (mut rows, mut margins) = (Vec::new(), vec![String::new()]);
    let mut row = |number: Option<u32>, counters: &Counters| {
        let cells = columns.iter().map(|(_, cell)| cell(counters).unwrap_or_default());
        rows.push(cells.chain([number.map_or("...".into(), |n| n.to_string())]).collect());
        let source = number.and_then(|number| text.get(number.checked_sub(1)? as usize));
        margins.push(source.map_or(String::new(), |line| format!(" | {}", plain(line))));
    };
    let mut previous = None;
    for line in lines {
        match previous.replace(line.line).map(|previous| previous + 1..line.line) {
            Some(gap) if gap.len() as u32 > LONGEST_GAP => row(None, &Counters::default()),
            gap => gap.into_iter().flatten().for_each(|idle| row(Some(idle), &Counters::default())),
        }
        row(Some(line.line), &line.counters);
    }
    let header: Vec<&str> = columns.iter().map(|column| column.0).chain(["line"]).collect();
    let mut table = Page::default();
    table.table(&header, &rows, 0);
    for (numbers, source) in table.into_text().lines().zip(margins) {
        page.line(format!("{numbers}{source}").trim_end());
    }
}
