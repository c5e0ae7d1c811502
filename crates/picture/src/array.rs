//! A buffer or a shared array: each element in the colour of the warp that wrote it, or else read it.

use crate::ink::{self, Ink, Mark};
use crate::lattice::Lattice;
use crate::panel::{PANEL_WIDTH, Panel};
use crate::scene::{Array, Scene};
use crate::{overview, results, unwritten};
use std::collections::{HashMap, HashSet};
use warplab_grid::{Major, counted};
use warplab_sim::finding::{Action, Fault, Finding, Target};
use warplab_sim::memory::Space;

/// The most rows, and columns, that are drawn.
const MOST_CELLS: usize = 96;

pub fn panel(scene: &Scene, array: &Array) -> Panel {
    let marks: Vec<_> =
        scene.capture.findings.iter().filter_map(|finding| mark(array, finding)).collect();
    let wrong = results::written_wrongly(array);
    let wanted = wanted(array, &marks);
    let fold = if wanted.len() > 3072 && array.region.space != Space::Shared { 64 } else { 32 };
    let most = if array.shape.rank() == 3 { MOST_CELLS / 2 } else { MOST_CELLS };
    let lattice = Lattice::new(array.shape, fold, &wanted, most);
    let cell = lattice.cell_within(PANEL_WIDTH, 380, 22);
    let mut sheet = lattice.sheet(cell, PANEL_WIDTH + 160);

    let layer = |block: Option<usize>| {
        let inks = Inks::new(scene, array, block);
        let shown = marks
            .iter()
            .filter(|(finding, ..)| block.is_none() || scene.block(finding.block) == block);
        let placed = shown.filter_map(|&(_, mark, index)| Some((mark, sheet.place_of(index)?)));
        let marks: String = placed.map(|(mark, (left, top))| mark.at(left, top, cell)).collect();
        let wrong = sheet.cells().filter(|(index, ..)| wrong.contains(index));
        let wrong = ink::struck(wrong.map(|(_, left, top)| (left, top)), cell);
        sheet.painted(&|index| inks.of(index)) + &wrong + &marks
    };
    let (blocks, focus) = (0..scene.capture.trace.blocks.len(), scene.focus().0);
    let layers = if array.is_per_block() {
        let hidden = |block| if block == focus { "" } else { r#" display="none""# };
        blocks
            .map(|b| format!(r#"<g data-block="{b}"{}>{}</g>"#, hidden(b), layer(Some(b))))
            .collect()
    } else {
        layer(None)
    };
    sheet.drawing.markup(layers);
    let is_cropped = lattice.is_cropped();
    if let Some(coverage) = array.coverage.filter(|_| is_cropped) {
        let whole = overview::draw(scene, array, coverage);
        sheet.drawing.append(&whole, 4);
    }
    Panel {
        title: array.name.clone(),
        caption: caption(array, is_cropped),
        warning: unwritten::warning(array),
        marks: (marks.iter().map(|&(_, mark, _)| mark))
            .chain((!wrong.is_empty()).then_some(Mark::Wrong))
            .collect(),
        sheet,
    }
}

/// The elements to show, most wanted first: those of faults, then the rest.
fn wanted(array: &Array, marks: &[(&Finding, Mark, i64)]) -> Vec<i64> {
    let touched = |stray: bool| {
        let visits = array.visits.iter().filter(move |visit| visit.access.stray == stray);
        visits.flat_map(|visit| array.elements(visit))
    };
    let mut seen = HashSet::new();
    let all = marks.iter().map(|&(.., index)| index).chain(results::first_wrong(array));
    let all = all.chain(touched(true).take(256));
    let all = all.chain(unwritten::edge(array)).chain(touched(false)).chain(touched(true));
    all.filter(|&index| index.unsigned_abs() < 1 << 52 && seen.insert(index))
        .take(1 << 15)
        .collect()
}

/// The element of `array` that a finding names, if it names one.
fn mark<'a>(array: &Array, finding: &'a Finding) -> Option<(&'a Finding, Mark, i64)> {
    let (mark, touch) = match &finding.fault {
        Fault::DataRace(race) => (Mark::Race, &race.touch),
        Fault::UninitializedRead { touch, .. } => (Mark::Uninitialized, touch),
        _ => return None,
    };
    let Target::Buffer { buffer, offset } = &touch.target else { return None };
    let region = array.region;
    let is_alike =
        (&*buffer.name, buffer.space, buffer.bytes) == (&*region.name, region.space, region.size);
    // Arrays with no name can be alike. The one that is meant is used on the finding's line.
    let is_meant =
        !buffer.name.is_empty() || array.visits.iter().any(|it| it.step.source == finding.source);
    (is_alike && is_meant).then(|| (finding, mark, array.index(*offset)))
}

struct Inks<'a> {
    array: &'a Array<'a>,
    readers: HashMap<i64, Ink>,
    writers: HashMap<i64, Ink>,
}

impl<'a> Inks<'a> {
    /// Of one block's visits, or of all.
    fn new(scene: &Scene, array: &'a Array, block: Option<usize>) -> Self {
        let (mut readers, mut writers) = (HashMap::new(), HashMap::new());
        for visit in
            array.visits.iter().filter(|visit| block.is_none_or(|block| visit.block == block))
        {
            let reads = visit.access.action == Action::Read;
            for index in array.elements(visit) {
                if visit.access.stray {
                    writers.insert(index, Ink::Stray);
                } else {
                    let map = if reads { &mut readers } else { &mut writers };
                    map.entry(index).or_insert(scene.ink(visit.block, visit.warp));
                }
            }
        }
        Self { array, readers, writers }
    }

    fn of(&self, index: i64) -> Ink {
        if let Some(&ink) = self.writers.get(&index) {
            return ink;
        }
        let (shape, read) = (self.array.shape, self.readers.get(&index).copied());
        let Some(coverage) = self.array.coverage.filter(|_| index >= 0) else {
            let is_unknown = !self.array.is_per_block() && !shape.is_padding(index);
            return read.unwrap_or(if is_unknown { Ink::Others } else { Ink::Blank });
        };
        let bytes = index as u64 * shape.element_bytes..(index as u64 + 1) * shape.element_bytes;
        let written = coverage.written.count(bytes.clone()) > 0;
        match read {
            _ if self.array.is_output && !written && !shape.is_padding(index) => Ink::Unwritten,
            Some(ink) => ink,
            None if written || coverage.read.count(bytes) > 0 => Ink::Others,
            None => Ink::Blank,
        }
    }
}

fn caption(array: &Array, is_cropped: bool) -> String {
    let shape = array.shape;
    let mut caption = match shape.rank() {
        1 => counted(shape.used.x, "element"),
        _ => format!("{} elements", crate::words::shown(shape.used)),
    };
    let uses = array.coverage.map(|coverage| (coverage.read.any(), coverage.written.any()));
    let parts = [
        (shape.major == Major::Column && shape.rank() > 1, ", column-major"),
        (shape.used != shape.size, ", padded"),
        (array.inferred, " (going by the indices)"),
        (uses == Some((false, false)), ", not used"),
        (uses == Some((true, false)), ", read"),
        (uses == Some((false, true)), ", written"),
        (uses == Some((true, true)), ", read and written"),
        (array.region.space == Space::Shared, ". Each block has its own"),
        (is_cropped, ". Dots stand for what is left out"),
    ];
    caption.extend(parts.iter().filter(|(applies, _)| *applies).map(|(_, part)| *part));
    caption + "."
}
