//! Findings in the form of a compiler's errors.

use super::text::{BAD, GOOD, NOTICE, Page, paint, plain};
use crate::sources::Sources;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::ops::Range;
use warplab_grid::counted;
use warplab_sim::finding::{Finding, Source};

/// More than this would push the first, which is the one to fix, off the screen.
const MOST_SHOWN: usize = 10;

/// A line of a finding, and what to say under it.
type Mark<'a> = (AnnotationKind, &'a Source, &'a str);

pub fn findings(page: &mut Page, findings: &[Finding], sources: Option<&Sources>) {
    for finding in findings.iter().take(MOST_SHOWN) {
        page.blank();
        page.line(diagnostic(finding, sources));
    }
    if findings.len() > MOST_SHOWN {
        page.blank();
        page.line(format_args!("and {} more, which --json lists", findings.len() - MOST_SHOWN));
    }
}

/// `no findings`, or `2 errors, 1 warning`.
pub fn tally(findings: &[Finding]) -> String {
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    let kinds = [(errors, "error", BAD), (findings.len() - errors, "warning", NOTICE)];
    let present = kinds.into_iter().filter(|kind| kind.0 > 0);
    let parts: Vec<_> =
        present.map(|(count, noun, style)| paint(style, counted(count as u64, noun))).collect();
    if parts.is_empty() { paint(GOOD, "no findings") } else { parts.join(", ") }
}

pub fn diagnostic(finding: &Finding, sources: Option<&Sources>) -> String {
    let wording = finding.wording();
    let level = if finding.is_error() { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(plain(&wording.title)).id(finding.kind().name());
    let mut marks: Vec<Mark> = vec![(AnnotationKind::Primary, &finding.source, &wording.label)];
    marks.extend(wording.other.iter().map(|(at, label)| (AnnotationKind::Context, at, &**label)));

    let mut group = Group::with_title(title);
    for marks in marks.chunk_by(|a, b| a.1.file == b.1.file) {
        group = excerpt(group, marks, sources);
    }
    let notes = wording.notes.iter().map(|note| Level::NOTE.message(plain(note)));
    let group = group.elements(notes).element(Level::HELP.message(plain(&wording.help)));
    Renderer::styled().render(&[group])
}

/// Adds the marked lines of one file, or only their places if the file is gone or has shrunk.
fn excerpt<'a>(group: Group<'a>, marks: &[Mark], sources: Option<&Sources>) -> Group<'a> {
    let snippet = sources.and_then(|sources| sources.open(&marks[0].1.file)).and_then(|file| {
        let text = plain(&file.text);
        let mark = |&(kind, source, label): &Mark| {
            Some(kind.span(statement(&text, source.line)?).label(plain(label)))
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

/// The bytes of a line, less its indentation.
fn statement(text: &str, line: u32) -> Option<Range<usize>> {
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines.by_ref().take(line.checked_sub(1)? as usize).map(str::len).sum();
    let line = lines.next()?;
    let start = start + line.len() - line.trim_start().len();
    Some(start..start + line.trim().len()).filter(|span| !span.is_empty())
}
