//! The quiz, as a learner takes it and as a teacher prints it.

use crate::support::{Finish, assert_mentions, warplab};
use serde_json::Value;
use std::io::{Seek, Write};

fn typed(answer: &Value) -> String {
    answer.to_string().replace(['[', ']'], "")
}

#[test]
fn a_wrong_answer_gets_its_slip_and_the_solution() {
    let words = "quiz --seed 7 --count 4 --topic grid";
    let questions = &warplab(words).json(0)["questions"];
    let mut input = tempfile::tempfile().unwrap();
    let (right, slipped) =
        (typed(&questions[0]["answer"]), typed(&questions[1]["slips"][0]["answer"]));
    write!(input, "many\n{right}\r\n{slipped}\n\n").unwrap();
    input.rewind().unwrap();

    let text = warplab(words).stdin(input).finish().exits(0).stdout;
    let solution = questions[1]["solution"][0].as_str().unwrap();
    assert_mentions(
        &text,
        &["Give one whole number", "Right.", "The slip: rounded down", solution],
    );
    assert_mentions(&text, &["1 of 3 right, and 1 not reached", words]);
}

#[test]
fn a_sheet_has_the_questions_and_only_its_key_has_the_answers() {
    let printed = |what: &str| warplab(&format!("quiz --seed 7 {what}")).finish().exits(0).stdout;
    let (sheet, key) = (printed("--sheet"), printed("--key"));
    let unfolded = sheet.split_whitespace().collect::<Vec<_>>().join(" ");
    let report = warplab("quiz --seed 7").json(0);
    assert_eq!(report["questions"].as_array().unwrap().len(), 14);
    for question in report["questions"].as_array().unwrap() {
        let step = question["solution"][0].as_str().unwrap();
        assert!(unfolded.contains(question["prompt"].as_str().unwrap()));
        assert!(key.contains(step) && !sheet.contains(step));
    }
    for form in ["--sheet", "--key"] {
        assert_mentions(&printed(&format!("{form} --topic 3d")), &["sheet 7 on 3d"]);
    }
    assert_mentions(&warplab("quiz --key").fails_with("usage"), &["--seed"]);
}
