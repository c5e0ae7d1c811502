//! A finding in the form of a compiler's error, for the command line and a failed test alike.

use crate::sources::Sources;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::ops::Range;
use warplab_grid::plain;
use warplab_sim::finding::{Finding, Kind, Severity, Source, Wording};

/// More findings than this would push the first, which is the one to fix, off the screen.
pub const MOST_SHOWN: usize = 10;

/// A line of a finding, and what to say under it.
type Mark<'a> = (AnnotationKind, &'a Source, &'a str);

#[derive(Clone, Copy, PartialEq)]
pub enum Colour {
    On,
    Off,
}

pub fn diagnostic(finding: &Finding, sources: Option<&Sources>, colour: Colour) -> String {
    let grade = (finding.severity(), finding.kind());
    worded(&finding.wording(), grade, Some(&finding.source), sources, colour)
}

/// For a fault that may have no line, as between two copies.
pub fn worded(
    wording: &Wording,
    (severity, kind): (Severity, Kind),
    source: Option<&Source>,
    sources: Option<&Sources>,
    colour: Colour,
) -> String {
    let level = if severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(plain(&wording.title)).id(kind.name());
    let mut marks: Vec<Mark> =
        source.iter().map(|&at| (AnnotationKind::Primary, at, &*wording.label)).collect();
    marks.extend(wording.other.iter().map(|(at, label)| (AnnotationKind::Context, at, &**label)));

    let mut group = Group::with_title(title);
    for marks in marks.chunk_by(|a, b| a.1.file == b.1.file) {
        group = excerpt(group, marks, sources, wording.from_column);
    }
    let notes = wording.notes.iter().map(|note| Level::NOTE.message(plain(note)));
    let group = group.elements(notes).element(Level::HELP.message(plain(&wording.help)));
    let renderer = if colour == Colour::On { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group])
}

/// Adds the marked lines of one file, or only their places if the file is gone or has shrunk.
fn excerpt<'a>(
    group: Group<'a>,
    marks: &[Mark],
    sources: Option<&Sources>,
    from_column: bool,
) -> Group<'a> {
    let snippet = sources.and_then(|sources| sources.open(&marks[0].1.file)).and_then(|file| {
        let text = plain(&file.text);
        let mark = |&(kind, source, label): &Mark| {
            let column = if from_column { source.column } else { 0 };
            Some(kind.span(statement(&text, source.line, column)?).label(plain(label)))
        };
        let annotations = marks.iter().map(mark).collect::<Option<Vec<_>>>()?;
        Some(Snippet::source(text).path(plain(&file.path)).annotations(annotations))
    });
    match snippet {
        Some(snippet) => group.element(snippet),
        None => marks.iter().fold(group, |group, (_, source, label)| {
            group.element(Level::NOTE.with_name("at").message(plain(&format!("{source}: {label}"))))
        }),
    }
}

/// The bytes of a line, less its indentation and what comes before `column`.
fn statement(text: &str, line: u32, column: u32) -> Option<Range<usize>> {
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines.by_ref().take(line.checked_sub(1)? as usize).map(str::len).sum();
    let line = lines.next()?;
    let skipped = line.char_indices().nth(column.saturating_sub(1) as usize).map_or(0, |it| it.0);
    let (start, line) = (start + skipped, &line[skipped..]);
    let start = start + line.len() - line.trim_start().len();
    Some(start..start + line.trim().len()).filter(|span| !span.is_empty())
}
