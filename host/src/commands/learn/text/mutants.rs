//! What came of each solution's mutants.

use crate::render::text::{BAD, GOOD, Page, paint, plain};
use warplab_course::exercises::{Change, MutationProof};
use warplab_grid::{counted, grouped};

pub fn mutants(page: &mut Page, proofs: &[MutationProof]) {
    if proofs.is_empty() {
        return;
    }
    let row = |proof: &MutationProof| {
        let holds = if proof.holds() { paint(GOOD, "yes") } else { paint(BAD, "NO") };
        let counts = [proof.failed, proof.equivalent.len(), proof.survivors.len()];
        [proof.name.clone(), holds].into_iter().chain(counts.map(|it| it.to_string())).collect()
    };
    page.blank();
    let rows: Vec<_> = proofs.iter().map(row).collect();
    page.table(&["mutants of", "proved", "fail", "equivalent", "survive"], &rows, 2);
    proofs.iter().for_each(|proof| what_to_mend(page, proof));
    let total = |count: fn(&MutationProof) -> usize| proofs.iter().map(count).sum::<usize>() as u64;
    let (failed, equivalent) = (total(|it| it.failed), total(|it| it.equivalent.len()));
    page.blank();
    page.line(format_args!(
        "Of {}, {} fail and {} are listed as equivalent.",
        counted(failed + equivalent + total(|it| it.survivors.len()), "mutant"),
        grouped(failed),
        grouped(equivalent),
    ));
}

fn what_to_mend(page: &mut Page, MutationProof { name, survivors, stale, .. }: &MutationProof) {
    if !survivors.is_empty() {
        page.blank();
        page.heading(format_args!("{name}: these changes to solution.rs pass"));
        page.line("Add a case that each fails, or list it with its reason under `equivalent`:");
        for Change { line, from, to } in survivors {
            page.line(listing(*line, from, to, ""));
        }
    }
    if !stale.is_empty() {
        page.blank();
        page.heading(format_args!("{name}: no such mutant passes"));
        page.line("Take these out of `equivalent`:");
        stale.iter().for_each(|it| page.line(listing(it.line, &it.from, &it.to, &it.why)));
    }
}

/// As `exercise.toml` has it. A JSON string is a TOML string too.
fn listing(line: usize, from: &str, to: &str, why: &str) -> String {
    let [from, to, why] = [from, to, why].map(serde_json::Value::from);
    plain(&format!("    {{ line = {line}, from = {from}, to = {to}, why = {why} }},"))
}
