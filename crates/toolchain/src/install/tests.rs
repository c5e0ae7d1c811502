//! The installer's machinery, on steps that take no time.

use std::cell::RefCell;
use std::fs;
use std::path::Path;
use std::process::Command;

use super::fetch;
use super::job::{Job, Progress, Step};
use super::plan::{Plan, Route};
use crate::{Result, digest};

/// Notes its name in `trail`, and fails while a file `break-NAME` exists.
fn visit(job: &Job, name: &str) -> Result<()> {
    let script = format!("echo {name} >> trail; echo no {name} today; test ! -e break-{name}");
    job.run(Command::new("sh").args(["-c", &script]).current_dir(&job.dir))
}

macro_rules! steps {
    ($($step:ident $name:literal),*) => {$(
        static $step: Step = Step { name: $name, title: $name, inputs: &[], run: |job| visit(job, $name) };
    )*};
}
steps!(RUSTUP "rustup", SOURCE "source", DOWNLOAD "download", PROBE "probe");

static PLAN: Plan = Plan {
    by_rustup: &[&RUSTUP, &DOWNLOAD, &PROBE],
    from_source: &[&SOURCE, &DOWNLOAD, &PROBE],
    bound_to_rust: &[&RUSTUP, &PROBE],
    has_rustup: || true,
    missing: Vec::new,
    missing_for_source: Vec::new,
};

fn trail(dir: &Path) -> String {
    fs::read_to_string(dir.join("trail")).unwrap().trim().replace('\n', " ")
}

#[test]
fn a_second_run_goes_on_from_the_step_that_failed() {
    let temporary = tempfile::tempdir().unwrap();
    let dir = temporary.path();
    fs::write(dir.join("break-download"), "").unwrap();
    let message = PLAN.run(dir, Route::Source, &|_| ()).unwrap_err().to_string();
    assert!(
        message.contains("stopped at \"download\"") && message.contains("no download today"),
        "{message}"
    );
    assert!(!PLAN.is_done(dir));

    fs::remove_file(dir.join("break-download")).unwrap();
    PLAN.run(dir, Route::RustupFirst, &|_| ()).unwrap();
    assert_eq!(trail(dir), "source download download probe");
    assert!(PLAN.is_done(dir));
}

#[test]
fn two_at_once_do_each_step_once() {
    let dir = tempfile::tempdir().unwrap();
    let install = || PLAN.run(dir.path(), Route::Source, &|_| ()).unwrap();
    std::thread::scope(|scope| drop([scope.spawn(install), scope.spawn(install)]));
    assert_eq!(trail(dir.path()), "source download probe");
}

#[test]
fn a_failed_probe_leads_from_rustup_to_source() {
    let dir = tempfile::tempdir().unwrap();
    let broken = dir.path().join("break-probe");
    fs::write(&broken, "").unwrap();
    let notices = RefCell::new(String::new());
    let report = |progress: Progress| {
        if let Progress::Notice(notice) = progress {
            notices.borrow_mut().push_str(notice);
            fs::remove_file(&broken).unwrap();
        }
    };
    PLAN.run(dir.path(), Route::RustupFirst, &report).unwrap();
    assert_eq!(trail(dir.path()), "rustup download probe source probe");
    assert!(notices.borrow().contains("no probe today"));
}

#[test]
fn a_step_runs_again_when_its_input_changes() {
    static NEWER: Step = Step { inputs: &["newer"], ..PROBE };
    let dir = tempfile::tempdir().unwrap();
    PLAN.run(dir.path(), Route::Source, &|_| ()).unwrap();
    assert!(PROBE.is_done(dir.path()) && !NEWER.is_done(dir.path()));
}

#[test]
fn one_member_comes_out_of_an_archive() {
    let temporary = tempfile::tempdir().unwrap();
    let dir = temporary.path();
    crate::disk::write(&dir.join("top/inner/wanted"), "bits").unwrap();
    let job = Job::start(dir, &|_| ()).unwrap();
    job.run(Command::new("tar").args(["-czf", "a.tar.gz", "top"]).current_dir(dir)).unwrap();
    let sum = digest::of_bytes(&fs::read(dir.join("a.tar.gz")).unwrap());
    let url = format!("file://{}/a.tar.gz", dir.display());
    let member = fetch::archive_member(&job, &url, &sum, "top/inner/wanted").unwrap();
    assert_eq!(fs::read_to_string(member).unwrap(), "bits");
}

#[test]
fn a_download_with_the_wrong_sum_is_refused_and_removed() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("a.whl");
    fs::write(&file, "abc").unwrap();
    let sum_of_abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(fetch::checked_file(dir.path(), ".whl", sum_of_abc).unwrap(), file);

    let message = fetch::checked_file(dir.path(), ".whl", &digest::of_bytes(b"abd")).unwrap_err();
    assert!(message.to_string().contains(sum_of_abc) && !file.exists(), "{message}");
}
