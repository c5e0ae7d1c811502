//! The files among a learner's that someone else wrote, and that must earn no mark.

use super::files::File;
use crate::exercises::{Folder, SOLUTION_FILE, SPEC_FILE};
use std::collections::HashSet;

/// Only Warplab's own repository has this.
const IN_A_CHECKOUT: [&str; 2] = ["exercises", "launch_kernel.rs"];

pub struct Bystanders<'a> {
    exercises: HashSet<&'a [String]>,
    /// A class that starts from the dev container hands in the whole of one.
    checkouts: HashSet<&'a [String]>,
}

impl<'a> Bystanders<'a> {
    pub fn among(files: impl Iterator<Item = &'a File> + Clone) -> Self {
        let folders_with = |ending: &[&str]| {
            let folder = |file: &'a File| {
                let (folder, rest) = file.path.split_at(file.path.len().checked_sub(ending.len())?);
                (rest == ending).then_some(folder)
            };
            files.clone().filter_map(folder).collect()
        };
        Self { exercises: folders_with(&[SPEC_FILE]), checkouts: folders_with(&IN_A_CHECKOUT) }
    }

    /// Why the file is not the learner's work, if it is not.
    pub fn why(&self, file: &File) -> Option<&'static str> {
        let (name, folder) = file.path.split_last()?;
        let is_warplabs = |root: &&[String]| {
            file.path.starts_with(root)
                && file.path.get(root.len()).is_some_and(|part| part != Folder::USUAL_NAME)
        };
        if self.checkouts.iter().any(is_warplabs) {
            return Some("part of Warplab's repository, in which only `warplab-course` is graded");
        }
        (name == SOLUTION_FILE && self.exercises.contains(folder))
            .then_some("part of an exercise, and no answer to it")
    }
}
