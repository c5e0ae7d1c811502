//! A class's answers, as a learning platform exports them.
//!
//! `files` reads a folder or a zip into a flat list, `layout` shares the list out among the
//! learners, and `answers` takes one file for each exercise and says why it left the others.

mod answers;
mod bystanders;
mod files;
mod layout;
mod marking;

#[cfg(test)]
mod tests;

pub use answers::{Answer, Left};
pub use layout::{Layout, Learner};
pub use marking::mark;

use crate::exercises::{Course, Error, Exercise};
use layout::Upload;
use std::collections::BTreeSet;
use std::path::Path;

pub struct Export {
    pub layout: Layout,
    pub submissions: Vec<Submission>,
    /// Files that belong to no learner, by their own names.
    pub ignored: Vec<String>,
}

pub struct Submission {
    pub learner: Learner,
    /// For each exercise that is graded, in order.
    pub answers: Vec<Option<Answer>>,
    pub left: Vec<Left>,
    /// It alone has answers, in several folders, and so it may be the class itself.
    pub may_be_class: bool,
}

impl Export {
    /// Finds the answers to `graded`. With `is_one_learner`, folders do not tell learners apart.
    pub fn read(
        root: &Path,
        course: &Course,
        graded: &[&Exercise],
        is_one_learner: bool,
    ) -> Result<Self, Error> {
        let files = files::read(root)?;
        let is_answer = |file: &files::File| answers::is_an_answer(file, course);
        let shares = match is_one_learner {
            true => layout::one_learner(root, files),
            false => layout::share_out(root, files, &is_answer),
        };
        let answering =
            shares.learners.iter().filter(|it| it.1.iter().any(|it| is_answer(&it.file)));
        let is_alone = shares.layout == Layout::Folders && answering.count() == 1;
        let submission = |(learner, files): (Learner, Vec<Upload>)| {
            let in_folders = files.iter().filter(|it| it.own_path.len() > 1 && is_answer(&it.file));
            let may_be_class =
                is_alone && in_folders.map(|it| &it.own_path[0]).collect::<BTreeSet<_>>().len() > 1;
            let (answers, left) = answers::choose(&files, course, graded);
            Submission { learner, answers, left, may_be_class }
        };
        Ok(Self {
            layout: shares.layout,
            submissions: shares.learners.into_iter().map(submission).collect(),
            ignored: shares.ignored,
        })
    }

    pub fn answer_count(&self) -> usize {
        self.submissions.iter().flat_map(|submission| &submission.answers).flatten().count()
    }
}
