//! The chapter of the guide that goes with an exercise.

use serde::Deserialize;

/// Each file of `docs/guide`, without its `.md`, and its title.
const CHAPTERS: [(&str, &str); 12] = [
    ("1-grid-block-thread", "Grid, block and thread"),
    ("2-indexing", "Indexing"),
    ("3-warps", "Warps"),
    ("4-shared-memory", "Shared memory and barriers"),
    ("5-occupancy", "Occupancy"),
    ("6-grid-stride-loops", "Grid-stride loops"),
    ("7-tuning", "Tuning"),
    ("8-pitfalls", "When it goes wrong"),
    ("9-debugging", "Inside a thread"),
    ("10-warp-operations", "Warp operations"),
    ("11-atomics", "Atomics"),
    ("12-scan", "Scan"),
];

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Chapter(usize);

impl TryFrom<String> for Chapter {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        CHAPTERS.iter().position(|chapter| chapter.0 == name).map(Self).ok_or_else(|| {
            format!("a chapter is one of {}", CHAPTERS.map(|chapter| chapter.0).join(", "))
        })
    }
}

impl Chapter {
    pub fn path(self) -> String {
        format!("docs/guide/{}.md", CHAPTERS[self.0].0)
    }

    /// Its line in a task's opening comment.
    pub(super) fn mention(self) -> String {
        let (number, title) = (self.0 + 1, CHAPTERS[self.0].1);
        format!("//! Guide: chapter {number}, {title} ({}).\n", self.path())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exercises::Course;
    use std::path::Path;

    #[test]
    fn each_task_names_its_chapter_and_each_chapter_its_exercises() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let exercises = Course::load(None).unwrap().exercises;
        for exercise in &exercises {
            let path = exercise.spec.chapter.expect(&exercise.name).path();
            assert!(exercise.task.contains(&format!("({path}).\n")), "{}", exercise.task);
        }
        let files = crate::exercises::entries(&root.join("docs/guide")).unwrap();
        let names = files.iter().map(|file| file.file_name().unwrap().to_string_lossy());
        assert_eq!(names.filter(|name| name.starts_with(char::is_numeric)).count(), CHAPTERS.len());
        for chapter in (0..CHAPTERS.len()).map(Chapter) {
            let text = warplab_text::read(root.join(chapter.path())).unwrap();
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            let own = exercises.iter().filter(|exercise| exercise.spec.chapter == Some(chapter));
            let own: Vec<_> =
                own.map(|it| format!("{} `{}`", it.number().unwrap(), it.name)).collect();
            let heading = format!("# {}. {} ", chapter.0 + 1, CHAPTERS[chapter.0].1);
            let list = format!("**[Exercises](../learn.md):** {}.", own.join(", "));
            assert!(text.starts_with(&heading), "{} should begin: {heading}", chapter.path());
            assert!(
                !own.is_empty() && text.contains(&list),
                "{} should say: {list}",
                chapter.path()
            );
        }
    }
}
