//! The learner's folder, with no compiler.

use super::{Home, named, shipped};
use crate::support::{Finish, assert_mentions};
use serde_json::Value;
use std::fs;

const GUARD: &str = "warplab-course/02_guard.rs";
const PROGRESS: &str = "warplab-course/warplab-progress.json";

fn fresh(task: &str) -> String {
    Home::with_course().read(&format!("warplab-course/{task}"))
}

#[test]
fn a_task_names_its_budget_and_chapter_and_one_that_does_not_is_not_started_either() {
    let (home, bare) = (Home::with_course(), shipped("02_guard/task.rs"));
    let chapter =
        "//!\n//! Guide: chapter 1, Grid, block and thread (docs/guide/1-grid-block-thread.md).\n";
    let budget = "//!\n//! Budget:\n//! - different elements that one thread writes to global \
        memory: no more than in the solution\n";
    let whole = bare.replacen("\n\nuse ", &format!("\n{budget}{chapter}\nuse "), 1);
    assert_eq!(home.read(GUARD), whole);
    home.write(GUARD, &bare);
    assert_eq!(home.status("guard"), "not-started");
}

#[test]
fn listing_and_solutions_need_no_compiler_and_write_nothing() {
    let home = Home::new();
    let learn = |words| home.learn(words).env("WARPLAB_CACHE", home.path("cache")).json(0);
    let list = learn("list");
    assert!(list["exercises"].as_array().unwrap().len() >= 20);
    assert_eq!(list["exercises"][0]["name"], "first_index");
    for name in ["solution guard", "solution 2", "solution somewhere/02_guard.rs"] {
        assert_eq!(learn(name)["solution"], shipped("02_guard/solution.rs"));
    }
    assert_mentions(
        &home.learn("hint gaurd").fails_with("bad-input"),
        &["no exercise `gaurd`", "guard"],
    );
    assert_eq!(fs::read_dir(home.path("")).unwrap().count(), 0);
}

#[test]
fn init_adds_what_is_missing_and_replaces_nothing() {
    let home = Home::with_course();
    home.write(GUARD, "mine");
    fs::remove_file(home.path("warplab-course/15_halo.rs")).unwrap();
    let inside = home.learn("init").current_dir(home.path("warplab-course")).json(0);
    assert_eq!(named(&inside["exercises"], "guard")["file"], "02_guard.rs");
    assert_eq!(home.read(GUARD), "mine");
    assert_eq!(home.read("warplab-course/15_halo.rs"), fresh("15_halo.rs"));
    assert_eq!([home.status("guard"), home.status("halo")], ["started", "not-started"]);
}

#[test]
fn a_manifest_is_kept_and_a_missing_one_is_written() {
    let (home, manifest) = (Home::with_course(), "warplab-course/Cargo.toml");
    home.write(manifest, "mine");
    home.learn("init").json(0);
    assert_eq!(home.read(manifest), "mine");
    fs::remove_file(home.path(manifest)).unwrap();
    fs::remove_dir_all(home.path("warplab-course/.cuda-std")).unwrap();
    home.learn("init").json(0);
    assert_mentions(&home.read(manifest), &["path = \".cuda-std\""]);
    assert_mentions(&home.read("warplab-course/.cuda-std/src/warp.rs"), &["warp_shuffle_down"]);
}

#[test]
fn reset_keeps_every_earlier_version() {
    let home = Home::with_course();
    for work in ["first", "second"] {
        home.write(GUARD, work);
        home.learn("reset guard").json(0);
        assert_eq!(home.read(GUARD), fresh("02_guard.rs"));
    }
    assert_eq!([1, 2].map(|n| home.read(&format!("{GUARD}.{n}.bak"))), ["first", "second"]);
    assert_eq!(home.learn("reset guard").json(0)["backup"], Value::Null);
}

#[test]
fn hints_come_one_at_a_time() {
    let home = Home::new();
    let shown = |_| home.learn("hint").json(0)["hints"].as_array().unwrap().len();
    assert_eq!([(); 4].map(shown), [1, 2, 3, 3]);
}

/// What the first release wrote. This text must never be edited to make a test pass.
#[test]
fn a_folder_of_format_1_opens_even_if_the_course_was_renumbered() {
    let home = Home::new();
    home.write("warplab-course/77_guard.rs", "abc\r");
    home.write(
        PROGRESS,
        r#"{"format": 1, "later": true, "exercises": {
            "guard": {"passed": "ba7816bf8f01cfea", "hints": 1}, "retired": {"hints": 2}}}"#,
    );
    assert_eq!(home.learn("hint guard").json(0)["remaining"], 1);
    assert_eq!(home.status("guard"), "done");
    assert!(!home.path(GUARD).exists());
    assert_mentions(&home.read(PROGRESS), &["later", "retired"]);
    home.write("warplab-course/77_guard.rs", "edited since");
    assert_eq!(home.status("guard"), "started");
}

#[test]
fn progress_that_an_editor_saved_is_read() {
    let home = Home::new();
    home.write(PROGRESS, "\u{feff}{\"format\": 1,\r\n\"class\": \"B\"}");
    home.learn("hint").json(0);
    assert_mentions(&home.read(PROGRESS), &["\"class\": \"B\""]);
}

#[test]
fn progress_that_cannot_be_read_is_left_alone() {
    let home = Home::new();
    for (text, advice) in [("{\"format\": 2}", "update warplab"), ("{\"form", "check --all")] {
        home.write(PROGRESS, text);
        assert_mentions(&home.learn("hint").fails_with("bad-input"), &[advice]);
        assert_eq!(home.read(PROGRESS), text);
    }
}

#[test]
fn a_folder_is_still_the_course_once_its_progress_is_deleted() {
    let home = Home::with_course();
    fs::remove_file(home.path(PROGRESS)).unwrap();
    home.learn("hint").current_dir(home.path("warplab-course")).json(0);
    assert!(home.path(PROGRESS).exists() && !home.path("warplab-course/warplab-course").exists());
}

#[test]
fn a_teachers_exercise_joins_the_course() {
    let home = Home::new();
    home.add_exercise();
    let list = home.learn("init --exercises extra").json(0);
    assert_eq!(list["exercises"].as_array().unwrap().last().unwrap()["name"], "checked");
    assert_mentions(&home.read("warplab-course/50_checked.rs"), &["fn checked"]);
    home.write("extra/50_checked/exercise.toml", "format = 1\ntitle = 5");
    assert_mentions(
        &home.learn("--exercises extra").fails_with("bad-input"),
        &["exercise.toml", "line 2"],
    );
}

#[test]
fn an_untouched_task_is_graded_without_a_compiler() {
    let home = Home::with_course();
    assert_mentions(
        &home.learn("grade warplab-course/nowhere").fails_with("bad-input"),
        &["cannot read"],
    );
    fs::rename(home.path("warplab-course/15_halo.rs"), home.path("warplab-course/Halo.rs"))
        .unwrap();
    let class = home.learn("grade . halo").json(1);
    assert_eq!(class["submissions"][0]["exercises"][0]["verdict"], "not-started");
}
