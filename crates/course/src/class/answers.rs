//! Takes one of a learner's files for each exercise, and says why it left each of the others.

use super::bystanders::Bystanders;
use super::files::{Content, File};
use super::layout::Upload;
use crate::exercises::{Course, Exercise};
use crate::tokens;
use serde::Serialize;
use std::cmp::Reverse;

pub struct Answer {
    /// Its path from the working directory, through any zips.
    pub file: String,
    pub(super) text: String,
    /// It is still the task, but for spaces and comments.
    pub(super) is_untouched: bool,
}

/// A file that was not graded.
#[derive(Serialize)]
pub struct Left {
    pub file: String,
    pub why: String,
    /// Whether a mark could depend on it.
    pub matters: bool,
}

/// What comes with a course's folder, a repository or an export. `.txt` is Blackboard's receipt.
const FURNITURE: [&str; 6] =
    ["Cargo.toml", "Cargo.lock", "warplab-progress.json", "README.md", "exercise.toml", ".txt"];

/// Why one file goes before another, weightiest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_changed: bool,
    attempt: u64,
    has_kernel: bool,
    name: Naming,
    shallow: Reverse<usize>,
    /// Those in each part of its path, as in `try 2/guard (1).rs`.
    numbers: Vec<Vec<u64>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    Other,
    /// As in `Ann-02-Guard (1).rs.txt`.
    Mentions,
    AnyNumber,
    Exact,
}

impl Rank {
    fn why_before(&self, other: &Self) -> &'static str {
        match () {
            () if self.attempt > other.attempt => "is a later attempt",
            () if self.has_kernel != other.has_kernel => "defines the kernel",
            () if self.name != other.name => "is named more like the task",
            () if self.shallow != other.shallow => "lies in fewer folders",
            () if self.numbers != other.numbers => "has the higher number",
            () => "comes last by name",
        }
    }
}

pub fn is_an_answer(file: &File, course: &Course) -> bool {
    course.exercises.iter().any(|exercise| answers(file, file.name(), exercise))
}

/// A file that is named as an answer is graded even with no such kernel, so that its verdict says so.
fn answers(file: &File, name: &str, exercise: &Exercise) -> bool {
    let Content::Source { kernels, .. } = &file.content else { return false };
    kernels.contains(&exercise.name) || exercise.is_named_by(name)
}

pub fn choose(
    uploads: &[Upload],
    course: &Course,
    graded: &[&Exercise],
) -> (Vec<Option<Answer>>, Vec<Left>) {
    let (mut taken, mut is_taken) = (Vec::new(), vec![false; uploads.len()]);
    let mut passed_over: Vec<Option<(String, bool)>> = vec![None; uploads.len()];
    let bystanders = Bystanders::among(uploads.iter().map(|upload| &upload.file));
    for exercise in graded {
        let mut rivals: Vec<_> = (uploads.iter().enumerate())
            .filter(|(_, upload)| answers(&upload.file, own_name(upload), exercise))
            .filter(|(_, upload)| bystanders.why(&upload.file).is_none())
            .map(|(index, upload)| (rank(upload, exercise), index))
            .collect();
        rivals.sort();
        let Some((best, index)) = rivals.pop() else {
            taken.push(None);
            continue;
        };
        let winner = &uploads[index];
        is_taken[index] = true;
        for (rank, index) in rivals {
            let (name, other) = (&exercise.name, winner.own_path.join("/"));
            passed_over[index] = Some(if !rank.is_changed {
                (format!("the untouched task of `{name}`"), false)
            } else if text(&uploads[index]) == text(winner) {
                (format!("the same as {other}"), false)
            } else {
                (format!("also answers `{name}`, but {other} {}", best.why_before(&rank)), true)
            });
        }
        let (file, text) = (winner.file.shown.clone(), text(winner).to_owned());
        taken.push(Some(Answer { file, text, is_untouched: !best.is_changed }));
    }
    let others = uploads.iter().zip(passed_over).zip(is_taken).filter(|(_, is_taken)| !is_taken);
    let left = others.filter_map(|((upload, reason), _)| {
        let (why, matters) = reason.or_else(|| why_no_answer(upload, &bystanders, course))?;
        Some(Left { file: upload.file.shown.clone(), why, matters })
    });
    (taken, left.collect())
}

fn why_no_answer(
    upload: &Upload,
    bystanders: &Bystanders,
    course: &Course,
) -> Option<(String, bool)> {
    if let Some(why) = bystanders.why(&upload.file).filter(|_| !upload.file.is_folder()) {
        return Some((why.into(), false));
    }
    let name = own_name(upload);
    let answered = course.exercises.iter().find(|exercise| answers(&upload.file, name, exercise));
    Some(match (&upload.file.content, answered) {
        (Content::Folder, _) => return None,
        (Content::Unread(why), _) => (why.clone(), !FURNITURE.contains(&name)),
        (_, Some(other)) => (format!("answers `{}`, which is not being graded", other.name), false),
        (Content::Source { kernels, .. }, None) => match kernels.first() {
            Some(kernel) => (format!("its kernel `{kernel}` is that of no exercise"), true),
            None => ("defines no `#[kernel]`".into(), !FURNITURE.contains(&name)),
        },
    })
}

fn rank(upload: &Upload, exercise: &Exercise) -> Rank {
    let name = own_name(upload);
    let numbers = |part: &String| {
        part.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
    };
    Rank {
        is_changed: !tokens::same_code(text(upload), &exercise.task),
        attempt: upload.attempt,
        has_kernel: matches!(&upload.file.content, Content::Source { kernels, .. } if kernels.contains(&exercise.name)),
        name: match () {
            () if name == exercise.file_name() => Naming::Exact,
            () if exercise.is_named_by(name) => Naming::AnyNumber,
            () if name.to_lowercase().replace([' ', '-'], "_").contains(&exercise.name) => {
                Naming::Mentions
            }
            () => Naming::Other,
        },
        shallow: Reverse(upload.own_path.len()),
        numbers: upload.own_path.iter().map(numbers).collect(),
    }
}

fn own_name(upload: &Upload) -> &str {
    upload.own_path.last().map_or(upload.file.name(), String::as_str)
}

fn text(upload: &Upload) -> &str {
    match &upload.file.content {
        Content::Source { text, .. } => text,
        _ => "",
    }
}
