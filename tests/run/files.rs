//! Buffers from files, `--save` and `--expect`.

use super::{first, run};
use crate::support::{Finish, assert_mentions};
use std::fs;
use std::process::Command;
use tempfile::TempDir;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn saxpy(folder: &TempDir, args: &str, flags: &str) -> Command {
    let mut command = run("saxpy", args, &format!("--grid 1 --block 8 {flags}"));
    command.current_dir(folder);
    command
}

fn text(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn a_saved_buffer_keeps_its_shape_and_reads_back() {
    let folder = folder(&[("x.csv", "1,2,3\n4,5,6\n")]);
    saxpy(&folder, "f32=2 slice:@x.csv f32:3x2=0.5", "--save 2=y.csv --save 2=y=1.npy").json(0);
    assert_eq!(text(&folder, "y.csv"), "2.5,4.5,6.5\n8.5,10.5,12.5\n");
    for arg in ["@y=1.npy", "f32@y.csv", "f32:6=@y=1.npy", "f32:6@y.csv"] {
        let report = saxpy(&folder, &format!("f32=-1 slice:{arg} f32:6=zeros"), "").json(0);
        assert_eq!(first(&report, 1), "-2.5 -4.5 -6.5 -8.5 -10.5 -12.5", "{arg}");
    }
}

#[test]
fn expect_names_the_first_difference() {
    let folder = folder(&[("right.txt", "0\n2\n4\n"), ("near.txt", "0\n2.001\n4.001\n")]);
    let args = "f32=2 slice:f32:3=iota f32:3=zeros";
    saxpy(&folder, args, "--expect 2=right.txt").json(0);
    saxpy(&folder, args, "--expect 2=near.txt --tolerance 1e-3").json(0);
    let wrong = saxpy(&folder, args, "--expect 2=near.txt").finish().exits(1);
    assert_mentions(&wrong.stdout, &["2 of 3 elements", "element 1: expected 2.001, got 2.0"]);
}

#[test]
fn nan_and_infinity_match_only_themselves() {
    let folder = folder(&[("nan.txt", "nan\n"), ("inf.txt", "inf\n"), ("one.txt", "1\n")]);
    for (value, file, code) in
        [("nan", "nan", 0), ("nan", "one", 1), ("1", "nan", 1), ("1", "inf", 1)]
    {
        let flags = format!("--expect 2={file}.txt --tolerance 0.5");
        saxpy(&folder, &format!("f32=0 slice:f32:1=0 f32:1={value}"), &flags).json(code);
    }
}

#[test]
fn a_faulty_run_is_saved_but_never_over_its_input() {
    let folder = folder(&[("y.txt", "1\n2\n")]);
    let flags = "--save 2=y.txt --save 2=copy.txt";
    saxpy(&folder, "f32=1 slice:f32:3=1 @./y.txt", flags).json(1);
    assert_eq!([text(&folder, "y.txt"), text(&folder, "copy.txt")], ["1\n2\n", "2.0\n3.0\n"]);
    saxpy(&folder, "f32=1 slice:f32:2=1 @./y.txt", flags).json(0);
    assert_eq!(text(&folder, "y.txt"), "2.0\n3.0\n");
}

#[test]
fn bad_files_and_numbers_are_refused() {
    let folder = folder(&[("short.txt", "1\n")]);
    for (flags, code, phrase) in [
        ("--save 0=y.npy", "usage", "the buffers are: 1, 2"),
        ("--expect 3=short.txt", "usage", "the buffers are: 1, 2"),
        ("--save y.npy", "usage", "0=result.npy"),
        ("--save 2=absent/y.npy", "bad-input", "absent"),
        ("--save 1=y.npy --save 2=./y.npy", "usage", "twice"),
        ("--expect 2=short.txt", "bad-input", "has 1 element, but its buffer has 3"),
        ("--expect 2=absent.npy", "bad-input", "absent.npy"),
    ] {
        assert_mentions(
            &saxpy(&folder, "f32=2 slice:f32:3=iota f32:3=zeros", flags).fails_with(code),
            &[phrase],
        );
    }
}
