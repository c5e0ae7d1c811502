//! The source that ran, with its counters beside each line.

use crate::markup::{Text, clipped};
use crate::scene::Scene;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use warplab_grid::{WARP_SIZE, grouped};
use warplab_sim::counters::Counters;
use warplab_sim::finding::{Finding, Source};

const MOST_FILES: usize = 16;
const MOST_LINES: usize = 800;
const LONGEST_LINE: usize = 160;
/// The lines shown before and after one that ran, as far as a blank one or a doc comment.
const CONTEXT: u32 = 4;
/// So few lines are shown rather than left out.
const BRIDGED: usize = 3;

/// A heading, what it means, and a line's figure: `None` if it has none, and marked if it is poor.
/// The second argument is the lanes of the block's fullest warp.
type Column = (&'static str, &'static str, fn(&Counters, f64) -> Option<(String, bool)>);

const COLUMNS: [Column; 6] = [
    ("active lanes", "Lanes of a warp that run the line, on average, of 32", |it, full| {
        let lanes = ratio(it.thread_instructions, it.warp_instructions)?;
        Some((format!("{lanes:.1}"), lanes <= full / 2.0))
    }),
    ("divergent branches", "Branches at which a warp's lanes went different ways", |it, _| {
        let text = format!("{} of {}", grouped(it.divergent_branches), grouped(it.branches));
        (it.branches > 0).then_some((text, it.divergent_branches * 4 > it.branches))
    }),
    ("global requests", "Loads, stores and atomics, counted per warp", |it, _| {
        figure(it.global_load_requests + it.global_store_requests + it.global_atomic_requests)
    }),
    ("sectors per request", "32-byte sectors that a load or store moves, on average", |it, _| {
        let sectors = it.global_load_sectors + it.global_store_sectors;
        let each = ratio(sectors, it.global_load_requests + it.global_store_requests)?;
        let wasteful =
            each > 2.0 && sectors * 32 > 2 * (it.global_load_bytes + it.global_store_bytes);
        Some((format!("{each:.1}"), wasteful))
    }),
    ("shared requests", "Loads, stores and atomics, counted per warp", |it, _| {
        figure(it.shared_load_requests + it.shared_store_requests + it.shared_atomic_requests)
    }),
    ("bank conflicts", "Passes over shared memory beyond the fewest possible", |it, _| {
        let conflicts = it.shared_load_conflicts + it.shared_store_conflicts;
        let requests = it.shared_load_requests + it.shared_store_requests;
        (requests > 0).then(|| (grouped(conflicts), conflicts > 0))
    }),
];

pub struct Listing<'a> {
    scene: &'a Scene<'a>,
    /// The files, busiest first, each with the lines that ran.
    files: Vec<(&'a str, BTreeMap<u32, Counters>)>,
    /// The places that findings name.
    faulty: Vec<Source>,
}

