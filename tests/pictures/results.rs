//! A picture says whether the results are right, and raises no alarm that the report does not.

use super::{OWN, Picture};
use crate::support::{Finish, assert_mentions, warplab};
use std::fs;

#[test]
fn every_pitfall_and_every_fix_gives_its_verdict_and_its_findings_whole() {
    for pitfall in warplab("pitfall").json(0)["pitfalls"].as_array().unwrap() {
        let name = pitfall["name"].as_str().unwrap();
        if pitfall["kind"] != "correctness" {
            continue;
        }
        let fixed = Picture::of(&format!("pitfall {name} --fixed"), 0);
        assert_mentions(fixed.markup(), &["in <code>output</code> are right."]);
        for alarm in ["<em>", "never written", r#"class="error""#, r#"class="wrong""#] {
            assert!(!fixed.markup().contains(alarm), "{name} --fixed has {alarm}");
        }

        let faulty = Picture::of(&format!("pitfall {name}"), 1);
        let banners = faulty.markup().split_once("<section").unwrap().0;
        let is_wrong = faulty.report["verified"] == false;
        assert_eq!(banners.contains(" wrong.</strong>"), is_wrong, "{name}");
        assert_eq!(faulty.words().contains(" wrong."), is_wrong, "{name}");
        assert!(!banners.contains('`') && !faulty.svg.contains('`'), "{name}");
        for finding in faulty.report["findings"].as_array().unwrap() {
            let times = format!(">{} times<", finding["count"]);
            assert!(finding["count"] == 1 || banners.replace(',', "").contains(&times), "{name}");
        }
    }
}

#[test]
fn wrong_results_are_counted_and_struck_through() {
    let picture = Picture::of("pitfall index-overflow", 1);
    let first = "<code>output[16]</code>, which is 0 and should be 4294967296.";
    assert_mentions(picture.markup(), &["8 of 24 results", first, "24 elements, not used."]);
    let strokes = picture.svg.split_once(r#"class="wrong""#).unwrap().1.split_once("/>").unwrap().0;
    assert_eq!(strokes.matches('M').count(), 8);
    assert!(!picture.markup().contains("never written"));
}

#[test]
fn a_result_that_differs_from_its_file_is_named_without_its_values() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("expected.txt");
    fs::write(&file, "7 7 987654 7").unwrap();
    let mut command = warplab(&format!("{OWN} late_fault --grid 1 --block 8 --arg u32:4=7"));
    command.arg("--expect").arg(format!("0={}", file.display()));
    let picture = Picture::drawn_by(command, 1);
    assert_mentions(picture.markup(), &["1 of 4 results", "[2]</code>."]);
    assert!(!picture.html.contains("987654"));
    assert_mentions(picture.markup(), &["4 of 4 elements never written"]);
}

#[test]
fn a_write_where_none_belongs_does_not_make_the_rest_an_output() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("expected.txt");
    fs::write(&file, "7 7 7 7").unwrap();
    let mut command = warplab(&format!("{OWN} late_fault --grid 701 --block 8 --arg u32:4=7"));
    command.arg("--expect").arg(format!("0={}", file.display()));
    let picture = Picture::drawn_by(command, 1);
    assert_mentions(picture.markup(), &["1 of 4 results"]);
    assert!(!picture.markup().contains("never written"));
}
