//! A report's findings.

use super::text::{BAD, GOOD, NOTICE, Page, paint};
use warplab::internal::{Colour, MOST_SHOWN, Sources};
use warplab_grid::counted;
use warplab_sim::finding::Finding;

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
    tally_of(errors, findings.len() - errors)
}

pub fn tally_of(errors: usize, warnings: usize) -> String {
    let kinds = [(errors, "error", BAD), (warnings, "warning", NOTICE)];
    let present = kinds.into_iter().filter(|kind| kind.0 > 0);
    let parts: Vec<_> =
        present.map(|(count, noun, style)| paint(style, counted(count as u64, noun))).collect();
    if parts.is_empty() { paint(GOOD, "no findings") } else { parts.join(", ") }
}

pub fn diagnostic(finding: &Finding, sources: Option<&Sources>) -> String {
    warplab::internal::diagnostic(finding, sources, Colour::On)
}