impl<'a> Listing<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let mut files: BTreeMap<&str, BTreeMap<u32, Counters>> = BTreeMap::new();
        let warps = scene.capture.trace.blocks.iter().flat_map(|block| &block.warps);
        for source in warps.flat_map(|warp| &warp.steps).map(|step| &step.source) {
            files.entry(&source.file).or_default().entry(source.line).or_default();
        }
        for line in scene.capture.counters.iter().flat_map(|profile| &profile.lines) {
            files.entry(&line.file).or_default().insert(line.line, line.counters);
        }
        let mut files: Vec<_> = files.into_iter().collect();
        files.sort_by_key(|(_, lines)| std::cmp::Reverse(lines.len()));
        files.truncate(MOST_FILES);
        let sides = |it: &Finding| [Some(it.source.clone()), it.wording().other.map(|it| it.0)];
        let faulty = scene.capture.findings.iter().flat_map(sides).flatten().collect();
        Self { scene, files, faulty }
    }

    pub fn is_faulty(&self, file: &str, line: u32) -> bool {
        self.faulty.iter().any(|it| it.line == line && it.file == file)
    }

    /// What the `data-line` of a file's rows starts with.
    pub fn file_number(&self, file: &str) -> usize {
        self.files.iter().position(|(name, _)| *name == file).unwrap_or(MOST_FILES)
    }

    pub fn caption(&self) -> &'static str {
        match self.scene.capture.counters {
            Some(_) => "The counts are of the whole launch, and ▲ marks one that wastes work.",
            None => "Only the window's blocks ran, so nothing was counted.",
        }
    }

    pub fn html(&self) -> String {
        let total =
            self.scene.capture.counters.as_ref().map(|profile| profile.total).unwrap_or_default();
        let columns: Vec<&Column> =
            COLUMNS.iter().filter(|column| column.2(&total, self.full_warp()).is_some()).collect();
        let mut html = String::from(
            r#"<table><thead><tr><th scope="col">line</th><th scope="col" class="code">source</th>"#,
        );
        for (heading, meaning, _) in &columns {
            let _ = write!(html, r#"<th scope="col" title="{}">{heading}</th>"#, Text(meaning));
        }
        html += "</tr></thead>";
        let mut room = MOST_LINES;
        for number in 0..self.files.len() {
            html += &self.file(number, &columns, &mut room);
        }
        html + "</table>"
            + if room == 0 {
                "<p>More lines ran than are shown; --profile prints all.</p>"
            } else {
                ""
            }
    }

    fn full_warp(&self) -> f64 {
        self.scene.capture.launch.block.count().min(WARP_SIZE.into()) as f64
    }

    fn file(&self, number: usize, columns: &[&Column], room: &mut usize) -> String {
        let ((name, ran), capture) = (&self.files[number], self.scene.capture);
        let file = (capture.open_source)(name);
        let text: Vec<&str> = file.iter().flat_map(|file| file.text.lines()).collect();
        let code_of = |line: u32| text.get((line as usize).wrapping_sub(1));
        let is_code = |code: &str| !code.is_empty() && !code.starts_with("///");
        let has_code = |&line: &u32| code_of(line).is_some_and(|code| is_code(code.trim()));
        let context = ran.keys().flat_map(|&line| {
            let before = (line.saturating_sub(CONTEXT)..line).rev().take_while(has_code);
            before.chain((line..=line.saturating_add(CONTEXT)).take_while(has_code))
        });
        let mut lines: BTreeSet<u32> = context.chain(ran.keys().copied()).collect();
        let gaps = lines.iter().zip(lines.iter().skip(1)).map(|(above, &below)| above + 1..below);
        let bridged: Vec<u32> = gaps.filter(|gap| gap.len() <= BRIDGED).flatten().collect();
        lines.extend(bridged.into_iter().filter(|&line| code_of(line).is_some()));

        let path =
            file.as_ref().map_or_else(|| format!("{name} (not found)"), |file| file.path.clone());
        let (span, path) = (columns.len() + 2, Text(clipped(&path, 300)));
        let mut html = format!(
            r#"<tbody><tr><th class="file" scope="rowgroup" colspan="{span}">{path}</th></tr>"#
        );
        for &line in lines.iter().take(*room) {
            let is_faulty = self.is_faulty(name, line);
            let follows_gap = lines.first() != Some(&line) && !lines.contains(&(line - 1));
            let classes =
                [(is_faulty, "faulty"), (follows_gap, "resumes"), (ran.contains_key(&line), "ran")];
            let classes: Vec<_> =
                classes.iter().filter(|class| class.0).map(|class| class.1).collect();
            let code = code_of(line).map(|code| clipped(code, LONGEST_LINE));
            let _ = write!(
                html,
                r#"<tr data-line="{number}-{line}" class="{}"><td>{line}</td><td class="code">{}</td>"#,
                classes.join(" "),
                Text(code.unwrap_or_default())
            );
            for (heading, _, figure) in columns {
                // On a narrow screen a figure goes under its line, and needs its heading with it.
                html += &match ran.get(&line).and_then(|it| figure(it, self.full_warp())) {
                    Some((figure, is_poor)) => {
                        let class = if is_poor { r#" class="poor""# } else { "" };
                        format!(r#"<td data-heading="{heading}"{class}>{figure}</td>"#)
                    }
                    None => "<td></td>".into(),
                };
            }
            html += "</tr>\n";
        }
        *room = room.saturating_sub(lines.len());
        html + "</tbody>"
    }
}

fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

fn figure(count: u64) -> Option<(String, bool)> {
    (count > 0).then(|| (grouped(count), false))
}
