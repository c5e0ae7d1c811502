//! What needs no compiler. The end-to-end tests prove each kind of slip.

use super::suspects::Suspect;
use super::{Kind, MOST_SOURCE_BYTES, Place, suspects_in, switchboard};
use crate::exercises::Course;

fn suspects(body: &str) -> (String, Vec<Suspect>) {
    let source = format!("fn kernel(out: *mut u32, width: usize, height: usize) {{ {body} }}");
    let suspects = suspects_in(&source, "", true);
    (source, suspects)
}

/// The text that each suspect of this kind would replace first, and with what.
fn edits(body: &str, kind: Kind) -> Vec<(String, String)> {
    let (source, suspects) = suspects(body);
    let first = suspects.iter().filter(|it| it.kind == kind).map(|it| &it.edits[0]);
    first.map(|edit| (source[edit.bytes.clone()].into(), edit.text.clone())).collect()
}

#[test]
fn a_name_is_swapped_only_where_it_is_read() {
    let body =
        "let mut x = thread_idx_x(); let y = thread_idx_y(); x += 2; borrow(&mut x); P { x }; y;";
    let mut swaps = edits(body, Kind::AxesSwapped);
    swaps.retain(|(old, _)| old.len() == 1);
    assert_eq!(swaps, [("y".into(), "x".into())]);
}

#[test]
fn a_shadowed_size_is_no_size() {
    assert_eq!(edits("width;", Kind::WrongSize), [("width".into(), "height".into())]);
    assert_eq!(edits("let height = 0.5; width;", Kind::WrongSize), []);
}

#[test]
fn what_the_compiler_works_out_is_left_alone() {
    let body =
        "const N: usize = 64 / 8; let a: [u8; 32] = [1; 32]; match a[1] { 16 => {} _ => {} }";
    let (_, suspects) = suspects(body);
    assert_eq!(suspects.len(), 0);
}

#[test]
fn the_task_has_no_slips_whatever_its_comments() {
    let task = "//! Mend it.\nfn kernel(n: usize) { n / 2; }";
    let remarked = "//! Mended?\n/// Not yet.\nfn kernel(n: usize) {\n    n / 2; // hmm\n}";
    assert_eq!(suspects_in(remarked, task, false).len(), 0);
    assert_eq!(suspects_in(&task.replace('2', "3"), task, false).len(), 1);
}

#[test]
fn the_deepest_source_that_is_searched_does_not_overflow_the_stack() {
    let depth = MOST_SOURCE_BYTES / 2 - 20;
    let source = format!("fn f(n: u32) {{ {}n / 2{}; }}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(suspects_in(&source, "", false).len(), 1);
}

#[test]
fn every_solution_is_still_rust_with_all_its_suspects_wired_in() {
    for exercise in Course::load(None).unwrap().exercises {
        let suspects = suspects_in(&exercise.solution, "", true);
        assert!(!suspects.is_empty(), "{}", exercise.name);
        let all: Vec<_> = (0..suspects.len()).collect();
        let text = switchboard::wired(&exercise.solution, &suspects, &all).text;
        if let Err(error) = syn::parse_file(&text) {
            panic!("{error} in:\n{text}");
        }
    }
}

#[test]
fn an_edit_that_does_not_compile_is_dropped_and_the_rest_are_kept() {
    let (source, suspects) = suspects("width / 2;");
    let compile = |text: &str| match text.lines().position(|line| line.contains("=> height")) {
        Some(index) => Err(format!("error[E0308]: mismatched types\n  --> a.rs:{}:6", index + 1)),
        None => Ok(String::new()),
    };
    let kept = switchboard::build(&source, &suspects, &compile).unwrap().suspects;
    let kinds: Vec<_> = kept.iter().map(|&it| suspects[it].kind).collect();
    assert_eq!(kinds, [Kind::RoundedDown]);
    assert_eq!(kept.len(), suspects.len() - 1);
}

#[test]
fn a_place_counts_characters() {
    let source = "// é\r\nlet é = n;\r\n";
    let at = source.find("n;").unwrap();
    let place = Place::of(source, &(at..at + 1));
    assert_eq!((place.line, place.column, &place.text[place.bytes]), (2, 9, "n"));
}
