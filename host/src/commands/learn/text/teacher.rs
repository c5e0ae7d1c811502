//! Many verdicts at once.

use super::verdict::{details, word};
use crate::commands::learn::grade::{Class, Marks, Submission};
use crate::commands::learn::hand_out::HandOut;
use crate::commands::learn::verify::{Proof, Proofs};
use crate::render::Report;
use crate::render::text::{BAD, GOOD, Page, paint, plain};
use std::collections::BTreeMap;
use std::path::Path;
use warplab_course::class::Layout;
use warplab_course::exercises::{Reason, Verdict};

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

/// Of one learner's notes.
const MOST_NOTES: usize = 8;

impl Report for Class {
    fn render(&self, page: &mut Page) {
        let row = |submission: &Submission| {
            let marks = &submission.marks;
            let (tried, untried): (Vec<_>, Vec<_>) =
                marks.exercises.iter().partition(|verdict| verdict.compiler.is_some());
            let failed = tried.iter().filter(|verdict| !verdict.passed);
            let failed: Vec<_> =
                failed.map(|verdict| format!("{} ({})", verdict.name, word(verdict))).collect();
            let passed = format!("{}/{}", marks.passed, marks.total);
            vec![self.title(submission), passed, untried.len().to_string(), failed.join(", ")]
        };
        for submission in &self.submissions {
            let notes = submission.notes();
            page.heading(self.title(submission));
            for line in
                taken(&submission.marks).into_iter().chain(notes.iter().take(MOST_NOTES).cloned())
            {
                page.line(format_args!("  {}", one_line(&line)));
            }
            if notes.len() > MOST_NOTES {
                page.line(format_args!("  and {} more", notes.len() - MOST_NOTES));
            }
        }
        page.blank();
        // Last, so that it stays on the screen.
        let rows: Vec<_> = self.submissions.iter().map(row).collect();
        page.table(&["submission", "passed", "not tried", "failed"], &rows, 4);
        page.blank();
        if !self.ignored.is_empty() {
            let names = one_line(&self.ignored.join(", "));
            page.line(format_args!("In no learner's folder, so not graded: {names}"));
        }
        let layout = match self.layout {
            Layout::Moodle => "Moodle's export",
            Layout::Canvas => "Canvas's export",
            Layout::Blackboard => "Blackboard's export",
            Layout::Folders => "a folder for each learner",
            Layout::OneLearner => "one learner's files",
        };
        page.line(format_args!("Read as {layout}, and graded with {}.", self.compiler));
        page.line("--json has each failure in full, and each file that was left.");
    }

    fn is_clean(&self) -> bool {
        self.submissions.iter().all(|submission| submission.marks.is_clean())
    }
}

impl Class {
    /// A learner's name, with their number where another has that name.
    fn title(&self, Submission { learner, .. }: &Submission) -> String {
        let namesakes = self.submissions.iter().filter(|it| it.learner.learner == learner.learner);
        let id = learner.id.as_ref().filter(|_| namesakes.count() > 1).map(|id| format!(" ({id})"));
        let late = if learner.late { " (late)" } else { "" };
        one_line(&format!("{}{}{late}", learner.learner, id.unwrap_or_default()))
    }
}

/// The files that were graded, a folder to a line.
fn taken(marks: &Marks) -> Vec<String> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for verdict in marks.exercises.iter().filter(|verdict| verdict.compiler.is_some()) {
        let path = Path::new(&verdict.file);
        let mut name = path.file_name().unwrap_or_default().display().to_string();
        if !name.contains(&verdict.name) {
            name += &format!(" for `{}`", verdict.name);
        }
        folders.entry(path.parent().unwrap_or(path)).or_default().push(name);
    }
    let line = |(folder, names): (&Path, Vec<_>)| {
        format!("took from {}: {}", folder.display(), names.join(", "))
    };
    folders.into_iter().map(line).collect()
}

/// A file's name cannot add a line to the report.
fn one_line(text: &str) -> String {
    plain(&text.replace('\n', " "))
}

/// All that there is to say of a verdict, with no colours.
pub fn in_full(verdict: &Verdict) -> String {
    let mut page = Page::default();
    match verdict.reason {
        Reason::Missing => {
            page.line(format_args!("No file defines the kernel `{}`.", verdict.name))
        }
        reason => {
            page.line(format_args!("{}: {reason}", one_line(&verdict.file)));
            details(&mut page, verdict);
        }
    }
    anstream::adapter::strip_str(&page.into_text()).to_string()
}

impl Report for HandOut {
    fn render(&self, page: &mut Page) {
        self.exercises.iter().for_each(|folder| page.line(format_args!("wrote {}", plain(folder))));
        page.blank();
        page.line(format_args!(
            "Give learners {}, which they name in --exercises.",
            plain(&self.folder)
        ));
        page.line(
            "It has no solution's source, but they can read its PTX, the cases and the hints.",
        );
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
