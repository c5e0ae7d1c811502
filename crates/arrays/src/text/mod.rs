//! CSV and plain text, as people and spreadsheets save them.
//!
//! The first lines decide the layout. The rest stream through, and must keep to it.

mod labels;
mod layout;
mod lines;
mod number;
mod separator;
mod table;

use super::array::View;
use super::error::Problem;
use super::store::{Contents, Store};
use super::{ElementType, Order};
use layout::Layout;
use lines::{Line, Lines};
use std::io::{self, BufRead, BufReader, Write};
use table::Table;

const SAMPLE_LINES: usize = 1000;
const SAMPLE_BYTES: usize = 1 << 18;

pub(super) fn read(
    input: &mut dyn BufRead,
    element: ElementType,
    store: &mut Store,
) -> Result<Contents, Problem> {
    let mut text = BufReader::new(warplab_text::reader(input)?);
    let mut lines = Lines::new(&mut text, store.max_bytes().max(SAMPLE_BYTES as u64));
    let sample = take_sample(&mut lines)?;
    if sample.is_empty() {
        lines.rule_out_hidden_value()?;
        let notices = vec!["it is empty, so the array has no elements".to_owned()];
        return Ok(Contents { element, shape: vec![0], order: Order::C, notices });
    }
    let layout = Layout::find(&sample)?;
    let mut table = Table::new(&layout, &sample[layout.preamble..], element);
    for line in sample.into_iter().skip(layout.preamble) {
        table.push_row(&line, store)?;
    }
    while let Some(line) = lines.next()? {
        table.push_row(&line, store)?;
    }
    let mut notices = layout.notices;
    let shape = table.finish(&mut notices)?;
    if layout.labels.in_rows > 0 {
        lines.rule_out_hash_label()?;
    }
    if let (Some(line), 2) = (lines.tabs_alone, shape.len()) {
        notices.push(format!("skipped line {line}, whose cells are all empty"));
    }
    if shape.len() == 1 {
        lines.rule_out_hidden_value()?;
    }
    Ok(Contents { element, shape, order: Order::C, notices })
}

/// Writes an array of at most two axes, a row to a line.
pub(super) fn write(out: &mut dyn Write, view: &View, separator: char) -> io::Result<()> {
    let size = view.element.size();
    let count = view.bytes.len() / size;
    let columns = if let [_, columns] = *view.shape { columns as usize } else { 1 };
    for index in 0..count {
        let (row, column) = (index / columns, index % columns);
        let place = if view.order == Order::C { index } else { column * (count / columns) + row };
        let end = if column + 1 == columns { '\n' } else { separator };
        write!(out, "{}{end}", view.element.format(&view.bytes[place * size..]))?;
    }
    Ok(())
}

fn take_sample(lines: &mut Lines) -> Result<Vec<Line>, Problem> {
    let (mut sample, mut bytes) = (Vec::new(), 0);
    // However long the lines are, a title, a header and a few rows must be seen.
    while sample.len() < SAMPLE_LINES && (bytes < SAMPLE_BYTES || sample.len() < 8) {
        let Some(line) = lines.next()? else { break };
        bytes += line.text.len();
        sample.push(line);
    }
    Ok(sample)
}
