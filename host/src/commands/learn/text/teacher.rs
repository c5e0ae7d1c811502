//! Many verdicts at once.

use super::verdict::{details, word};
use crate::commands::learn::grade::{Class, Marks, Submission};
use crate::commands::learn::verify::{Proof, Proofs};
use crate::render::Report;
use crate::render::text::{BAD, GOOD, Page, paint, plain};
use warplab_course::exercises::Verdict;

impl Report for Marks {
    fn render(&self, page: &mut Page) {
        let row = |verdict: &Verdict| vec![verdict.name.clone(), word(verdict)];
        page.table(
            &["exercise", "verdict"],
            &self.exercises.iter().map(row).collect::<Vec<_>>(),
            2,
        );
        page.blank();
        page.line(format_args!("{} of {} pass, with {}.", self.passed, self.total, self.compiler));
    }

    fn is_clean(&self) -> bool {
        self.passed == self.total
    }
}

impl Report for Class {
    fn render(&self, page: &mut Page) {
        let row = |Submission { name, marks }: &Submission| {
            let (tried, untried): (Vec<_>, Vec<_>) =
                marks.exercises.iter().partition(|verdict| verdict.compiler.is_some());
            let failed = tried.iter().filter(|verdict| !verdict.passed);
            let failed: Vec<_> =
                failed.map(|verdict| format!("{} ({})", verdict.name, word(verdict))).collect();
            let passed = format!("{}/{}", marks.passed, marks.total);
            vec![plain(name), passed, untried.len().to_string(), failed.join(", ")]
        };
        let rows: Vec<_> = self.submissions.iter().map(row).collect();
        page.table(&["submission", "passed", "not tried", "failed"], &rows, 4);
        page.blank();
        if !self.ignored.is_empty() {
            page.line(format_args!(
                "In no learner's folder, so not graded: {}",
                plain(&self.ignored.join(", "))
            ));
        }
        page.line(format_args!("Graded with {}. --json has each failure in full.", self.compiler));
    }

    fn is_clean(&self) -> bool {
        self.submissions.iter().all(|submission| submission.marks.is_clean())
    }
}

impl Report for Proofs {
    fn render(&self, page: &mut Page) {
        let row = |proof: &Proof| {
            let holds = if proof.holds { paint(GOOD, "yes") } else { paint(BAD, "NO") };
            vec![proof.verdict.name.clone(), plain(&proof.what), proof.expected.to_string(), holds]
        };
        let rows: Vec<_> = self.proofs.iter().map(row).collect();
        page.table(&["exercise", "answer", "should get", "does"], &rows, 4);
        for Proof { what, expected, verdict, .. } in self.proofs.iter().filter(|proof| !proof.holds)
        {
            page.blank();
            page.heading(format_args!(
                "{}, {}: {}, not {expected}",
                verdict.name,
                plain(what),
                verdict.reason
            ));
            details(page, verdict);
        }
        page.blank();
        let holding = self.proofs.iter().filter(|proof| proof.holds).count();
        page.line(format_args!("{holding} of {} hold, with {}.", self.proofs.len(), self.compiler));
        super::mutants::mutants(page, &self.mutants);
    }

    fn is_clean(&self) -> bool {
        self.proofs.iter().all(|proof| proof.holds) && self.mutants.iter().all(|it| it.holds())
    }
}
