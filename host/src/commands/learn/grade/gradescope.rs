//! One learner's marks as Gradescope's `results.json`: a test of one point for each exercise.

use super::Submission;
use crate::commands::learn::text;
use serde_json::json;
use std::io::{self, Write};
use warplab_course::exercises::{Exercise, Verdict};

pub fn write(out: &mut dyn Write, exercises: &[&Exercise], of: &Submission) -> io::Result<()> {
    let test = |(exercise, verdict): (&&Exercise, &Verdict)| {
        json!({
            "name": exercise.name,
            "score": u8::from(verdict.passed),
            "max_score": 1,
            "status": if verdict.passed { "passed" } else { "failed" },
            "output": text::in_full(verdict),
        })
    };
    let results = json!({
        "score": of.marks.passed,
        "output": of.notes().join("\n"),
        // Or the learner's words would be read as HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": exercises.iter().zip(&of.marks.exercises).map(test).collect::<Vec<_>>(),
    });
    writeln!(out, "{results:#}")
}
